import { html } from "../vendor/preact.js";
import { percent } from "../format.js";

/** A list of everything that the library knows about an item. Rows without a value are left out. */
export function Facts({ item }) {
  const rows = [
    ["Class", item.set_aside ? "none; set aside" : (item.label ?? "none")],
    ["Was filed as", item.reviewed && item.source_label !== item.label && item.source_label],
    ["Looks like", item.suggested_label !== item.label && item.suggested_label],
    ["Chance of a wrong label", item.p_wrong >= 0.01 && percent(item.p_wrong)],
    ["Note", item.reviewed ? "decided by a person" : item.no_class && "like none of the classes"],
    ["Defects", item.defects?.join(", ")],
    ["Size", item.dimensions],
    ["Domain", item.domain],
    ["Split", item.split && item.split + (item.held_out ? " (not fitted)" : "")],
    ["Object", item.object],
    ...Object.entries(item.columns),
    ["File", item.path],
  ];
  return html`<dl>${rows.map(([name, value]) => value && html`<div><dt>${name}</dt><dd>${value}</dd></div>`)}</dl>`;
}
