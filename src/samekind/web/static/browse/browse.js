// The browse view: one grid over all items.

import { useJson, withQuery } from "../api.js";
import { useApp } from "../context.js";
import { Card } from "../parts/picture.js";
import { Loaded } from "../parts/widgets.js";
import { html } from "../vendor/preact.js";

export function Browse({ values }) {
  const answer = useJson(withQuery("api/items", { label: values.label, domain: values.domain }), useApp().revision);
  return html`<main class="browse">
    <${Loaded} answer=${answer}>${({ items }) => items.map((item) => html`<${Card} key=${item.id} item=${item} />`)}<//>
  </main>`;
}
