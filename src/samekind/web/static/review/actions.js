// The review actions, as keys and as buttons.

import { useApp } from "../context.js";
import { Dialog } from "../parts/widgets.js";
import { html, useLayoutEffect, useState } from "../vendor/preact.js";

const KEYS = { a: "accept", k: "keep", c: "choose", s: "aside", w: "withdraw" };
const NAMES = { accept: "Accept", keep: "Keep", choose: "Other…", aside: "Set aside", withdraw: "Withdraw" };
const MEANINGS = {
  accept: "Accept: file it as the class that it looks like",
  keep: "Keep the class that it is filed as",
  choose: "Choose another class, or a new one",
  aside: "Set it aside: no class, and left out of searches",
  withdraw: "Withdraw the decision on it",
};
const SHARED_HELP = [
  ["U", "Undo, as does Ctrl+Z"],
  ["← ↑ ↓ →", "Move"],
  ["Enter", "Enlarge"],
  ["Ctrl-click", "Add an item to the selection, or take it out"],
  ["Shift-click", "Select a range"],
  ["Ctrl+A", "Select all"],
  ["Esc", "Clear the selection"],
];

function keyOf(event) {
  // On a Cyrillic or Greek layout, the key's place stands in for its letter.
  const isNonLatin = /^\p{L}$/u.test(event.key) && !/^[a-z]$/i.test(event.key);
  const key = isNonLatin ? event.code.replace("Key", "") : event.key;
  return key.length === 1 ? key.toLowerCase() : key;
}

/** Whether Ctrl is held, or Command on a Mac. */
export const hasControl = (event) => event.ctrlKey || event.metaKey;

const hasModifier = (event) => hasControl(event) || event.altKey;

/** The name of the action that a key press stands for, or a false value if it stands for none. */
export const actionFor = (event) => !hasModifier(event) && KEYS[keyOf(event)];

export const isUndo = (event) => (hasControl(event) ? keyOf(event) === "z" && !event.shiftKey : keyOf(event) === "u");

/**
 * Calls `listener(key, event)` for each key that is pressed outside dialogs and inputs.
 * If the listener returns false, the key is left to the browser.
 */
export function usePageKeys(listener) {
  useLayoutEffect(() => {
    function press(event) {
      if (document.querySelector("dialog") || event.target.matches("input, select") || event.defaultPrevented) return;
      if (listener(keyOf(event), event) !== false) event.preventDefault();
    }
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  });
}

/** Calls `act(action, hasShift)` for an action's key, and the function in `others` for any other key, such as "Ctrl+a". */
export function useKeys(act, others) {
  usePageKeys((key, event) => {
    if (actionFor(event)) {
      // A key that is held down would run on through items that nobody has seen.
      if (!event.repeat) act(actionFor(event), event.shiftKey);
      return true;
    }
    const needsAlt = "[]".includes(key) && event.altKey; // as on a German keyboard
    const pressesButton = ["Enter", " "].includes(key) && event.target.matches("a, button");
    const other = others[hasControl(event) && !needsAlt ? `Ctrl+${key}` : key];
    if (!other || pressesButton || (event.altKey && !needsAlt)) return false;
    other();
  });
}

/**
 * The bar with the actions on the selection, which `selection` describes. An action is enabled if `canAct(action)`.
 * `children` are the view's own buttons, and `help` lists its own keys with their meanings.
 */
export function ActionBar({ selection, act, canAct, help, children }) {
  const { library, undo, canUndo } = useApp();
  const [showsHelp, setShowsHelp] = useState(false);
  usePageKeys((key) => key === "?" && setShowsHelp(true));
  const actionHelp = Object.entries(KEYS).map(([key, action]) => [key.toUpperCase(), MEANINGS[action]]);
  return html`
    <div class="actions">
      <div class="selection">${selection}</div>
      ${!library.read_only &&
      html`<div class="verbs" role="group" aria-label="Actions">
        ${Object.entries(KEYS).map(
          ([key, action]) =>
            html`<button disabled=${!canAct(action)} title=${MEANINGS[action]} onClick=${() => act(action)}>
              ${NAMES[action]}<kbd aria-hidden="true">${key.toUpperCase()}</kbd>
            </button>`,
        )}
      </div>`}
      <div class="others">
        ${!library.read_only && html`<button class="quiet" disabled=${!canUndo} onClick=${undo}>Undo</button>`}
        ${children}
        <button class="quiet help" onClick=${() => setShowsHelp(true)} aria-label="Keys">?</button>
      </div>
      ${showsHelp &&
      html`<${Dialog} title="Keys" close=${() => setShowsHelp(false)}>
        <dl class="keys">
          ${[...actionHelp, ...help, ...SHARED_HELP].map(([key, text]) => html`<div><dt><kbd>${key}</kbd></dt><dd>${text}</dd></div>`)}
        </dl>
      <//>`}
    </div>
  `;
}
