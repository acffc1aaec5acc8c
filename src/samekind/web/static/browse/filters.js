// The bar above the browse view's grid: the filters, the order and the size of the thumbnails.

import { useJson } from "../api.js";
import { useApp } from "../context.js";
import { number } from "../format.js";
import { Dialog } from "../parts/widgets.js";
import { RenameClass } from "../review/rename_class.js";
import { go, link } from "../route.js";
import { html, useState } from "../vendor/preact.js";

/** The values of the address that choose the items. The API takes them under the same names. */
export const FILTERS = ["text", "label", "domain", "split", "finding", "decision", "added", "where"];

/** The order that the address names, or else the one that suits its filters. */
export const sortOf = ({ sort, finding }) => sort ?? (["duplicate", "leak"].includes(finding) ? "copies" : "class");

const MENUS = { label: "Class", domain: "Domain", split: "Split", finding: "Finding", decision: "Decision" };
const FINDING_NAMES = { flagged: "doubtful label", "no class": "like no class", defect: "bad picture" };
const SORTS = { class: "By class", name: "By name", doubt: "Most doubtful first", newest: "Newest first", copies: "Copies together" };
const OPERATORS = ["=", "!=", "<", "<=", ">", ">="];
const MIN_TILE_WIDTH = 88;
const MAX_TILE_WIDTH = 340;

export function FilterBar({ values, tileWidth, setTileWidth }) {
  const choices = useJson("api/choices", useApp().revision).data;
  const [isOpen, setOpen] = useState(false);
  const [addsCondition, setAddsCondition] = useState(false);
  const { where = [] } = values;
  const sort = sortOf(values);
  const set = (changes) => go(link("browse", { ...values, at: null, open: null, ...changes }));
  const inUse = FILTERS.flatMap((name) => values[name] ?? []).length;
  const columns = Object.keys(choices?.columns ?? {});
  const sorts = { ...SORTS };
  for (const name of columns) Object.assign(sorts, { [`column:${name}`]: `${name}, rising`, [`-column:${name}`]: `${name}, falling` });

  function find(event) {
    event.preventDefault();
    set({ text: event.target.elements.text.value.trim() || null });
  }

  return html`
    <div class="filter-bar ${isOpen ? "open" : ""}">
      <form role="search" onSubmit=${find}>
        <input
          key=${values.text}
          name="text"
          type="search"
          defaultValue=${values.text}
          aria-label="Find by name"
          placeholder="Find by name"
          onInput=${(event) => !event.target.value && values.text && set({ text: null })}
        />
      </form>
      <button class="filter-opener ${inUse ? "in-use" : ""}" aria-expanded=${isOpen} onClick=${() => setOpen(!isOpen)}>
        Filters${inUse > 0 && ` (${inUse})`}
      </button>
      <div class="filters">
        ${Object.entries(MENUS).map(
          ([name, title]) =>
            html`<${Menu} key=${name} name=${name} title=${title} choices=${choices?.[name]} chosen=${values[name]} set=${set} />`,
        )}
        ${(choices?.added_lately > 0 || values.added) &&
        html`<button class=${values.added ? "in-use" : ""} aria-pressed=${Boolean(values.added)} onClick=${() => set({ added: values.added ? null : "lately" })}>
          Added lately
        </button>`}
        ${columns.length > 0 && html`<button onClick=${() => setAddsCondition(true)}>Column…</button>`}
        ${where.map(
          (condition) =>
            html`<button class="in-use" title="Remove this condition" onClick=${() => set({ where: where.filter((one) => one !== condition) })}>
              ${condition} ✕
            </button>`,
        )}
        ${inUse > 0 && html`<a href=${link("browse", { sort: values.sort })}>Clear</a>`}
        ${choices?.label.some(({ value }) => value === values.label) && html`<${RenameClass} label=${values.label} />`}
      </div>
      <div class="arrangement">
        <select aria-label="Sort" value=${sort} onChange=${(event) => set({ sort: event.target.value })}>
          ${Object.entries({ ...sorts, [sort]: sorts[sort] ?? sort }).map(([value, text]) => html`<option key=${value} value=${value}>${text}</option>`)}
        </select>
        <input
          type="range"
          aria-label="Thumbnail size"
          title="Thumbnail size"
          min=${MIN_TILE_WIDTH}
          max=${MAX_TILE_WIDTH}
          step="12"
          value=${tileWidth}
          onInput=${(event) => setTileWidth(Number(event.target.value))}
        />
      </div>
      ${addsCondition &&
      html`<${ConditionDialog}
        columns=${choices.columns}
        add=${(condition) => set({ where: [...new Set([...where, condition])] })}
        close=${() => setAddsCondition(false)}
      />`}
    </div>
  `;
}

/** A filter's menu, with the number of the library's items for each value. It is left out if it could not narrow anything. */
function Menu({ name, title, choices = [], chosen, set }) {
  if (chosen === undefined && choices.length < (name === "domain" ? 2 : 1)) return null;
  const isListed = chosen === undefined || choices.some(({ value }) => value === chosen);
  const textOf = (value) => (name === "finding" && FINDING_NAMES[value]) || value;
  return html`
    <select
      class=${chosen === undefined ? "" : "in-use"}
      aria-label=${title}
      value=${chosen ?? ""}
      onChange=${(event) => set({ [name]: event.target.value || null })}
    >
      <option value="">${chosen === undefined ? title : `Any ${title.toLowerCase()}`}</option>
      ${!isListed && html`<option key=${chosen} value=${chosen}>${textOf(chosen)}</option>`}
      ${choices.map(({ value, items }) => html`<option key=${value} value=${value}>${textOf(value)} (${number(items)})</option>`)}
    </select>
  `;
}

/** A dialog that asks for a condition on a column, such as "price<100". `columns` has each column's commonest values. */
export function ConditionDialog({ columns, add, close }) {
  const [column, setColumn] = useState(Object.keys(columns)[0]);
  function submit(event) {
    event.preventDefault();
    const { operator, wanted } = event.target.elements;
    close();
    add(`${column}${operator.value}${wanted.value.trim()}`);
  }
  return html`
    <${Dialog} title="Filter by a column" close=${close}>
      <form class="condition" onSubmit=${submit}>
        <select aria-label="Column" value=${column} onChange=${(event) => setColumn(event.target.value)}>
          ${Object.keys(columns).map((name) => html`<option value=${name}>${name}</option>`)}
        </select>
        <select name="operator" aria-label="Comparison">${OPERATORS.map((operator) => html`<option>${operator}</option>`)}</select>
        <input name="wanted" aria-label="Value" placeholder="Value" list="column-values" autocomplete="off" />
        <datalist id="column-values">${columns[column].map((value) => html`<option value=${value} />`)}</datalist>
        <button class="primary">Apply</button>
      </form>
    <//>
  `;
}
