// The search view: the query with what it was taken for and its options, above the hits.

import { useJson, withQuery } from "../api.js";
import { ConditionDialog } from "../browse/filters.js";
import { useApp } from "../context.js";
import { counted, isShape } from "../format.js";
import { Loaded, Switch } from "../parts/widgets.js";
import { go, link } from "../route.js";
import { html, useState } from "../vendor/preact.js";
import { Examples, useExample } from "./examples.js";
import { DomainRow, HitCards, Hits } from "./hits.js";
import { changed, examplesOf, keptOptions } from "./query.js";
import { FilePicker } from "./upload.js";

const HITS_IN_A_ROW = 16;
const HITS_ON_A_PAGE = 60;
const SAMPLED_DOMAINS = 12;

export function Search({ values }) {
  const hasQuery = Boolean(values.text) || examplesOf(values).length > 0;
  return html`<main class="search"><${hasQuery ? Answer : Home} values=${values} /></main>`;
}

/** What is shown until there is a query: the form, and some items from each domain. */
function Home() {
  const domains = Object.keys(useApp().library.domains);
  return html`
    <section class="home">
      <h1>Find others of its kind</h1>
      <p class="muted">Drop or paste pictures or 3D files anywhere on this page, type something, or click an item.</p>
      <${QueryForm} values=${{}} />
    </section>
    ${domains.slice(0, SAMPLED_DOMAINS).map((domain) => html`<${Sample} key=${domain} domain=${domain} isAlone=${domains.length === 1} />`)}
    ${domains.length > SAMPLED_DOMAINS && html`<p><a href=${link("browse")}>All ${counted(domains.length, "domain")}</a></p>`}
  `;
}

function Sample({ domain, isAlone }) {
  const { revision } = useApp();
  const answer = useJson(withQuery("api/sample", { domain, limit: isAlone ? HITS_ON_A_PAGE : HITS_IN_A_ROW }), revision);
  return html`<${DomainRow} domain=${domain} action=${html`<a href=${link("browse", { domain })}>See all</a>`}>
    <${Loaded} answer=${answer}>
      ${(items) => html`<div class=${isAlone ? "cards" : "strip"}><${HitCards} shown=${items} /></div>`}
    <//>
  <//>`;
}

function Answer({ values }) {
  const { library, revision } = useApp();
  const { text, item, upload, by, where, group, offset } = values;
  const examples = examplesOf(values);
  const firstExample = useExample(examples[0]).data;
  const inRows = !values.in && !group && Object.keys(library.domains).length > 1;
  const k = inRows ? HITS_IN_A_ROW : HITS_ON_A_PAGE;
  const query = { text: text || null, item, upload, by, where, group, in: values.in, k, offset, each_domain: inRows };
  const answer = useJson(withQuery("api/search", query), revision);
  const name = examples.length > 1 ? counted(examples.length, "example") : firstExample?.name;
  const isOneShape = examples.length === 1 && !text && isShape(firstExample?.kind);
  return html`
    <section class="query" aria-label="Query">
      ${examples.length > 0 && html`<${Examples} values=${values} />`}
      <${QueryForm} values=${values} />
      <div class="summary">
        <h1 class="name">${[name, text && `“${text}”`].filter(Boolean).join(" and ")}</h1>
        ${answer.data && html`<${Verdict} ...${answer.data} by=${by} />`}
      </div>
      <${Options} values=${values} isOneShape=${isOneShape} />
    </section>
    <div class="rows">
      <${Loaded} answer=${answer} waiting="Searching…">
        ${(results) => html`<${Hits} results=${results} values=${values} inRows=${inRows} pageSize=${k} />`}
      <//>
    </div>
  `;
}

/** The field for words, which join any examples, and the button that starts another search by files. */
function QueryForm({ values }) {
  const { library, upload } = useApp();
  const hasExamples = examplesOf(values).length > 0;
  function submit(event) {
    event.preventDefault();
    const text = event.target.elements.words.value.trim() || null;
    go(hasExamples ? changed(values, { text }) : link("search", { ...keptOptions(values), text }));
  }
  const [alone, beside] = library.reads_words
    ? ["Describe it, or type a name or a code", "Add words, such as a colour"]
    : ["Type a class, a file name or a code", "Add a class"];
  return html`
    <form role="search" onSubmit=${submit}>
      <input
        key=${values.text}
        name="words"
        type="search"
        aria-label="Words"
        placeholder=${hasExamples ? beside : alone}
        maxlength="1000"
        defaultValue=${values.text ?? ""}
      />
      <button class="primary">Search</button>
      <${FilePicker} pick=${(files) => upload.send(files, keptOptions(values))}>Choose a file…<//>
    </form>
  `;
}

/** A sentence that says what the query was taken for. */
function Verdict({ confident, label, hits, by }) {
  if (!confident) {
    return html`<p class="verdict notice" role="status"><strong>No confident match.</strong> The library seems to hold nothing of this kind.</p>`;
  }
  const columns = [...new Set(hits.flatMap((hit) => hit.matched_column ?? []))];
  return html`<p class="verdict" role="status">
    ${columns.length > 0 && html`Found by <strong>${columns.join(", ")}</strong>. `}
    ${label !== null && html`Taken for <a href=${link("browse", { label })} title="Browse this class">${label}</a>.`}
    ${by === "shape" && "Ranked by geometry and size."}
  </p>`;
}

/** The ranking, the grouping and the filters. */
function Options({ values, isOneShape }) {
  const { library, revision } = useApp();
  const { by = "class", where = [], group } = values;
  const [addsCondition, setAddsCondition] = useState(false);
  const choices = useJson(addsCondition && "api/choices", revision).data;
  const set = (changes) => go(changed(values, changes));
  const hasClasses = library.classes.length > 1;
  const searchedKinds = values.in ? [library.kinds[values.in]] : Object.values(library.kinds);
  const rankings = hasClasses ? { class: "Same class", look: "Same look" } : { class: "Same look" };
  if (isOneShape && searchedKinds.some(isShape)) rankings.shape = "Same shape";
  const chip = (text, changes) =>
    html`<button key=${text} class="chip" aria-label="Remove ${text}" onClick=${() => set(changes)}><span class="name">${text}</span>✕</button>`;
  return html`
    <div class="options">
      ${Object.keys(rankings).length > 1 &&
      html`<${Switch} label="Ranking" choices=${rankings} chosen=${by} choose=${(by) => set({ by })} />`}
      ${hasClasses &&
      html`<button aria-pressed=${group === "label"} onClick=${() => set({ group: group === "label" ? null : "label" })}>One of each class</button>`}
      <button onClick=${() => setAddsCondition(true)}>Filter…</button>
      ${values.in && chip(`in ${values.in}`, { in: null })}
      ${where.map((condition) => chip(condition, { where: where.filter((one) => one !== condition) }))}
      ${choices &&
      html`<${ConditionDialog}
        columns=${{ ...choices.columns, label: library.classes, domain: Object.keys(library.domains) }}
        add=${(condition) => set({ where: [...new Set([...where, condition])] })}
        close=${() => setAddsCondition(false)}
      />`}
    </div>
  `;
}
