// What is shown in place of content, or on top of it.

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

/** `children` is a function of the data. */
export function Loaded({ answer, waiting, children }) {
  if (answer.error) return html`<${Failure} ...${answer} />`;
  return answer.data ? children(answer.data) : html`<${Loading}>${waiting}<//>`;
}

export function Toast({ toast, close }) {
  useEffect(() => {
    if (!toast || toast.isFault) return;
    const timer = setTimeout(close, TOAST_MS);
    return () => clearTimeout(timer);
  }, [toast]);
  return html`
    <div class="toasts" aria-live="polite">
      ${toast &&
      html`<div class="toast ${toast.isFault ? "fault" : ""}">
        <span>${toast.text}</span>
        ${toast.undo && html`<button onClick=${(event) => event.detail < 2 && toast.undo()}>Undo</button>`}
        <button onClick=${close} aria-label="Dismiss">✕</button>
      </div>`}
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

export const Switch = ({ label, choices, chosen, choose }) => html`
  <div class="switch" role="group" aria-label=${label}>
    ${Object.entries(choices).map(
      ([value, text]) => html`<button aria-pressed=${value === chosen} onClick=${() => choose(value)}>${text}</button>`,
    )}
  </div>
`;
