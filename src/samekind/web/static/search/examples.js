// The pictures and shapes that a search goes by, with buttons to remove one and to add more.

import { useJson } from "../api.js";
import { useApp } from "../context.js";
import { Picture } from "../parts/picture.js";
import { go } from "../route.js";
import { html } from "../vendor/preact.js";
import { MAX_EXAMPLES, examplesOf, withoutExample } from "./query.js";
import { FilePicker } from "./upload.js";

/** Fetches the item or the upload that is this example, as `useJson` does. Its data can be given to `Picture`. */
export function useExample(example) {
  const address = example && `api/${example.field}s/${encodeURIComponent(example.id)}`;
  const { data, error } = useJson(address, useApp().revision);
  return { data: data && { picture: `${address}/picture`, ...data }, error };
}

export function Examples({ values }) {
  const { upload } = useApp();
  const examples = examplesOf(values);
  return html`
    <div class="query-examples ${examples.length > 1 ? "several" : ""}">
      ${examples.map((example) => html`<${Example} key="${example.field} ${example.id}" example=${example} values=${values} />`)}
      ${examples.length < MAX_EXAMPLES &&
      html`<${FilePicker} class="add" aria-label="Add an example" title="Add an example" pick=${(files) => upload.send(files, values)}>+<//>`}
    </div>
  `;
}

function Example({ example, values }) {
  const { showItem } = useApp();
  const { data, error } = useExample(example);
  const name = data?.name ?? "this example";
  return html`
    <div class="example" title=${data?.name}>
      ${data ? html`<${Picture} item=${data} whole eager urgent />` : html`<span class="picture missing">${error && "It is gone"}</span>`}
      <div class="overlay">
        <button aria-label="Remove ${name}" title="Remove it from the search" onClick=${() => go(withoutExample(values, example))}>✕</button>
        ${data && example.field === "item" && html`<button aria-label="Details of ${name}" title="Details" onClick=${() => showItem({ item: data })}>⤢</button>`}
      </div>
    </div>
  `;
}
