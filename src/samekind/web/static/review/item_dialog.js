// The dialog that shows one item enlarged, with buttons to decide it. Any view can open it.

import { useApp } from "../context.js";
import { Facts } from "../parts/facts.js";
import { Picture } from "../parts/picture.js";
import { Dialog } from "../parts/widgets.js";
import { link } from "../route.js";
import { html, useState } from "../vendor/preact.js";
import { actionFor } from "./actions.js";
import { ClassPicker } from "./class_picker.js";
import { ACTIONS, WITHDRAWN } from "./decisions.js";
import { ClassExamples } from "./class_examples.js";

/** If `decide` is given, it replaces the app's own, so that a screenful can mark the item's tile as decided. */
export function ItemDialog({ item, close, decide }) {
  const app = useApp();
  const [isPicking, setPicking] = useState(false);
  const { label, suggested_label: suggested } = item;
  function fileAs(newLabel, isNew) {
    close();
    (decide ?? app.decide)([[item, newLabel]], isNew);
  }
  function press(event) {
    const action = actionFor(event);
    if (!action || event.repeat || event.shiftKey || app.library.read_only) return;
    event.preventDefault();
    if (action === "choose") setPicking(true);
    else if (ACTIONS[action](item) !== undefined) fileAs(ACTIONS[action](item));
  }
  return html`
    <${Dialog} title=${item.name} close=${close} wide>
      <div class="inspected" tabindex="-1" autofocus onKeyDown=${press}>
        <${Picture} item=${item} large />
        <div>
          <${Facts} item=${item} />
          <${ClassExamples} item=${item} />
        </div>
      </div>
      <div class="buttons">
        ${!app.library.read_only &&
        html`${suggested !== label && html`<button class="primary" onClick=${() => fileAs(suggested)}>File as ${suggested}</button>`}
          ${label !== null && html`<button onClick=${() => fileAs(label)}>Keep ${label}</button>`}
          <button onClick=${() => setPicking(true)}>Other class…</button>
          ${!item.set_aside && html`<button onClick=${() => fileAs(null)}>Set aside</button>`}
          ${item.reviewed && html`<button onClick=${() => fileAs(WITHDRAWN)}>Withdraw the decision</button>`}`}
        <a href=${link("search", { item: item.id })} onClick=${close}>Find others like it</a>
      </div>
      ${isPicking && html`<${ClassPicker} title="File it as" choose=${fileAs} close=${() => setPicking(false)} />`}
    <//>
  `;
}
