// The small components that all views share: placeholders, panels, toasts, dialogs and switches.

import { html, useEffect, useLayoutEffect, useRef } from "../vendor/preact.js";

const TOAST_MS = 6000;

export const Loading = ({ children = "Loading…" }) =>
  html`<div class="state loading" role="status"><span class="spinner" /><p>${children}</p></div>`;

export const Empty = ({ title, children }) => html`<div class="state"><h2>${title}</h2>${children}</div>`;

export const Failure = ({ error, retry }) => html`
  <div class="state" role="alert">
    <h2>That did not work</h2>
    <p>${error.message}</p>
    ${error.status !== 404 && html`<button onClick=${retry}>Try again</button>`}
  </div>
`;

/** Shows `children(data)` once the `answer` of `useJson` has data, and until then a spinner or the error. */
export function Loaded({ answer, waiting, children }) {
  if (answer.error) return html`<${Failure} ...${answer} />`;
  return answer.data ? children(answer.data) : html`<${Loading}>${waiting}<//>`;
}

/** A titled section whose content is shown as by `Loaded`. */
export const Panel = ({ title, answer, children }) =>
  html`<section class="panel" aria-label=${title}><h2>${title}</h2><${Loaded} answer=${answer}>${children}<//></section>`;

/** The button that undoes what a `message` reports. It acts once for each message, however quick or slow the clicks are. */
export function UndoButton({ message, ...attributes }) {
  const undone = useRef();
  function undo() {
    if (undone.current !== message) message.undo();
    undone.current = message;
  }
  return message.undo && html`<button onClick=${undo} ...${attributes}>Undo</button>`;
}

/** A short message that closes by itself, unless it `stays`, is an error or has a `link` with an `href` and a `text`. */
export function Toast({ toast, close }) {
  useEffect(() => {
    if (toast.isError || toast.link || toast.stays) return;
    const timer = setTimeout(close, TOAST_MS);
    return () => clearTimeout(timer);
  }, [toast]);
  return html`
    <div class="toast ${toast.isError ? "fault" : ""}">
      <span>${toast.text}</span>
      <${UndoButton} message=${toast} />
      ${toast.link && html`<a href=${toast.link.href} onClick=${close}>${toast.link.text}</a>`}
      <button onClick=${close} aria-label="Dismiss">✕</button>
    </div>
  `;
}

export function Dialog({ title, close, wide, children }) {
  const element = useRef();
  useLayoutEffect(() => element.current.showModal(), []);
  return html`
    <dialog
      ref=${element}
      class=${wide ? "wide" : ""}
      aria-label=${title}
      onClose=${(event) => event.target === element.current && close()}
      onPointerDown=${(event) => event.target === element.current && close()}
    >
      <div class="sheet">
        <h2>${title}</h2>
        ${children}
        <button class="quiet closer" onClick=${close} aria-label="Close">✕</button>
      </div>
    </dialog>
  `;
}

/** A row of buttons of which one is pressed. `choices` maps each value to its text. */
export const Switch = ({ label, choices, chosen, choose }) => html`
  <div class="switch" role="group" aria-label=${label}>
    ${Object.entries(choices).map(
      ([value, text]) => html`<button aria-pressed=${value === chosen} onClick=${() => choose(value)}>${text}</button>`,
    )}
  </div>
`;
