// As many items as fit in the window. "All" means these and no others, so nothing is decided unseen.

import { useJson, withQuery } from "../api.js";
import { useApp } from "../context.js";
import { Picture } from "../parts/picture.js";
import { Empty, Failure, Loading } from "../parts/states.js";
import { go, link, redirect } from "../route.js";
import { html, useEffect, useLayoutEffect, useRef, useState } from "../vendor/preact.js";
import { classOf, counted, number, percent } from "../words.js";
import { ActionBar, useKeys } from "./actions.js";
import { ClassPicker } from "./class_picker.js";
import { ACTIONS } from "./decisions.js";
import { Evidence } from "./evidence.js";
import { bestLayout } from "./layout.js";

const MOST_SHOWN = 60;

export function Screenful({ values, ...rest }) {
  const { library, undone } = useApp();
  const { status, label, suggested, domain, after, fit } = values;
  // A refit ranks the items anew, so a place in the old order means nothing.
  const from = fit === library.fit_version ? after : null;
  const address = withQuery("api/items", { status, label, suggested, domain, after: from, limit: MOST_SHOWN });
  const revision = `${library.fit_version} ${undone.count}`;
  const answer = useJson(address, revision);
  if (answer.error) return html`<${Failure} ...${answer} />`;
  if (!answer.data || answer.isStale) return html`<${Loading} />`;
  return html`<${Sheet} key="${address} ${revision}" page=${answer.data} values=${values} ...${rest} />`;
}

function Sheet({ page, values, title, previousGroup, nextGroup }) {
  const app = useApp();
  const grid = useRef();
  const { columns, side, count } = useLayout(grid, page.items.length);
  const items = page.items.slice(0, count);
  const [marks, setMarks] = useState({});
  const [settled, setSettled] = useState({});
  const [wanted, setCursor] = useState(Math.max(page.items.findIndex(({ id }) => id === app.undone.first), 0));
  const [picking, setPicking] = useState();
  const cursor = Math.min(wanted, items.length - 1);
  const open = items.filter(({ id }) => !marks[id]);
  const hasMore = page.before + items.length < page.total;
  const following = link("review", { ...values, after: items.at(-1)?.id, fit: app.library.fit_version });
  const onward = hasMore ? following : nextGroup;

  useEffect(() => {
    for (const item of page.items.slice(count, 2 * count)) new Image().src = item.picture;
  }, [count]);
  useEffect(() => {
    if (items.length && items.every(({ id }) => marks[id]?.isSaved)) redirect(onward ?? following);
  }, [marks]);

  async function decide(choices, isNewClass) {
    if (!choices.length) return;
    const marked = (mark) => Object.fromEntries(choices.map(([{ id }, label]) => [id, mark(id, label)]));
    setMarks((before) => ({ ...before, ...marked((_, label) => ({ label })) }));
    const decided = new Set(choices.map(([{ id }]) => id));
    const next = [...items.slice(cursor), ...items].find(({ id }) => !marks[id] && !decided.has(id));
    if (next) setCursor(items.indexOf(next));
    const isSaved = await app.decide(choices, isNewClass);
    const saved = (id) => (marks[id]?.isSaved ? marks[id] : undefined);
    setMarks((before) => ({ ...before, ...marked((id, label) => (isSaved ? { label, isSaved } : saved(id))) }));
  }

  /** The items that an action would decide: none while one of their pictures is still to come. */
  function targets(action, isForAll) {
    const chosen = (isForAll ? open : items.slice(cursor, cursor + 1)).filter(
      (item) => action === "choose" || ACTIONS[action](item) !== undefined,
    );
    return !app.library.read_only && chosen.every(({ id }) => settled[id]) ? chosen : [];
  }
  function act(action, isForAll) {
    const chosen = targets(action, isForAll);
    if (action !== "choose") decide(chosen.map((item) => [item, ACTIONS[action](item)]));
    else if (chosen.length) setPicking(chosen);
  }
  const enlarge = (item) => item && app.inspect({ item, decide });
  const move = (step) => items[cursor + step] && setCursor(cursor + step);
  const skip = onward && (() => go(onward));
  useKeys(act, {
    ArrowLeft: () => move(-1),
    ArrowRight: () => move(1),
    ArrowUp: () => move(-columns),
    ArrowDown: () => move(columns),
    Enter: () => enlarge(items[cursor]),
    n: skip,
    "]": nextGroup && (() => go(nextGroup)),
    "[": previousGroup && (() => go(previousGroup)),
  });
  useLayoutEffect(() => {
    if (!document.querySelector("dialog")) grid.current?.children[cursor]?.focus({ preventScroll: true });
  }, [cursor, picking]);

  if (!page.items.length) {
    return html`<${Empty} title=${page.total ? "That was the last of them" : "Nothing is left here"}>
      <p>${title}</p>
      ${page.total > 0 && html`<a href=${link("review", { ...values, after: null, fit: null })}>Start again from the first</a>`}
      <a href=${link("review")}>Go to the doubtful labels</a>
    <//>`;
  }
  return html`
    <section class="screenful">
      <div class="heading">
        <h1 class="name">${title}</h1>
        <span class="muted">
          ${items.length === page.total
            ? counted(page.total, "item")
            : `${number(page.before + 1)}–${number(page.before + items.length)} of ${number(page.total)}`}
        </span>
      </div>
      <${Evidence} item=${items[cursor] ?? page.items[0]} />
      <div class="tiles" role="listbox" aria-label="Items" ref=${grid} style=${{ "--columns": columns, "--side": `${side}px` }}>
        ${items.map(
          (item, place) => html`
            <div
              key=${item.id}
              class="tile ${marks[item.id] ? "marked" : ""}"
              role="option"
              title=${item.path}
              aria-selected=${place === cursor}
              tabindex=${place === cursor ? 0 : -1}
              onClick=${() => (place === cursor ? enlarge(item) : setCursor(place))}
            >
              <${Picture} item=${item} eager onSettled=${() => setSettled((before) => ({ ...before, [item.id]: true }))} />
              <${Caption} item=${item} mark=${marks[item.id]} values=${values} />
            </div>
          `,
        )}
      </div>
      <${ActionBar} act=${act} targets=${targets} open=${open.length} skip=${skip} />
      ${picking &&
      html`<${ClassPicker}
        title="File ${picking.length === 1 ? picking[0].name : counted(picking.length, "item")} as"
        choose=${(label, isNew) => decide(picking.map((item) => [item, label]), isNew)}
        close=${() => setPicking()}
      />`}
    </section>
  `;
}

/** It says what the heading does not. */
function Caption({ item, mark, values }) {
  if (mark && !mark.isSaved) return html`<span class="caption muted">Saving…</span>`;
  if (mark) return html`<span class="caption saved"><span class="name">✓ ${mark.label ?? "set aside"}</span></span>`;
  const differs = item.suggested_label !== item.label;
  const given = values.label === undefined && (item.label !== null || !differs) && classOf(item);
  const suggested = values.suggested === undefined && differs && `→ ${item.suggested_label}`;
  return html`
    <span class="caption">
      <span class="name">${[given, suggested].filter(Boolean).join(" ") || item.domain}</span>
      ${item.p_wrong >= 0.005 && html`<span class="score" title="The chance that its label is wrong">${percent(item.p_wrong)}</span>`}
    </span>
  `;
}

function useLayout(grid, items) {
  const [layout, setLayout] = useState({ columns: 1, side: 0, count: 0 });
  useLayoutEffect(() => {
    if (!grid.current) return;
    const observer = new ResizeObserver(([{ contentRect }]) => setLayout(bestLayout(contentRect, items)));
    observer.observe(grid.current);
    return () => observer.disconnect();
  }, []);
  return layout;
}
