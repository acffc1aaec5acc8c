// The review view, which lists the queues and their groups beside one screenful of items.

import { useJson, withQuery } from "../api.js";
import { useApp } from "../context.js";
import { Empty, Failure, Loading, Switch } from "../parts/widgets.js";
import { go, link, useRedirect } from "../route.js";
import { html, useEffect, useRef, useState } from "../vendor/preact.js";
import { counted, number } from "../format.js";
import { RenameClass } from "./rename_class.js";
import { Screenful } from "./screenful.js";
import { SkippedFiles } from "./skipped.js";

const QUEUES = {
  flagged: "Doubtful",
  spot_check: "Spot check",
  unlabelled: "Unlabelled",
  no_class: "Like no class",
  leak: "Leaks",
  defect: "Bad pictures",
  undecided: "Least certain",
  reviewed: "Decided",
  set_aside: "Set aside",
  skipped: "Skipped files",
};

/** The ways in which a queue can be arranged, by their values of `by`. The first is the default. */
const ARRANGEMENTS = {
  flagged: { pair: "By pair", suggestion: "By suggestion" },
  unlabelled: { teaching: "Most useful", suggestion: "By suggestion" },
};

export function Review({ values }) {
  const { library, revision } = useApp();
  const { status = "flagged", by, label, suggested, domain } = values;
  const hasGroups = status === "flagged" || (status === "unlabelled" && by === "suggestion");
  const counts = { ...library.counts, skipped: library.skipped };
  const [usualArrangement] = Object.keys(ARRANGEMENTS[status] ?? {});
  const answer = useJson(hasGroups && withQuery("api/groups", { status, by_label: by !== "suggestion" }), revision);
  const groups = answer.data?.groups ?? [];
  const linkTo = (group) => link("review", { status, by, label: group?.label, suggested: group?.suggested_label });
  const needsGroup = hasGroups && (label ?? suggested ?? domain) === undefined && groups[0]?.suggested_label !== null;
  const here = link("review", { status, by, label, suggested, domain });
  const groupIndex = groups.findIndex((group) => linkTo(group) === here);

  // A finished group leaves the list, so its neighbours are noted while it is still there.
  const lastNeighbours = useRef({});
  if (groupIndex >= 0) lastNeighbours.current = { here, before: groups[groupIndex - 1], after: groups[groupIndex + 1] };
  const neighbours = lastNeighbours.current.here === here ? lastNeighbours.current : undefined;

  const redirect = useRedirect();
  useEffect(() => {
    if (needsGroup && groups.length && !answer.isStale) redirect(linkTo(groups[0]));
  });

  function content() {
    if (status === "skipped") return html`<${SkippedFiles} values=${values} />`;
    if (!needsGroup) {
      const previousGroup = neighbours?.before && linkTo(neighbours.before);
      const nextGroup = neighbours && linkTo(neighbours.after);
      return html`<${Screenful} values=${{ ...values, status }} title=${titleOf(status, values)} previousGroup=${previousGroup} nextGroup=${nextGroup} />`;
    }
    if (answer.error) return html`<${Failure} ...${answer} />`;
    return answer.data && !groups.length ? html`<${Finished} status=${status} />` : html`<${Loading} />`;
  }

  const [isOpen, setOpen] = useState(false);
  return html`
    <main class="review">
      <button class="opener" aria-expanded=${isOpen} onClick=${() => setOpen(!isOpen)}>
        ${QUEUES[status] ?? "Items"}
      </button>
      <aside class=${isOpen ? "open" : ""} onClick=${(event) => event.target.closest("a") && setOpen(false)}>
        <nav aria-label="Queues">
          ${Object.entries(QUEUES).map(
            ([name, text]) =>
              (name === "flagged" || name === status || counts[name] > 0) &&
              html`<a href=${link("review", { status: name })} aria-current=${name === status ? "true" : null}>
                <span>${text}</span><span class="muted">${name !== "spot_check" && number(counts[name])}</span>
              </a>`,
          )}
        </nav>
        ${usualArrangement &&
        counts[status] > 0 &&
        html`<${Switch}
          label="Grouping"
          choices=${ARRANGEMENTS[status]}
          chosen=${by ?? usualArrangement}
          choose=${(by) => go(link("review", { status, by: by === usualArrangement ? null : by }))}
        />`}
        <${Groups} groups=${groups} total=${answer.data?.total} groupIndex=${groupIndex} linkTo=${linkTo} />
        <${RenameClass} />
      </aside>
      ${content()}
    </main>
  `;
}

function Groups({ groups, total, groupIndex, linkTo }) {
  const list = useRef();
  useEffect(() => list.current.children[groupIndex]?.scrollIntoView({ block: "nearest" }), [groupIndex]);
  return html`
    <nav class="groups" aria-label="Groups" ref=${list}>
      ${groups.map(
        (group, index) =>
          html`<a key=${linkTo(group)} href=${linkTo(group)} title=${titleOf("flagged", { label: group.label, suggested: group.suggested_label })} aria-current=${index === groupIndex ? "true" : null}>
            <span class="name">${group.label} <span class="muted">→</span> <strong>${group.suggested_label ?? "no suggestion"}</strong></span>
            <span class="muted">${number(group.items)}</span>
          </a>`,
      )}
      ${total > groups.length && html`<p class="muted">${counted(total - groups.length, "smaller group")} will follow.</p>`}
    </nav>
  `;
}

/** What is shown when a queue has no groups left, with links to what can be done next. */
function Finished({ status }) {
  const { library, undo, canUndo } = useApp();
  const { reviewed, unlabelled } = library.counts;
  if (status !== "flagged") return html`<${Empty} title="Every item has a label" />`;
  const toLabel =
    unlabelled > 0 && html`<a href=${link("review", { status: "unlabelled" })}>Label the ${counted(unlabelled, "unlabelled item")}</a>`;
  if (library.estimated_noise === null) {
    return html`<${Empty} title="The labels were not judged">
      <p>${library.caveat}</p>
      ${toLabel && html`<p>Label a few of each class, and Refit suggests classes for the rest.</p>${toLabel}`}
    <//>`;
  }
  return html`<${Empty} title="No label is in doubt">
    <p>
      ${reviewed
        ? `${counted(reviewed, "decision is", "decisions are")} saved. Export gives you the corrected list, and Refit looks for more.`
        : "Every item looks like the class that it is filed under."}
    </p>
    ${toLabel}
    ${library.range_is_wide && html`<a href=${link("review", { status: "spot_check" })}>Spot-check the rest</a>`}
    <a href=${link("review", { status: "undecided" })}>See the least certain ones anyway</a>
    ${canUndo && html`<button onClick=${undo}>Undo the last step</button>`}
  <//>`;
}

function titleOf(status, { label, suggested, domain }) {
  const parts = [label && `filed as ${label}`, suggested && `looks like ${suggested}`, domain && `from ${domain}`];
  const title = [(status !== "flagged" || !suggested) && (QUEUES[status] ?? "Everything"), ...parts].filter(Boolean).join(", ");
  return title.charAt(0).toUpperCase() + title.slice(1);
}
