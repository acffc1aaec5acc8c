// The confusion matrix of the flagged items, as a heat map whose cells link to those items.

import { useApp } from "../context.js";
import { Empty } from "../parts/widgets.js";
import { link } from "../route.js";
import { html } from "../vendor/preact.js";
import { counted } from "../format.js";

const MAX_CLASSES_WITH_COUNTS = 16;

/** Rows are the classes that doubtful items are filed as, and columns those that they look like. */
export function Confusions({ confused_classes: classes, confusions }) {
  const { library } = useApp();
  if (!confusions.length) return html`<${Empty} title=${library.estimated_noise === null ? "The labels were not judged" : "No label is in doubt"} />`;
  const largest = Math.max(...confusions.map(({ items }) => items));
  const gridLines = new Map(classes.map((name, index) => [name, index + 2])); // line 1 of the grid holds the names
  const showsCounts = classes.length <= MAX_CLASSES_WITH_COUNTS;

  function cell({ label, suggested_label: suggested, items }) {
    const description = `Filed as ${label}, looks like ${suggested}: ${counted(items, "item")}`;
    const heat = Math.sqrt(items / largest);
    return html`<a
      class="cell ${heat > 0.75 ? "hot" : ""}"
      href=${link("review", { label, suggested })}
      title=${description}
      aria-label=${description}
      style=${{ gridArea: `${gridLines.get(label)} / ${gridLines.get(suggested)}`, "--heat": `${Math.round(100 * heat ** 1.5)}%` }}
    >${showsCounts && items}</a>`;
  }
  return html`
    <p class="muted">
      Filed as the row's class, looks like the column's. A click opens those items.
      ${classes.length < library.classes.length && ` These are the ${classes.length} classes most often involved.`}
    </p>
    <div class="scrolls">
      <div class="confusions ${showsCounts ? "roomy" : ""}" style=${{ "--classes": classes.length }}>
        ${classes.map(
          (name) => html`
            <a class="name across" href=${link("review", { suggested: name, by: "suggestion" })} title="Looks like ${name}" style=${{ gridArea: `1 / ${gridLines.get(name)}` }}>${name}</a>
            <a class="name down" href=${link("review", { label: name })} title="Filed as ${name}" style=${{ gridArea: `${gridLines.get(name)} / 1` }}>${name}</a>
          `,
        )}
        <div class="ground" />
        ${confusions.map(cell)}
      </div>
    </div>
  `;
}
