import { useApp } from "../context.js";
import { Empty } from "../parts/states.js";
import { link } from "../route.js";
import { html } from "../vendor/preact.js";
import { counted } from "../words.js";

const MOST_WITH_NUMBERS = 16;

/** Rows are the classes that doubtful items are filed as, and columns those that they look like. */
export function Confusions({ confused_classes: classes, confusions }) {
  const { library } = useApp();
  if (!confusions.length) return html`<${Empty} title=${library.estimated_noise === null ? "The labels were not judged" : "No label is in doubt"} />`;
  const most = Math.max(...confusions.map(({ items }) => items));
  const places = new Map(classes.map((name, place) => [name, place + 2]));
  const isRoomy = classes.length <= MOST_WITH_NUMBERS;

  function cell({ label, suggested_label: suggested, items }) {
    const told = `Filed as ${label}, looks like ${suggested}: ${counted(items, "item")}`;
    const heat = Math.sqrt(items / most);
    return html`<a
      class="cell ${heat > 0.75 ? "hot" : ""}"
      href=${link("review", { label, suggested })}
      title=${told}
      aria-label=${told}
      style=${{ gridArea: `${places.get(label)} / ${places.get(suggested)}`, "--heat": `${Math.round(100 * heat ** 1.5)}%` }}
    >${isRoomy && items}</a>`;
  }
  return html`
    <p class="muted">
      Filed as the row's class, looks like the column's. A click opens those items.
      ${classes.length < library.classes.length && ` These are the ${classes.length} classes most often involved.`}
    </p>
    <div class="scrolls">
      <div class="confusions ${isRoomy ? "roomy" : ""}" style=${{ "--classes": classes.length }}>
        ${classes.map(
          (name) => html`
            <a class="name across" href=${link("review", { suggested: name, by: "suggestion" })} title="Looks like ${name}" style=${{ gridArea: `1 / ${places.get(name)}` }}>${name}</a>
            <a class="name down" href=${link("review", { label: name })} title="Filed as ${name}" style=${{ gridArea: `${places.get(name)} / 1` }}>${name}</a>
          `,
        )}
        <div class="ground" />
        ${confusions.map(cell)}
      </div>
    </div>
  `;
}
