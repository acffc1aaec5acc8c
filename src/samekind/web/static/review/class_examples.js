// Shows trusted examples of the class that an item is filed as, and of the one that it looks like.

import { useJson, withQuery } from "../api.js";
import { useApp } from "../context.js";
import { Picture } from "../parts/picture.js";
import { link } from "../route.js";
import { html } from "../vendor/preact.js";

export const ClassExamples = ({ item }) => html`
  <div class="evidence">
    <${Examples} role="Filed as" label=${item.label} except=${item.id} />
    ${item.suggested_label !== item.label &&
    html`<${Examples} role="Looks like" label=${item.suggested_label} except=${item.id} isSuggested />`}
  </div>
`;

function Examples({ role, label, except, isSuggested }) {
  const { library, reload } = useApp();
  const address = label !== null && withQuery("api/examples", { label, limit: 8 });
  const items = useJson(address, `${library.fit_version} ${reload.count}`).data?.filter(({ id }) => id !== except);
  return html`
    <section class="examples ${isSuggested ? "suggested" : ""}" aria-label="${role} ${label ?? "nothing"}">
      <h2 class="name"><span class="muted">${role}</span> ${label ?? "nothing"}</h2>
      <div>
        ${items?.slice(0, 7).map(
          (item) =>
            html`<a key=${item.id} href=${link("search", { item: item.id })} title="A trusted ${label}, from ${item.domain}">
              <${Picture} item=${item} eager urgent />
            </a>`,
        )}
        ${items?.length === 0 && html`<p class="muted">This class has no other trusted item.</p>`}
      </div>
    </section>
  `;
}
