// The overview: the number of items in each domain and class, and how many of their labels are wrong.

import { useJson } from "../api.js";
import { useApp } from "../context.js";
import { Panel } from "../parts/widgets.js";
import { link } from "../route.js";
import { html } from "../vendor/preact.js";
import { counted, number, percent, formatRange, isShape } from "../format.js";
import { Confusions } from "./confusions.js";
import { Duplicates, OtherSizes, Skipped } from "./lists.js";
import { SpaceMap } from "./space_map.js";
import { ClassTable, DomainTable } from "./tables.js";

const FINDINGS = {
  "no class": "like no class",
  duplicate: "duplicated",
  leak: "leaked",
  "other size": "in another size",
  dark: "dark",
  overexposed: "overexposed",
  blurred: "blurred",
  blank: "blank",
  tiny: "tiny",
};

export function Overview() {
  const { library, revision } = useApp();
  const answer = useJson("api/overview", revision);
  const { counts, estimated_noise: noise, noise_range: range, indistinguishable } = library;
  const domains = counted(Object.keys(library.domains).length, "domain");
  const panel = (title, content) => html`<${Panel} title=${title} answer=${answer}>${content}<//>`;
  return html`
    <main class="overview">
      <div class="figures">
        <${Figure} value=${number(counts.all)}>items in ${domains} and ${counted(library.classes.length, "class", "classes")}<//>
        <${Figure} filter=${{ sort: "doubt" }} value=${noise === null ? "–" : percent(noise)}>of the labels estimated wrong${range && `, ${formatRange(range)}`}<//>
        <${Figure} filter=${{ finding: "flagged" }} value=${number(counts.flagged)}>doubtful, waiting for review<//>
        <${Figure} filter=${{ decision: "decided" }} value=${number(counts.reviewed)}>decided by a person<//>
        ${counts.unlabelled > 0 && html`<${Figure} filter=${{ finding: "unlabelled" }} value=${number(counts.unlabelled)}>without a label<//>`}
      </div>
      ${answer.data && html`<${Findings} findings=${answer.data.findings} />`}
      ${library.caveat && html`<p class="notice">${library.caveat}</p>`}
      ${indistinguishable.length > 0 &&
      html`<p class="notice">
        These classes cannot be told apart, so labels are not judged between them: ${indistinguishable.map((pair) => pair.join(" / ")).join("; ")}
      </p>`}
      ${library.range_is_wide &&
      html`<p class="muted">To narrow the range of wrong labels, <a href=${link("review", { status: "spot_check" })}>spot-check about 50 items</a>.</p>`}
      <div class="pair">
        ${panel("What is mistaken for what", (data) => html`<${Confusions} ...${data} />`)}
        <${SpaceMap} />
      </div>
      ${panel("Domains", (data) => html`<${DomainTable} ...${data} />`)}
      ${panel("Classes", (data) => html`<${ClassTable} ...${data} />`)}
      <${Duplicates} />
      ${Object.values(library.kinds).some(isShape) && html`<${OtherSizes} />`}
      <${Skipped} />
      <p class="muted small">${library.path} · method ${library.method} · encoder ${library.encoder}</p>
    </main>
  `;
}

/** The number of items with each finding that the figures above do not give. */
function Findings({ findings }) {
  const found = Object.keys(FINDINGS).filter((finding) => findings[finding]);
  if (!found.length) return null;
  return html`<nav class="findings" aria-label="Findings">
    ${found.map((finding) => html`<a class="chip" href=${link("browse", { finding })}><strong>${number(findings[finding])}</strong> ${FINDINGS[finding]}</a>`)}
  </nav>`;
}

/** A large number that opens Browse with this `filter`. */
const Figure = ({ filter, value, children }) =>
  html`<a class="panel" href=${link("browse", filter)}><strong>${value}</strong><span class="muted">${children}</span></a>`;
