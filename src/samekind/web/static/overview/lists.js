// The lists of duplicates, of other sizes and of skipped files, which are shown a page at a time.

import { useJson, withQuery } from "../api.js";
import { useApp } from "../context.js";
import { CardCaption } from "../parts/card.js";
import { Picture } from "../parts/picture.js";
import { Panel } from "../parts/widgets.js";
import { html, useEffect, useState } from "../vendor/preact.js";
import { counted, number } from "../format.js";

export function Duplicates() {
  const group = ({ items, total, exact, conflict, leak }) => html`
    <div class="copies">
      <p class="small">
        ${counted(total, exact ? "identical file" : "near copy", exact ? undefined : "near copies")}
        ${conflict && html` · <strong class="doubt">labels differ</strong>`}
        ${leak && html` · <strong class="doubt">leak between splits</strong>`}
      </p>
      <${Members} items=${items} />
    </div>
  `;
  return html`<${Paged} title="Duplicates" path="api/duplicates" limit=${12} emptyText="No picture or shape is there twice.">
    ${({ groups }) => html`<div class="duplicates">${groups.map(group)}</div>`}
  <//>`;
}

export function OtherSizes() {
  const group = ({ items, total }) =>
    html`<div class="copies"><p class="small">${counted(total, "file")} of one shape</p><${Members} items=${items} /></div>`;
  return html`<${Paged} title="Other sizes" path="api/other-sizes" limit=${12} emptyText="No shape is there in two sizes.">
    ${({ groups }) => html`<div class="duplicates">${groups.map(group)}</div>`}
  <//>`;
}

/** The items of one group, each of which opens the large view. */
function Members({ items }) {
  const { showItem } = useApp();
  return html`
    <div>
      ${items.map(
        (item, index) =>
          html`<button key=${item.id} class="card" title=${item.path} onClick=${() => showItem({ items, index })}>
            <${Picture} item=${item} /><${CardCaption} item=${item} />
          </button>`,
      )}
    </div>
  `;
}

export const Skipped = () =>
  html`<${Paged} title="Skipped files" path="api/skipped" limit=${20} emptyText="Every file could be read.">
    ${({ files }) => html`<ul class="skipped">${files.map(({ path, reason }) => html`<li>${path}<span class="muted">${reason}</span></li>`)}</ul>`}
  <//>`;

/** A panel that pages through the list at `path`. `children` is a function of one page's data. */
function Paged({ title, path, limit, emptyText, children }) {
  const { revision } = useApp();
  const [start, setStart] = useState(0);
  const answer = useJson(withQuery(path, { start, limit }), revision);
  useEffect(() => {
    if (start && answer.data?.total <= start) setStart(start - limit);
  });
  const content = (data) => html`
    ${data.total ? children(data) : html`<p class="muted">${emptyText}</p>`}
    ${data.total > limit &&
    html`<div class="buttons">
      <button disabled=${!start} onClick=${() => setStart(start - limit)}>Previous</button>
      <button disabled=${start + limit >= data.total} onClick=${() => setStart(start + limit)}>Next</button>
      <span class="muted">${number(start + 1)}–${number(Math.min(start + limit, data.total))} of ${number(data.total)}</span>
    </div>`}
  `;
  return html`<${Panel} title=${title} answer=${answer}>${content}<//>`;
}
