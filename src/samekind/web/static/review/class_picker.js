import { useApp } from "../context.js";
import { Dialog } from "../parts/states.js";
import { html, useEffect, useRef, useState } from "../vendor/preact.js";

const MOST_SHOWN = 50;

const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replace(/[\s_-]+/g, " ").trim();

/** `choose` is given the class, and whether it is new. */
export function ClassPicker({ title, choose, close }) {
  const { library } = useApp();
  const [typed, setTyped] = useState("");
  const [moved, setMoved] = useState();
  const list = useRef();
  const wanted = plain(typed);
  const rank = (name) => (plain(name) === wanted ? 0 : plain(name).startsWith(wanted) ? 1 : 2);
  const found = library.classes.filter((name) => plain(name).includes(wanted)).sort((a, b) => rank(a) - rank(b));
  const options = found.slice(0, MOST_SHOWN).map((name) => ({ name, isNew: false }));
  if (typed.trim() && !found.includes(typed.trim())) options.push({ name: typed.trim(), isNew: true });
  // Enter alone never makes a class out of a typing mistake, nor picks one that nobody asked for.
  const active = moved ?? (found.length && wanted ? 0 : -1);

  useEffect(() => list.current.children[active]?.scrollIntoView({ block: "nearest" }), [active]);

  function take({ name, isNew }) {
    close();
    choose(name, isNew);
  }
  function press(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) setMoved(Math.max(0, Math.min(active + step, options.length - 1)));
    else if (event.key === "Enter" && !event.isComposing && options[active]) take(options[active]);
    else return;
    event.preventDefault();
  }
  function type(event) {
    setTyped(event.target.value);
    setMoved();
  }

  return html`
    <${Dialog} title=${title} close=${close}>
      <input
        role="combobox"
        aria-label="Class"
        aria-expanded="true"
        aria-controls="classes"
        aria-activedescendant="class-${active}"
        placeholder="Type a class"
        maxlength="1000"
        autofocus
        onInput=${type}
        onKeyDown=${press}
      />
      <ul id="classes" role="listbox" ref=${list}>
        ${options.map(
          (option, place) =>
            html`<li id="class-${place}" role="option" aria-selected=${place === active} onClick=${() => take(option)}>
              ${option.isNew ? html`<em>New class:</em> ${option.name}` : option.name}
            </li>`,
        )}
      </ul>
    <//>
  `;
}
