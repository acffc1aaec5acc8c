// The large view: one item of a list across the whole window, with its details and the review actions.

import { useJson } from "../api.js";
import { useApp } from "../context.js";
import { number } from "../format.js";
import { Facts } from "../parts/facts.js";
import { Picture } from "../parts/picture.js";
import { UndoButton } from "../parts/widgets.js";
import { actionFor, isUndo } from "../review/actions.js";
import { ClassPicker } from "../review/class_picker.js";
import { ACTIONS, WITHDRAWN } from "../review/decisions.js";
import { ClassExamples, Copies } from "../review/evidence.js";
import { useViewed } from "../review/viewing.js";
import { link } from "../route.js";
import { html, useEffect, useLayoutEffect, useRef, useState } from "../vendor/preact.js";

/**
 * Shows `items[index]`. The arrow keys call `move` with a neighbour's index, and so does a decision.
 * If `items` is part of a longer list, `before` items precede it there, out of `total`.
 * If `decide` is given, it replaces the app's own, so that a view can mark the item's tile as decided.
 */
export function LargeView({ items, index, move, close, decide, before = 0, total = items.length }) {
  const app = useApp();
  const dialog = useRef();
  const listed = items[index];
  // The list may be older than the last decision on the item.
  const item = { ...listed, ...useJson(`api/items/${listed.id}`, app.revision).data };
  const [settled, setSettled] = useState();
  const [picking, setPicking] = useState();
  const isViewed = useViewed(settled === item.id && item.id);
  const earlierMessage = useRef(app.message).current;
  const step = (by) => items[index + by] && move(index + by);

  function fileAs(shown, label, isNew) {
    (decide ?? app.decide)([[shown, label]], isNew);
    if (items[index + 1]) move(index + 1);
    else close();
  }
  function act(action) {
    if (app.library.read_only) return;
    if (action === "choose") setPicking(item);
    else if (isViewed && ACTIONS[action](item) !== undefined) fileAs(item, ACTIONS[action](item));
  }
  function press(event) {
    if (picking || event.defaultPrevented) return;
    const by = !event.altKey && { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const action = !event.shiftKey && actionFor(event);
    if (!by && !action && !isUndo(event)) return;
    event.preventDefault();
    if (by) step(by);
    else if (event.repeat) return;
    else if (action) act(action);
    else app.undo();
  }

  useLayoutEffect(() => dialog.current.showModal(), []);
  useLayoutEffect(() => {
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  });
  useEffect(() => {
    if (settled === item.id && items[index + 1]) new Image().src = `${items[index + 1].picture}&size=large`;
  }, [settled]);

  const similar = link("search", { item: item.id });
  return html`
    <dialog class="large-view" ref=${dialog} aria-label=${item.name} onClose=${(event) => event.target === dialog.current && close()}>
      <div class="title">
        <h2 class="name" tabindex="-1" autofocus>${item.name}</h2>
        ${total > 1 && html`<span class="position">${number(before + index + 1)} of ${number(total)}</span>`}
        <button class="quiet" onClick=${close} aria-label="Close">✕</button>
      </div>
      <div class="stage">
        <${Picture} key=${item.id} item=${item} large onSettled=${() => setSettled(item.id)} />
        ${total > 1 &&
        html`<button class="step previous" disabled=${!items[index - 1]} onClick=${() => step(-1)} aria-label="Previous">‹</button>
          <button class="step next" disabled=${!items[index + 1]} onClick=${() => step(1)} aria-label="Next">›</button>`}
      </div>
      <div class="about">
        <${Facts} item=${item} />
        <div class="buttons">
          <${CopyPath} key=${item.path} path=${item.path} />
          <a href=${similar} onClick=${() => similar === location.hash && close()}>Find others like it</a>
        </div>
        <${Copies} item=${item} />
        <${ClassExamples} item=${item} />
      </div>
      ${!app.library.read_only && html`<${DecisionButtons} item=${item} isViewed=${isViewed} act=${act} />`}
      ${app.message !== earlierMessage && html`<${Outcome} message=${app.message} />`}
      ${picking &&
      html`<${ClassPicker}
        title="File ${picking.name} as"
        choose=${(label, isNew) => fileAs(picking, label, isNew)}
        close=${() => setPicking()}
      />`}
    </dialog>
  `;
}

/** A button for each action that applies to the item. */
function DecisionButtons({ item, isViewed, act }) {
  const { label, suggested_label: suggested } = item;
  const texts = {
    accept: suggested !== null && suggested !== label && `File as ${suggested}`,
    keep: label !== null && `Keep ${label}`,
    choose: "Other class…",
    aside: !item.set_aside && "Set aside",
    withdraw: ACTIONS.withdraw(item) === WITHDRAWN && "Withdraw the decision",
  };
  return html`<div class="decision" role="group" aria-label="Decision">
    ${Object.entries(texts).map(
      ([action, text]) =>
        text &&
        html`<button key=${action} class=${action === "accept" ? "primary" : ""} disabled=${!isViewed} onClick=${() => act(action)}>
          ${text}
        </button>`,
    )}
  </div>`;
}

/** The outcome of the last decision, since the dialog covers the page's toasts. */
function Outcome({ message }) {
  return html`<p class="outcome ${message.isError ? "fault" : "muted"}" role="status">
    <span>${message.text}</span>
    <${UndoButton} message=${message} class="quiet" />
  </p>`;
}

function CopyPath({ path }) {
  const [text, setText] = useState("Copy path");
  async function copy() {
    try {
      await navigator.clipboard.writeText(path);
      setText("Copied");
    } catch {
      setText("The browser forbids copying"); // as it does on plain HTTP from another machine
    }
  }
  return html`<button onClick=${copy} aria-live="polite">${text}</button>`;
}
