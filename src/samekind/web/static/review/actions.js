// The review actions, as keys and as buttons.

import { useApp } from "../context.js";
import { Dialog, onSingleClick } from "../parts/widgets.js";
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
  const isNonLatin = /^\p{L}$/u.test(event.key) && !/^[a-z]$/i.test(event.key);
  const key = isNonLatin ? event.code.replace("Key", "") : event.key;
  return key.length === 1 ? key.toLowerCase() : key;
}

const hasModifier = (event) => event.ctrlKey || event.metaKey || event.altKey;

/** The name of the action that a key press stands for, or a false value if it stands for none. */
export const actionFor = (event) => !hasModifier(event) && KEYS[keyOf(event)];

/**
 * Calls `listener(key, event)` for each key that is pressed outside dialogs and inputs.
 * If the listener returns false, the key is left to the browser.
 */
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

/** Calls `act(action, isForAll)` for an action's key, and the function in `others` for any other key. */
export function useKeys(act, others) {
  usePageKeys((key, event) => {
    if (actionFor(event)) {
      // A key that is held down would run on through items that nobody has seen.
      if (!event.repeat) act(actionFor(event), event.shiftKey);
      return true;
    }
    const needsAlt = "[]".includes(key) && event.altKey; // as on a German keyboard
    if ((hasModifier(event) && !needsAlt) || (key === "Enter" && event.target.matches("a, button"))) return false;
    if (!others[key]) return false;
    others[key]();
  });
}

/** The buttons for the item under the cursor and for all undecided ones. One with no `targets` is disabled. */
export function ActionBar({ act, targets, undecidedCount, skip, showsDecided }) {
  const { library, undo, canUndo } = useApp();
  const [showsHelp, setShowsHelp] = useState(false);
  usePageKeys((key) => key === "?" && setShowsHelp(true));
  const buttons = (isForAll) =>
    Object.entries(KEYS).filter(([, action]) => action !== (showsDecided ? "accept" : "withdraw")).map(
      ([key, action]) =>
        html`<button
          class=${action === "accept" && isForAll ? "primary" : ""}
          disabled=${!targets(action, isForAll).length}
          onClick=${onSingleClick(() => act(action, isForAll))}
        >
          ${NAMES[action]}<kbd aria-hidden="true">${isForAll && "⇧"}${key.toUpperCase()}</kbd>
        </button>`,
    );
  return html`
    <div class="actions">
      ${!library.read_only &&
      html`<div role="group" aria-label="This item"><span class="muted">This one</span>${buttons(false)}</div>
        <div role="group" aria-label="All shown"><span class="muted">All ${undecidedCount}</span>${buttons(true)}</div>`}
      <div class="others">
        ${!library.read_only && html`<button class="quiet" disabled=${!canUndo} onClick=${onSingleClick(undo)}>Undo</button>`}
        <button class="quiet" disabled=${!skip} onClick=${skip}>Next</button>
        <button class="quiet help" onClick=${() => setShowsHelp(true)} aria-label="Keys">?</button>
      </div>
      ${showsHelp &&
      html`<${Dialog} title="Keys" close=${() => setShowsHelp(false)}>
        <dl class="keys">${HELP.map(([key, text]) => html`<div><dt><kbd>${key}</kbd></dt><dd>${text}</dd></div>`)}</dl>
      <//>`}
    </div>
  `;
}
