// The items to compare an item with: trusted examples of its class and of the one that it looks like, and its copies.

import { useJson, withQuery } from "../api.js";
import { useApp } from "../context.js";
import { classOf } from "../format.js";
import { Picture } from "../parts/picture.js";
import { link } from "../route.js";
import { html } from "../vendor/preact.js";

const MAX_EXAMPLES = 7;

export const ClassExamples = ({ item }) => html`
  <div class="evidence">
    ${item.label !== null && html`<${Examples} role="Filed as" label=${item.label} except=${item.id} />`}
    ${item.suggested_label !== null &&
    item.suggested_label !== item.label &&
    html`<${Examples} role="Looks like" label=${item.suggested_label} except=${item.id} isSuggested />`}
  </div>
`;

function Examples({ role, label, except, isSuggested }) {
  const { library, reload } = useApp();
  const address = withQuery("api/examples", { label, limit: MAX_EXAMPLES + 1 });
  const items = useJson(address, `${library.fit_version} ${reload.count}`).data?.filter(({ id }) => id !== except);
  return html`
    <section class="examples ${isSuggested ? "suggested" : ""}" aria-label="${role} ${label}">
      <h2 class="name"><span class="muted">${role}</span> ${label}</h2>
      <div>
        ${items?.slice(0, MAX_EXAMPLES).map(
          (item) =>
            html`<a key=${item.id} href=${link("search", { item: item.id })} title="A trusted ${label}, from ${item.domain}">
              <${Picture} item=${item} eager urgent />
            </a>`,
        )}
        ${items?.length === 0 && html`<p class="muted small">This class has no other trusted item.</p>`}
      </div>
    </section>
  `;
}

/** The item's copies, each with its split and class. If it has none, this shows `otherwise`, if that is given. */
export function Copies({ item, otherwise }) {
  const copies = useJson(`api/items/${item.id}/copies`, useApp().revision).data;
  if (!copies?.length && !otherwise) return null;
  return html`
    <section class="examples named" aria-label="Copies">
      <h2 class="name"><span class="muted">Copies of</span> ${item.name}</h2>
      <div>
        ${copies?.map(
          (copy) =>
            html`<a key=${copy.id} href=${link("search", { item: copy.id })} title=${copy.path}>
              <${Picture} item=${copy} eager urgent />
              <span class="small"><span class="name">${copy.name}</span><span class="name muted">${[copy.split, classOf(copy)].filter(Boolean).join(" · ")}</span></span>
            </a>`,
        )}
        ${copies?.length === 0 && html`<p class="muted small">${otherwise}</p>`}
      </div>
    </section>
  `;
}
