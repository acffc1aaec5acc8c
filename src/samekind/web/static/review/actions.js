// The four actions, as keys and as buttons.

import { useApp } from "../context.js";
import { Dialog } from "../parts/states.js";
import { html, useLayoutEffect, useState } from "../vendor/preact.js";

const KEYS = { a: "accept", k: "keep", c: "choose", s: "aside", w: "withdraw" };
const NAMES = { accept: "Accept", keep: "Keep", choose: "Other…", aside: "Set aside", withdraw: "Withdraw" };
const HELP = [
  ["A", "Accept: file it as the class that it looks like"],
  ["K", "Keep the class that it is filed as"],
  ["C", "Choose another class"],
  ["S", "Set it aside: no class, and left out of searches"],
  ["W", "Withdraw the decision on it"],
  ["Shift", "with any of those: all undecided items on the screen"],
  ["U", "Undo, as does Ctrl+Z"],
  ["← ↑ ↓ →", "Move"],
  ["Enter", "Enlarge"],
  ["N", "Next screenful, leaving the rest undecided"],
  ["[ ]", "Previous and next group"],
];

function keyOf(event) {
  // On a Cyrillic or Greek layout, the key's place stands in for its letter.
  const isForeign = /^\p{L}$/u.test(event.key) && !/^[a-z]$/i.test(event.key);
  const key = isForeign ? event.code.replace("Key", "") : event.key;
  return key.length === 1 ? key.toLowerCase() : key;
}

const isChord = (event) => event.ctrlKey || event.metaKey || event.altKey;

export const actionFor = (event) => !isChord(event) && KEYS[keyOf(event)];

/** Calls `listener` with a key that is meant for the page. It may return false to leave it to the browser. */
export function usePageKeys(listener) {
  useLayoutEffect(() => {
    function press(event) {
      if (document.querySelector("dialog") || event.target.matches("input") || event.defaultPrevented) return;
      if (listener(keyOf(event), event) !== false) event.preventDefault();
    }
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  });
}

export function useKeys(act, others) {
  usePageKeys((key, event) => {
    // A key that is held down would run on through items that nobody has seen.
    if (actionFor(event)) return event.repeat || void act(actionFor(event), event.shiftKey);
    const needsAlt = "[]".includes(key) && event.altKey; // as on a German keyboard
    if ((isChord(event) && !needsAlt) || (key === "Enter" && event.target.matches("a, button"))) return false;
    return others[key] ? void others[key]() : false;
  });
}

export function ActionBar({ act, targets, open, skip, showsDecided }) {
  const { library, undo, canUndo } = useApp();
  const [isHelping, setHelping] = useState(false);
  usePageKeys((key) => key === "?" && setHelping(true));
  const buttons = (isForAll) =>
    Object.entries(KEYS).filter(([, action]) => action !== (showsDecided ? "accept" : "withdraw")).map(
      ([key, action]) =>
        html`<button
          class=${action === "accept" && isForAll ? "primary" : ""}
          disabled=${!targets(action, isForAll).length}
          onClick=${(event) => event.detail < 2 && act(action, isForAll)}
        >
          ${NAMES[action]}<kbd aria-hidden="true">${isForAll && "⇧"}${key.toUpperCase()}</kbd>
        </button>`,
    );
  return html`
    <div class="actions">
      ${!library.read_only &&
      html`<div role="group" aria-label="This item"><span class="muted">This one</span>${buttons(false)}</div>
        <div role="group" aria-label="All shown"><span class="muted">All ${open}</span>${buttons(true)}</div>`}
      <div class="others">
        ${!library.read_only && html`<button class="quiet" disabled=${!canUndo} onClick=${(event) => event.detail < 2 && undo()}>Undo</button>`}
        <button class="quiet" disabled=${!skip} onClick=${skip}>Next</button>
        <button class="quiet help" onClick=${() => setHelping(true)} aria-label="Keys">?</button>
      </div>
      ${isHelping &&
      html`<${Dialog} title="Keys" close=${() => setHelping(false)}>
        <dl class="keys">${HELP.map(([key, text]) => html`<div><dt><kbd>${key}</kbd></dt><dd>${text}</dd></div>`)}</dl>
      <//>`}
    </div>
  `;
}
