// The heading of the spot-check queue. It shows the noise estimate, which each decision updates, and how to answer.

import { useApp } from "../context.js";
import { html } from "../vendor/preact.js";
import { counted, percent, formatRange } from "../format.js";

export function SpotCheckHeading({ title }) {
  const { estimated_noise: noise, noise_range: range, counts } = useApp().library;
  return html`
    <div class="spot-check">
      <h1 class="name">${title}</h1>
      ${range &&
      html`<p role="status" aria-label="Estimate">
        About <strong>${percent(noise)}</strong> of the labels are wrong, ${formatRange(range)}.
        <span class="muted"> ${counted(counts.reviewed, "item")} decided.</span>
      </p>`}
      <p class="muted small">Decide every item, the rightly filed too. About 50 are enough to correct the doubt on all the others.</p>
    </div>
  `;
}
