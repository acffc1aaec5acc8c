import { useApp } from "../context.js";
import { Dialog } from "../parts/widgets.js";
import { html, useEffect, useRef, useState } from "../vendor/preact.js";

const MAX_SHOWN = 50;

/** The text without accents, case or separators, for matching what is typed. */
const normalised = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replace(/[\s_-]+/g, " ").trim();

/** A dialog in which to type or pick a class. It calls `choose(name, isNew)` with the result. */
export function ClassPicker({ title, choose, close }) {
  const { library } = useApp();
  const [typed, setTyped] = useState("");
  const [arrowedTo, setArrowedTo] = useState();
  const list = useRef();
  const wanted = normalised(typed);
  const rank = (name) => (normalised(name) === wanted ? 0 : normalised(name).startsWith(wanted) ? 1 : 2);
  const found = library.classes.filter((name) => normalised(name).includes(wanted)).sort((a, b) => rank(a) - rank(b));
  const options = found.slice(0, MAX_SHOWN).map((name) => ({ name, isNew: false }));
  if (typed.trim() && !found.includes(typed.trim())) options.push({ name: typed.trim(), isNew: true });
  // Enter alone never makes a class out of a typing mistake, nor picks one that nobody asked for.
  const active = arrowedTo ?? (found.length && wanted ? 0 : -1);

  useEffect(() => list.current.children[active]?.scrollIntoView({ block: "nearest" }), [active]);

  function take({ name, isNew }) {
    close();
    choose(name, isNew);
  }
  function press(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) setArrowedTo(Math.max(0, Math.min(active + step, options.length - 1)));
    else if (event.key === "Enter" && !event.isComposing && options[active]) take(options[active]);
    else return;
    event.preventDefault();
  }
  function type(event) {
    setTyped(event.target.value);
    setArrowedTo();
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
          (option, index) =>
            html`<li id="class-${index}" role="option" aria-selected=${index === active} onClick=${() => take(option)}>
              ${option.isNew ? html`<em>New class:</em> ${option.name}` : option.name}
            </li>`,
        )}
      </ul>
    <//>
  `;
}
