// An item as a card in a grid: its picture above a caption of two lines.

import { classOf } from "../format.js";
import { html } from "../vendor/preact.js";
import { Picture } from "./picture.js";

/**
 * A card is as high as it is wide, plus `--caption`. It is a link if it has an `href`, and other attributes go to
 * its element too. `note` ends the caption's second line, and `children` are laid over the picture.
 */
export const Card = ({ item, note, eager, children, class: moreClasses = "", ...attributes }) => html`
  <${attributes.href ? "a" : "div"} class="card ${moreClasses}" title=${item.path ?? item.name} ...${attributes}>
    <${Picture} item=${item} eager=${eager} />
    <${CardCaption} item=${item} note=${note} />
    ${children}
  <//>
`;

/** The item's class, and under it the file's name. A shape's size lies over the foot of its picture. */
export const CardCaption = ({ item, note }) => html`
  <span class="card-caption">
    <${ClassLine} item=${item} />
    <span class="details">
      <span class="name">${item.name}</span>
      ${item.size && html`<span class="size">${item.dimensions}</span>`}
      ${note && html`<span class="score">${note}</span>`}
    </span>
  </span>
`;

/** The item's class. If its label is in doubt or missing, the class that it looks like comes first, as a question. */
export function ClassLine({ item }) {
  const { label, suggested_label: suggested } = item;
  const isOpen = !item.reviewed && (item.flagged || label === null);
  if (isOpen && suggested && suggested !== label) {
    return html`<span class="name class-line">${suggested}? <span class="doubt">${label === null ? "no label" : `filed as ${label}`}</span></span>`;
  }
  return html`<span class="name class-line ${label === null ? "muted" : ""}">
    ${item.reviewed && html`<span class="decided" title="Decided by a person">✓ </span>`}${classOf(item)}
  </span>`;
}
