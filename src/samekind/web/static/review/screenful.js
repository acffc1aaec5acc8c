// A screenful is as many items as fit in the window. "All" means these and no others, so nothing is decided unseen.

import { useJson, withQuery } from "../api.js";
import { useApp } from "../context.js";
import { Picture } from "../parts/picture.js";
import { Dialog, Empty, Failure, Loading } from "../parts/widgets.js";
import { go, link, redirect } from "../route.js";
import { html, useEffect, useLayoutEffect, useMemo, useRef, useState } from "../vendor/preact.js";
import { classOf, counted, number, percent } from "../format.js";
import { ActionBar, useKeys } from "./actions.js";
import { ClassPicker } from "./class_picker.js";
import { ACTIONS, WITHDRAWN } from "./decisions.js";
import { ClassExamples } from "./class_examples.js";
import { bestLayout } from "./tile_layout.js";
import { SpotCheckHeading } from "./spot_check.js";

const MAX_SHOWN = 60;
const MAX_SHOWN_IN_SPOT_CHECK = 12; // the tiles are few and large, since each needs its own decision
const MIN_VIEWING_MS = 400;

export function Screenful({ values, ...rest }) {
  const { library, reload } = useApp();
  const { status, label, suggested, domain, first } = values;
  // A refit must not replace the items while they are shown. It changes their order, so the next screenful starts over.
  const fit = useMemo(() => library.fit_version, [link("review", values), reload.count]);
  const range = { first: values.fit === fit ? first : null, limit: MAX_SHOWN + 1 };
  const address = withQuery("api/items", { status, label, suggested, domain, ...range });
  const revision = `${fit} ${reload.count}`;
  const answer = useJson(address, revision);
  if (answer.error) return html`<${Failure} ...${answer} />`;
  if (!answer.data || answer.isStale) return html`<${Loading} />`;
  return html`<${Tiles} key="${address} ${revision}" page=${answer.data} values=${{ ...values, fit }} ...${rest} />`;
}

/** The tiles of one fetched page. `marks` holds the decisions on them by id, from the moment that they are made. */
function Tiles({ page, values, title, previousGroup, nextGroup }) {
  const app = useApp();
  const grid = useRef();
  const isSpotCheck = values.status === "spot_check";
  const { columns, side, count } = useLayout(grid, Math.min(page.items.length, isSpotCheck ? MAX_SHOWN_IN_SPOT_CHECK : MAX_SHOWN));
  const items = page.items.slice(0, count);
  const showsDecided = ["reviewed", "set_aside"].includes(values.status);
  const [marks, setMarks] = useState(() => {
    const decided = page.items.filter((item) => item.reviewed && !showsDecided);
    return Object.fromEntries(decided.map(({ id, label }) => [id, { label, isSaved: true, isOld: true }]));
  });
  const [loaded, setLoaded] = useState({});
  const [hasBeenViewed, setHasBeenViewed] = useState(false);
  const [wantedCursor, setCursor] = useState(Math.max(page.items.findIndex(({ id }) => id === app.reload.first), 0));
  const [picking, setPicking] = useState();
  const cursor = Math.min(wantedCursor, items.length - 1);
  const undecided = items.filter(({ id }) => !marks[id]);
  const next = count > 0 && page.items[count];
  const nextLink = next ? link("review", { ...values, first: next.id }) : nextGroup;
  const isSettled = count > 0 && items.every(({ id }) => id in loaded);

  useEffect(() => {
    for (const item of page.items.slice(count, 2 * count)) new Image().src = item.picture;
  }, [count]);
  useEffect(() => {
    // A second press of a key that was meant for the last screenful must not decide this one.
    const timer = isSettled && setTimeout(() => setHasBeenViewed(true), MIN_VIEWING_MS);
    return () => clearTimeout(timer);
  }, [isSettled]);
  useEffect(() => {
    const isDone = items.every(({ id }) => marks[id]?.isSaved) && items.some(({ id }) => !marks[id].isOld);
    if (isDone && nextLink) redirect(nextLink);
  }, [marks]);

  /** The item as the decisions on this screenful have left it. */
  function current({ id }) {
    const item = page.items.find((one) => one.id === id);
    const mark = marks[id];
    if (!mark) return item;
    if (mark.label === WITHDRAWN) return { ...item, reviewed: false, set_aside: false, label: item.source_label };
    const { label } = mark;
    return { ...item, label, suggested_label: label, reviewed: true, set_aside: label === null, p_wrong: 0 };
  }

  /** Marks the tiles and moves the cursor on at once. If saving then fails, the marks are taken back. */
  async function decide(choices, isNewClass) {
    if (!choices.length) return;
    const marked = (mark) => Object.fromEntries(choices.map(([{ id }, label]) => [id, mark(id, label)]));
    setMarks((before) => ({ ...before, ...marked((_, label) => ({ label })) }));
    const decided = new Set(choices.map(([{ id }]) => id));
    const nextUndecided = [...items.slice(cursor), ...items].find(({ id }) => !marks[id] && !decided.has(id));
    if (nextUndecided) setCursor(items.indexOf(nextUndecided));
    const isSaved = await app.decide(choices.map(([item, label]) => [current(item), label]), isNewClass);
    const saved = (id) => (marks[id]?.isSaved ? marks[id] : undefined);
    setMarks((before) => ({ ...before, ...marked((id, label) => (isSaved ? { label, isSaved } : saved(id))) }));
  }

  const labelBy = (action, item) => ACTIONS[action](action === "withdraw" ? current(item) : item);

  /** The items that an action would decide. A file that cannot be shown is decided only by itself. */
  function targets(action, isForAll) {
    const underCursor = items.slice(cursor, cursor + 1);
    const chosen = isForAll ? undecided.filter(({ id }) => loaded[id] !== false) : underCursor;
    if (app.library.read_only) return [];
    // Choosing a class takes longer than a glance.
    const isSeen = isForAll ? isSettled && (hasBeenViewed || action === "choose") : chosen.every(({ id }) => id in loaded);
    return isSeen ? chosen.filter((item) => action === "choose" || labelBy(action, item) !== undefined) : [];
  }
  function act(action, isForAll) {
    const chosen = targets(action, isForAll);
    if (action !== "choose") decide(chosen.map((item) => [item, labelBy(action, item)]));
    // A dialog opens even with nothing to decide, or the name that is being typed would be taken for keys.
    else if (!app.library.read_only && (chosen.length || !isSettled)) setPicking(chosen);
  }
  const enlarge = (item) => item && app.showItem({ item: current(item), decide });
  const move = (step) => items[cursor + step] && setCursor(cursor + step);
  const skip = nextLink && (() => go(nextLink));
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
      ${page.total > 0 && html`<a href=${link("review", { ...values, first: null, fit: null })}>Start again from the first</a>`}
      <a href=${link("review")}>Go to the doubtful labels</a>
    <//>`;
  }
  return html`
    <section class="screenful">
      ${isSpotCheck
        ? html`<${SpotCheckHeading} title=${title} />`
        : html`<div class="heading">
            <h1 class="name">${title}</h1>
            <span class="muted">
              ${items.length === page.total
                ? counted(page.total, "item")
                : `${number(page.before + 1)}–${number(page.before + items.length)} of ${number(page.total)}`}
            </span>
          </div>`}
      <${ClassExamples} item=${items[cursor] ?? page.items[0]} />
      <div class="tiles" role="listbox" aria-label="Items" ref=${grid} style=${{ "--columns": columns, "--side": `${side}px` }}>
        ${items.map(
          (item, index) => html`
            <div
              key=${item.id}
              class="tile ${marks[item.id] ? "marked" : ""}"
              role="option"
              title=${item.path}
              aria-selected=${index === cursor}
              tabindex=${index === cursor ? 0 : -1}
              onClick=${() => (index === cursor ? enlarge(item) : setCursor(index))}
            >
              <${Picture} item=${item} eager onSettled=${(isLoaded) => setLoaded((before) => ({ ...before, [item.id]: isLoaded }))} />
              <${Caption} item=${item} mark=${marks[item.id]} values=${values} />
            </div>
          `,
        )}
      </div>
      <${ActionBar} act=${act} targets=${targets} undecidedCount=${undecided.length} skip=${skip} showsDecided=${showsDecided} />
      ${picking?.length === 0 &&
      html`<${Dialog} title="The pictures had not loaded yet" close=${() => setPicking()}>
        <p tabindex="-1" autofocus>Nothing is decided unseen. Close this, look at them, and choose again.</p>
      <//>`}
      ${picking?.length > 0 &&
      html`<${ClassPicker}
        title="File ${picking.length === 1 ? picking[0].name : counted(picking.length, "item")} as"
        choose=${(label, isNew) => decide(picking.map((item) => [item, label]), isNew)}
        close=${() => setPicking()}
      />`}
    </section>
  `;
}

/** A tile's caption: the decision on it, or else those of its labels that the heading does not give. */
function Caption({ item, mark, values }) {
  if (mark && !mark.isSaved) return html`<span class="caption muted">Saving…</span>`;
  if (mark?.label === WITHDRAWN) return html`<span class="caption muted">Undecided again</span>`;
  if (mark) return html`<span class="caption saved"><span class="name">✓ ${mark.label ?? "set aside"}</span></span>`;
  if (item.reviewed) {
    const was = item.source_label !== item.label && html` <s class="muted">${item.source_label}</s>`;
    return html`<span class="caption"><span class="name">${classOf(item)}${was}</span></span>`;
  }
  const differs = item.suggested_label !== item.label;
  const given = values.label === undefined && (item.label !== null || !differs) && classOf(item);
  const suggested = values.suggested === undefined && differs && `→ ${item.suggested_label}`;
  const showsDoubt = item.p_wrong >= 0.005 && values.status !== "spot_check"; // it would sway the person who checks it
  return html`
    <span class="caption">
      <span class="name">${[given, suggested].filter(Boolean).join(" ") || item.domain}</span>
      ${showsDoubt && html`<span class="score" title="The chance that its label is wrong">${percent(item.p_wrong)}</span>`}
    </span>
  `;
}

/** The best layout for this many items in the grid, which follows the grid's size. */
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
