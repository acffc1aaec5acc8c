// The hits of a search, with the matches parted from the items that merely come nearest.

import { useApp } from "../context.js";
import { KIND_NAMES, number } from "../format.js";
import { Card } from "../parts/card.js";
import { Empty } from "../parts/widgets.js";
import { go, link } from "../route.js";
import { html, useState } from "../vendor/preact.js";
import { MAX_EXAMPLES, changed, examplesOf, keptOptions, withExamples } from "./query.js";

const MAX_MATCHES_BESIDE_OTHERS = 2; // more matches than this get rows of the grid to themselves
const MAX_OFFSET = 10_000; // the server skips no more hits than this

/** The hits in one row for each domain if `inRows`, and otherwise as one page of a grid. */
export function Hits({ results, values, inRows, pageSize }) {
  const { hits, offset } = results;
  if (!hits.length) {
    return html`<${Empty} title="Nothing was found">
      ${values.where && html`<p>No item that could be found meets the filters.</p><a href=${changed(values, { where: null })}>Search without them</a>`}
      ${offset > 0 && html`<a href=${changed(values, {})}>Go to the first page</a>`}
    <//>`;
  }
  const hasMatch = (some) => some.some((hit) => isMatch(hit, values));
  const parted = (some) =>
    html`<${PartedHits} key=${link("search", values)} hits=${some} values=${values} inRow=${inRows} hasAnyMatch=${hasMatch(hits)} isFirstPage=${!offset} />`;
  if (!inRows) return html`<section class="row" aria-label="Hits">${parted(hits)}</section><${Pager} results=${results} values=${values} pageSize=${pageSize} />`;
  const rows = [...Map.groupBy(hits, (hit) => hit.domain)].sort(([, a], [, b]) => hasMatch(b) - hasMatch(a));
  return rows.map(
    ([domain, found]) =>
      html`<${DomainRow} key=${domain} domain=${domain} action=${html`<a href=${changed(values, { in: domain })}>More</a>`}>${parted(found)}<//>`,
  );
}

/** A ranking by look ignores the classes, so it is not parted by them. */
const isMatch = (hit, values) => hit.match || values.by === "look";

/**
 * The matches, and then the other hits. Those wait behind a button if the matches are all in other rows, or if the
 * matches are named by the words, since what comes near the meaning of a code is arbitrary.
 */
function PartedHits({ hits, values, inRow, hasAnyMatch, isFirstPage }) {
  const [isOpened, setOpened] = useState(false);
  const matches = hits.filter((hit) => isMatch(hit, values));
  const others = hits.filter((hit) => !isMatch(hit, values));
  const showsOthers = isOpened || !hasAnyMatch || matches.some((hit) => hit.matched_by !== "name");
  const listed = showsOthers ? [...matches, ...others] : matches;
  const opener = html`<button class="quiet" onClick=${() => setOpened(true)}>Show the nearest</button>`;
  const divider = html`<p class="divider ${matches.length <= MAX_MATCHES_BESIDE_OTHERS ? "beside" : ""}">Nearest others</p>`;
  return html`
    ${!matches.length &&
    html`<p class="none">
      ${isFirstPage ? html`<strong>None here${values.where && " that meets the filters"}.</strong>` : html`<strong>No more matches.</strong>`}
      ${showsOthers ? " These only come nearest." : opener}
    </p>`}
    ${listed.length > 0 &&
    html`<div class=${inRow ? "strip" : "cards"}>
      <${HitCards} shown=${matches} listed=${listed} values=${values} />
      ${matches.length > 0 && others.length > 0 && (showsOthers ? divider : opener)}
      ${showsOthers && html`<${HitCards} shown=${others} listed=${listed} values=${values} areOthers />`}
    </div>`}
  `;
}

/**
 * A card for each of the items `shown`, which searches by it. Its buttons open the large view, which steps through
 * those `listed`, and add the item to the search of these `values`.
 */
export function HitCards({ shown, listed = shown, values = {}, areOthers }) {
  const { showItem } = useApp();
  // Scores of words are on another scale for each phrase and domain, and those of other classes only say "unlike".
  const showsScores = !values.text && !areOthers;
  const exampleCount = examplesOf(values).length;
  const takesExamples = exampleCount < MAX_EXAMPLES && (exampleCount > 0 || Boolean(values.text));
  return shown.map((hit) => {
    const isExample = values.item?.includes(String(hit.id));
    const reason = !isExample && reasonOf(hit);
    return html`
      <div key=${hit.id} class="hit ${areOthers ? "other" : ""}">
        <${Card} item=${hit} href=${link("search", { item: hit.id, ...keptOptions(values) })} note=${showsScores && hit.score?.toFixed(2)}>
          ${reason && html`<span class="reason name">${reason}</span>`}
        <//>
        <div class="overlay">
          <button aria-label="Details of ${hit.name}" title="Details" onClick=${() => showItem({ items: listed, index: listed.indexOf(hit) })}>⤢</button>
          ${takesExamples &&
          !isExample &&
          html`<button aria-label="Add ${hit.name} to the search" title="Add it to the search" onClick=${() => go(withExamples(values, "item", [hit.id]))}>+</button>`}
        </div>
      </div>
    `;
  });
}

/** Why a hit is a match, where its caption does not show that already. */
function reasonOf({ matched_by: matchedBy, matched_column: column, matched_value: value }) {
  if (matchedBy === "copy") return "copy";
  return matchedBy === "name" && column !== "file name" && `${column}: ${value}`;
}

/** A section under a domain's name and size, with an `action` at the heading's end. */
export function DomainRow({ domain, action, children }) {
  const { library } = useApp();
  return html`
    <section class="row" aria-label=${domain}>
      <div class="heading">
        <h2>${domain}</h2>
        <span class="muted">${number(library.domains[domain])} ${KIND_NAMES[library.kinds[domain]]}</span>
        ${action}
      </div>
      ${children}
    </section>
  `;
}

function Pager({ results: { hits, offset, more }, values, pageSize }) {
  const hasNext = more && offset + pageSize <= MAX_OFFSET;
  if (!offset && !hasNext) return null;
  const turn = (to) => go(changed(values, { offset: to > 0 ? to : null }));
  return html`
    <nav class="buttons pager" aria-label="Pages">
      <button disabled=${!offset} onClick=${() => turn(offset - pageSize)}>Previous</button>
      <span class="muted">${number(offset + 1)}–${number(offset + hits.length)}</span>
      <button disabled=${!hasNext} onClick=${() => turn(offset + pageSize)}>Next</button>
    </nav>
  `;
}
