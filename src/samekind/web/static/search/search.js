// The search view, which shows a query and a row of hits for each domain.

import { useJson, withQuery } from "../api.js";
import { useApp } from "../context.js";
import { Card } from "../parts/card.js";
import { Facts } from "../parts/facts.js";
import { Picture } from "../parts/picture.js";
import { Empty, Loaded, Switch } from "../parts/widgets.js";
import { go, link } from "../route.js";
import { html, useRef } from "../vendor/preact.js";
import { KIND_NAMES, counted, isShape, number } from "../format.js";

const HITS_IN_A_ROW = 16;
const HITS_IN_ONE_DOMAIN = 120;
const SAMPLED_DOMAINS = 12;

export function Search({ values }) {
  const { text, item, upload } = values;
  const hasQuery = (text ?? item ?? upload) !== undefined;
  return html`
    <main class="search">
      <${QueryForm} key=${text} text=${text} isHome=${!hasQuery} />
      ${hasQuery ? html`<${Results} values=${values} />` : html`<${Samples} />`}
    </main>
  `;
}

function QueryForm({ text, isHome }) {
  const { library, upload } = useApp();
  const picker = useRef();
  function submit(event) {
    event.preventDefault();
    const words = event.target.elements.words.value.trim();
    if (words) go(link("search", { text: words }));
  }
  function pick(event) {
    upload.send([...event.target.files]);
    event.target.value = ""; // so that the same file can be picked again
  }
  return html`
    <section class="asking ${isHome ? "home" : ""}">
      ${isHome &&
      html`<h1>Find others of its kind</h1>
        <p class="muted">
          Drop or paste a picture or a 3D file anywhere on this page${library.reads_words && ", type some words"}, or
          click an item.
        </p>`}
      <form role="search" onSubmit=${submit}>
        ${library.reads_words &&
        html`<input name="words" type="search" aria-label="Words" placeholder="Describe it in words" maxlength="1000" defaultValue=${text ?? ""} />
          <button class="primary">Search</button>`}
        <button type="button" onClick=${() => picker.current.click()}>Choose a file…</button>
        <input ref=${picker} type="file" hidden onChange=${pick} />
      </form>
    </section>
  `;
}

/** A row of items from each domain, which is shown until there is a query. */
function Samples() {
  const { library } = useApp();
  const domains = Object.keys(library.domains);
  return html`
    ${domains.slice(0, SAMPLED_DOMAINS).map((domain) => html`<${Sample} key=${domain} domain=${domain} />`)}
    ${domains.length > SAMPLED_DOMAINS &&
    html`<p><a href=${link("overview")}>All ${counted(domains.length, "domain")}</a></p>`}
  `;
}

function Sample({ domain }) {
  const { revision } = useApp();
  const answer = useJson(withQuery("api/sample", { domain, limit: HITS_IN_A_ROW }), revision);
  return html`<${Row} domain=${domain} more=${link("browse", { domain })} moreText="See all">
    <${Loaded} answer=${answer}>${(items) => html`<${Cards} items=${items} />`}<//>
  <//>`;
}

function Results({ values }) {
  const { library, revision } = useApp();
  const { text, item, upload, by = "class", in: onlyDomain } = values;
  const k = onlyDomain ? HITS_IN_ONE_DOMAIN : HITS_IN_A_ROW;
  const answer = useJson(withQuery("api/search", { text, item, upload, by, in: onlyDomain, k, each_domain: true }), revision);
  const linkWith = (changes) => link("search", { ...values, ...changes });

  /** The switch between the rankings that suit a query of this kind, if there are several. */
  function ranking(kind) {
    const hasClasses = library.classes.length > 1;
    const searched = onlyDomain ? [library.kinds[onlyDomain]] : Object.values(library.kinds);
    const choices = hasClasses ? { class: "Same class", look: "Same look" } : { class: "Same look" };
    if (isShape(kind) && searched.some(isShape)) choices.shape = "Same shape";
    if (Object.keys(choices).length === 1) return null;
    return html`<${Switch} label="Ranking" choices=${choices} chosen=${by} choose=${(by) => go(linkWith({ by }))} />`;
  }

  function rows({ confident, hits }) {
    const byDomain = Map.groupBy(hits, (hit) => hit.domain);
    return html`
      ${!confident &&
      html`<p class="notice" role="status">
        <strong>No confident match.</strong> This is like none of the library's classes. Below is what comes nearest.
      </p>`}
      ${!hits.length && html`<${Empty} title="Nothing to find">Every item here has been set aside.<//>`}
      ${[...byDomain].map(
        ([domain, found]) =>
          html`<${Row} key=${domain} domain=${domain} more=${linkWith({ in: onlyDomain ? null : domain })} moreText=${onlyDomain ? "All domains" : "More"}>
            <${Cards} items=${found} wraps=${onlyDomain} />
          <//>`,
      )}
    `;
  }

  return html`
    <div class="answer">
      <aside>
        ${item !== undefined && html`<${ItemQuery} id=${item} ranking=${ranking} />`}
        ${upload !== undefined && html`<${UploadQuery} id=${upload} ranking=${ranking} />`}
        ${text !== undefined && html`<h1 class="words">“${text}”</h1>${ranking("words")}`}
      </aside>
      <div class="rows"><${Loaded} answer=${answer} waiting="Searching…">${rows}<//></div>
    </div>
  `;
}

function ItemQuery({ id, ranking }) {
  const { library, revision, showItem } = useApp();
  const { data: item } = useJson(`api/items/${encodeURIComponent(id)}`, revision);
  if (!item) return null;
  return html`
    <${Picture} item=${item} large />
    <h1>${item.name}</h1>
    ${ranking(item.kind)}
    <${Facts} item=${item} />
    ${!library.read_only && html`<button onClick=${() => showItem({ item })}>Review its label…</button>`}
  `;
}

function UploadQuery({ id, ranking }) {
  const address = `api/uploads/${encodeURIComponent(id)}`;
  const { data: upload } = useJson(address);
  if (!upload) return null;
  return html`<${Picture} item=${{ ...upload, picture: `${address}/picture` }} large /><h1>${upload.name}</h1>${ranking(upload.kind)}`;
}

function Row({ domain, more, moreText, children }) {
  const { library } = useApp();
  return html`
    <section class="row" aria-label=${domain}>
      <div class="heading">
        <h2>${domain}</h2>
        <span class="muted">${number(library.domains[domain])} ${KIND_NAMES[library.kinds[domain]]}</span>
        <a href=${more}>${moreText}</a>
      </div>
      ${children}
    </section>
  `;
}

const Cards = ({ items, wraps }) =>
  html`<div class=${wraps ? "cards wraps" : "cards"}>${items.map((item) => html`<${Card} key=${item.id} item=${item} href=${link("search", { item: item.id })} />`)}</div>`;
