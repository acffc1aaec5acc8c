// The tables of items and of estimated wrong labels, by domain and by class.

import { useApp } from "../context.js";
import { link } from "../route.js";
import { html, useState } from "../vendor/preact.js";
import { KIND_NAMES, counted, number, percent } from "../format.js";

const FIRST_ROWS = 12;
const MAX_DOMAIN_COLUMNS = 8;
const ORDERS = {
  name: (a, b) => a.name.localeCompare(b.name, undefined, { numeric: true }),
  items: (a, b) => b.items - a.items,
  flagged: (a, b) => b.flagged - a.flagged,
  wrong: (a, b) => b.share - a.share,
};

/** A table row for each value of `field`, "domain" or "label", with the sums of its tallies. */
function totals(tallies, field) {
  return [...Map.groupBy(tallies, (tally) => tally[field])].map(([name, parts]) => {
    const sum = (value) => parts.reduce((total, part) => total + value(part), 0);
    const items = sum((part) => part.items);
    const labelled = sum((part) => (part.label === null ? 0 : part.items));
    const flagged = sum((part) => part.flagged);
    const wrong = sum((part) => part.estimated_wrong);
    return { name, parts, items, flagged, wrong, share: wrong / Math.max(labelled, 1) };
  });
}

export function DomainTable({ tallies }) {
  const { library } = useApp();
  const kind = { title: "Holds", cell: (row) => KIND_NAMES[library.kinds[row.name]] };
  return html`<${Table} rows=${totals(tallies, "domain")} field="domain" noun="Domain" extras=${[kind]} />`;
}

export function ClassTable({ tallies }) {
  const { library } = useApp();
  const domains = Object.keys(library.domains).sort((a, b) => library.domains[b] - library.domains[a]);
  const extras = domains.slice(0, domains.length > 1 ? MAX_DOMAIN_COLUMNS : 0).map((domain) => ({
    title: domain,
    cell({ name, parts }) {
      const part = parts.find((one) => one.domain === domain);
      if (!part) return html`<span class="muted">–</span>`;
      return html`<a href=${link("browse", { label: name, domain })}>${number(part.items)}</a>
        ${part.estimated_wrong >= 0.5 && html` · <span class="doubt small">${number(part.estimated_wrong)} wrong</span>`}`;
    },
  }));
  const rows = totals(tallies.filter(({ label }) => label !== null), "label");
  if (!rows.length) return html`<p class="muted">No item has a label yet.</p>`;
  return html`<${Table} rows=${rows} field="label" noun="Class" extras=${extras} />`;
}

/** A table that can be sorted and filtered. Each of `extras` is a further column, with a `title` and a `cell`. */
function Table({ rows, field, noun, extras }) {
  const { library } = useApp();
  const [order, setOrder] = useState("wrong");
  const [typed, setTyped] = useState("");
  const [showsAll, setShowsAll] = useState(false);
  const found = rows.filter(({ name }) => name.toLowerCase().includes(typed.trim().toLowerCase())).sort(ORDERS[order]);
  const heading = (key, text) =>
    html`<th aria-sort=${key === order ? (key === "name" ? "ascending" : "descending") : null}>
      <button class="quiet" onClick=${() => setOrder(key)}>${text}</button>
    </th>`;
  const row = (row) => html`
    <tr key=${row.name}>
      <th scope="row"><a href=${link("browse", { [field]: row.name })}>${row.name}</a></th>
      <td>${number(row.items)}</td>
      <td>${row.flagged ? html`<a href=${link("browse", { [field]: row.name, finding: "flagged" })}>${number(row.flagged)}</a>` : 0}</td>
      <td>
        ${library.estimated_noise === null
          ? "–"
          : html`<span class="share"><span class="bar"><span style=${{ width: `${100 * row.share}%` }} /></span>
              ${number(row.wrong)} <span class="muted">${percent(row.share)}</span></span>`}
      </td>
      ${extras.map(({ cell }) => html`<td>${cell(row)}</td>`)}
    </tr>
  `;
  return html`
    ${rows.length > FIRST_ROWS &&
    html`<input class="filter" type="search" aria-label="Filter" placeholder="Filter" onInput=${(event) => setTyped(event.target.value)} />`}
    <div class="scrolls">
      <table>
        <thead>
          <tr>
            ${heading("name", noun)}${heading("items", "Items")}${heading("flagged", "Doubtful")}
            ${heading("wrong", "Estimated wrong")}${extras.map(({ title }) => html`<th>${title}</th>`)}
          </tr>
        </thead>
        <tbody>${(showsAll ? found : found.slice(0, FIRST_ROWS)).map(row)}</tbody>
      </table>
    </div>
    ${!found.length && html`<p class="muted">None has that in its name.</p>`}
    ${!showsAll && found.length > FIRST_ROWS && html`<button onClick=${() => setShowsAll(true)}>Show all ${counted(found.length, "row")}</button>`}
  `;
}
