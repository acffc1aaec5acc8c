// The list of the files that the last fit or update could not take.

import { useJson, withQuery } from "../api.js";
import { useApp } from "../context.js";
import { counted } from "../format.js";
import { Empty, Loaded } from "../parts/widgets.js";
import { link } from "../route.js";
import { html } from "../vendor/preact.js";

const FILES_ON_A_PAGE = 100;

export function SkippedFiles({ values }) {
  const start = Number(values.start) || 0;
  const answer = useJson(withQuery("api/skipped", { start, limit: FILES_ON_A_PAGE }), useApp().library.fit_version);
  const next = start + FILES_ON_A_PAGE;
  return html`<${Loaded} answer=${answer}>
    ${({ files, total }) =>
      total === 0
        ? html`<${Empty} title="No file was skipped" />`
        : html`<section class="skipped-files">
            <div class="heading"><h1>Skipped files</h1><span class="muted">${counted(total, "file")}</span></div>
            <p class="muted">These are not in the library. Repair or replace them, and Refit takes them up.</p>
            <ul>${files.map(({ path, reason }) => html`<li>${path}<span class="muted small">${reason}</span></li>`)}</ul>
            ${next < total && html`<a href=${link("review", { status: "skipped", start: next })}>Next files</a>`}
          </section>`}
  <//>`;
}
