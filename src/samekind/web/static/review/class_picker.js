import { useApp } from "../context.js";
import { Dialog } from "../parts/widgets.js";
import { html, useEffect, useRef, useState } from "../vendor/preact.js";

const MAX_SHOWN = 50;

/** The text without accents, case or separators, for listing the classes that may be meant. */
const normalised = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replace(/[\s_-]+/g, " ").trim();

/** The text without case or separators between words. Accents and a hyphen at a word's edge tell "bò" from "bơ", and "A-" from "A". */
const nameKey = (text) => text.normalize("NFC").toLowerCase().replace(/[\s_]+/g, " ").trim().replace(/(?<=[^ -])-(?=[^ -])| - /g, " ");

/**
 * The options for what is typed. The first, which Enter takes, is the class of that very name or else a new one.
 * The classes that only contain the text follow, so that "tub" never stands for "bathtub".
 */
function optionsFor(typed, classes, allowsNew) {
  const wanted = normalised(typed);
  const isSameName = (name) => nameKey(name) === nameKey(typed);
  const rank = (name) => [name === typed, isSameName(name), normalised(name) === wanted, normalised(name).startsWith(wanted), true].indexOf(true);
  const found = classes.filter((name) => normalised(name).includes(wanted)).sort((a, b) => rank(a) - rank(b));
  const options = found.slice(0, MAX_SHOWN).map((name) => ({ name, isNew: false }));
  if (allowsNew && typed && !found.includes(typed)) {
    options.splice(found.filter(isSameName).length, 0, { name: typed, isNew: true });
  }
  return options;
}

/**
 * A dialog in which to type or pick a class other than `except`. It calls `choose(name, isNew)` with the result.
 * `newPrefix` and `knownPrefix` stand before the options. If `newPrefix` is null, no new class is offered.
 */
export function ClassPicker({ title, choose, close, except, newPrefix = "New class:", knownPrefix, children }) {
  const { library } = useApp();
  const [typed, setTyped] = useState("");
  const [arrowedTo, setArrowedTo] = useState();
  const list = useRef();
  const classes = library.classes.filter((name) => name !== except);
  const options = optionsFor(typed.trim(), classes, newPrefix !== null && typed.trim() !== except);
  const active = arrowedTo ?? (typed.trim() && typed.trim() !== except ? 0 : -1);
  const completion = active === 0 && options[0]?.isNew && options[1]?.name;

  useEffect(() => list.current.children[active]?.scrollIntoView({ block: "nearest" }), [active]);

  function take({ name, isNew }) {
    close();
    choose(name, isNew);
  }
  function type(text) {
    setTyped(text);
    setArrowedTo();
  }
  function press(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) setArrowedTo(Math.max(0, Math.min(active + step, options.length - 1)));
    else if (event.key === "Tab" && !event.shiftKey && completion) type(completion);
    else if (event.key === "Enter" && !event.isComposing && !event.repeat && options[active]) take(options[active]);
    else return;
    event.preventDefault();
  }

  return html`
    <${Dialog} title=${title} close=${close}>
      ${children}
      <input
        role="combobox"
        aria-label="Class"
        aria-expanded="true"
        aria-controls="classes"
        aria-activedescendant="class-${active}"
        placeholder="Type a class"
        maxlength="1000"
        autofocus
        value=${typed}
        onInput=${(event) => type(event.target.value)}
        onKeyDown=${press}
      />
      <ul id="classes" role="listbox" ref=${list}>
        ${options.map((option, index) => {
          const prefix = option.isNew ? newPrefix : knownPrefix;
          const key = index === active ? "Enter" : option.name === completion && "Tab";
          return html`<li id="class-${index}" role="option" aria-selected=${index === active} onClick=${() => take(option)}>
            <span>${prefix && html`<em>${prefix}</em>${" "}`}${option.name}</span>
            ${key && html`<kbd aria-hidden="true">${key}</kbd>`}
          </li>`;
        })}
      </ul>
    <//>
  `;
}
