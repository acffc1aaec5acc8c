// A screenful is as many items as fit in the window. "All" means these and no others, so nothing is decided unseen.

import { request, useJson, withQuery } from "../api.js";
import { LargeView } from "../browse/large_view.js";
import { useApp } from "../context.js";
import { counted, number, percent } from "../format.js";
import { CardCaption } from "../parts/card.js";
import { Picture } from "../parts/picture.js";
import { Dialog, Empty, Failure, Loading } from "../parts/widgets.js";
import { go, link, useRedirect } from "../route.js";
import { html, useEffect, useLayoutEffect, useMemo, useRef, useState } from "../vendor/preact.js";
import { ActionBar, hasControl, useKeys } from "./actions.js";
import { ClassPicker } from "./class_picker.js";
import { ACTIONS, WITHDRAWN } from "./decisions.js";
import { ClassExamples, Copies } from "./evidence.js";
import { SpotCheckHeading } from "./spot_check.js";
import { bestLayout, useSize } from "./tile_layout.js";
import { useViewed } from "./viewing.js";

const MAX_SHOWN = 60;
const MAX_SHOWN_IN_SPOT_CHECK = 12; // the tiles are few and large, since each needs its own decision
const CAPTION_PX = 42;
const ONE_LINE_CAPTION_PX = 24;
const HELP = [
  ["Shift", "with any of those: all undecided items on the screen"],
  ["N", "Next screenful, leaving the rest undecided"],
  ["[ ]", "Previous and next group"],
];

/** Fetches the screenful that `values` names. Until the next one has come, the last one stays, and takes no decisions. */
export function Screenful({ values, title, ...neighbours }) {
  const { library, reload } = useApp();
  const { status, label, suggested, domain, first } = values;
  const [refreshes, setRefreshes] = useState(0);
  // A refit must not replace the items while they are shown. It changes their order, so the next screenful starts over.
  const fit = useMemo(() => library.fit_version, [link("review", values), reload.count, refreshes]);
  const range = { first: values.fit === fit ? first : null, limit: MAX_SHOWN + 1 };
  const address = withQuery("api/items", { status, label, suggested, domain, ...range });
  const answer = useJson(address, `${fit} ${reload.count} ${refreshes}`);
  const shown = useRef();
  const isStale = !answer.data || answer.isStale;
  if (!isStale) shown.current = { page: answer.data, address, values: { ...values, fit }, title };

  if (answer.error) return html`<${Failure} ...${answer} />`;
  if (!shown.current) return html`<${Loading} />`;
  const refresh = () => setRefreshes((before) => before + 1);
  const Content = shown.current.page.items.length ? Tiles : NothingLeft;
  return html`<${Content} ...${shown.current} ...${neighbours} isStale=${isStale} refresh=${refresh} />`;
}

function NothingLeft({ page, values, title, refresh }) {
  const { returns, undo, canUndo } = useApp();
  const returnsAtFirst = useRef(returns).current;
  useEffect(() => void (returns > returnsAtFirst && refresh()), [returns]);
  return html`<${Empty} title=${page.total ? "That was the last of them" : "Nothing is left here"}>
    <p>${title}</p>
    ${page.total > 0 && html`<a href=${link("review", { ...values, first: null, fit: null })}>Start again from the first</a>`}
    <a href=${link("review")}>Go to the doubtful labels</a>
    ${canUndo && html`<button onClick=${undo}>Undo the last step</button>`}
  <//>`;
}

/**
 * The tiles of one fetched page. `marks` holds the decisions on them by id, from the moment that they are made.
 * The component stays from page to page, since a click on a button that is replaced meanwhile would be lost.
 */
function Tiles({ page, address, isStale, refresh, values, title, previousGroup, nextGroup }) {
  const app = useApp();
  const redirect = useRedirect();
  const grid = useRef();
  const isSpotCheck = values.status === "spot_check";
  const showsDecided = ["reviewed", "set_aside"].includes(values.status);
  const size = useSize(grid);
  const most = Math.min(page.items.length, isSpotCheck ? MAX_SHOWN_IN_SPOT_CHECK : MAX_SHOWN);
  // Where the heading gives both classes, the captions need not repeat them.
  const isOnePair = values.suggested !== undefined && (values.label !== undefined || values.status === "unlabelled");
  const caption = isOnePair ? ONE_LINE_CAPTION_PX : CAPTION_PX;
  const { columns, side, count } = size ? bestLayout(size, most, caption) : { columns: 1, side: 0, count: 0 };
  const items = page.items.slice(0, count);

  const [marks, setMarks] = useStateOf(page, () => {
    const decided = page.items.filter((item) => item.reviewed && !showsDecided);
    return Object.fromEntries(decided.map(({ id, label }) => [id, { label, isSaved: true, isOld: true }]));
  });
  const [wantedCursor, setCursor] = useStateOf(page, () => Math.max(page.items.findIndex(({ id }) => id === app.reload.first), 0));
  const [selectedIds, setSelectedIds] = useStateOf(page);
  const [isEnlarged, setEnlarged] = useStateOf(page);
  const [loaded, setLoaded] = useStateOf(page, () => ({}));
  const pageNumber = useChangeCount(page);
  const [picking, setPicking] = useState();

  const cursor = Math.max(Math.min(wantedCursor, items.length - 1), 0);
  const selection = selectedIds ? items.filter(({ id }) => selectedIds.has(id)) : items.slice(cursor, cursor + 1);
  const undecided = items.filter(({ id }) => !marks[id]);
  const next = count > 0 && page.items[count];
  const nextLink = next ? link("review", { ...values, first: next.id }) : nextGroup;
  const isSettled = count > 0 && items.every(({ id }) => id in loaded);
  const areAllViewed = useViewed(isSettled && page);
  // A press that was meant for the screenful just finished must not decide the first item of this one.
  const finishedPage = useRef(pageNumber - 1);
  const isTooNew = !useViewed(page) && finishedPage.current === pageNumber - 1;

  useEffect(() => {
    for (const item of page.items.slice(count, 2 * count)) new Image().src = item.picture;
  }, [page, count]);
  useEffect(() => {
    const isDone = items.every(({ id }) => marks[id]?.isSaved) && items.some(({ id }) => !marks[id].isOld);
    if (!isDone || !nextLink || isStale) return;
    finishedPage.current = pageNumber;
    redirect(nextLink);
  }, [marks]);

  /** The item as the decisions on this screenful have left it. */
  function current(item) {
    const mark = marks[item.id];
    if (!mark) return item;
    if (mark.label === WITHDRAWN) return { ...item, reviewed: false, set_aside: false, label: item.source_label };
    const { label } = mark;
    return { ...item, label, suggested_label: label, reviewed: true, set_aside: label === null, flagged: false, p_wrong: 0 };
  }

  // On a return to the tab, the tiles are fetched again. They are replaced only if someone else has changed them.
  const checkedReturns = useRef(app.returns);
  const isBusy = isStale || isEnlarged || Object.values(marks).some((mark) => mark && !mark.isSaved);
  useEffect(() => {
    if (picking) checkedReturns.current = app.returns; // the tiles stay under a class that is being typed
    if (isBusy || checkedReturns.current === app.returns) return;
    let isCurrent = true;
    request(address)
      .then((response) => response.json())
      .then((fresh) => {
        if (!isCurrent) return;
        checkedReturns.current = app.returns;
        if (fresh.total > page.total || differs(fresh.items, items.map(current), undecided)) refresh();
      })
      .catch(() => {}); // the tiles stay, and the next decision reports the failure
    return () => (isCurrent = false);
  }, [app.returns, isBusy, picking]);

  /** Marks the tiles and moves the cursor on at once. If saving then fails, the marks are taken back. */
  async function decide(choices, isNewClass) {
    if (!choices.length) return;
    const marked = (mark) => Object.fromEntries(choices.map(([{ id }, label]) => [id, mark(id, label)]));
    setMarks((before) => ({ ...before, ...marked((_, label) => ({ label })) }));
    setSelectedIds();
    const decided = new Set(choices.map(([{ id }]) => id));
    const nextUndecided = [...items.slice(cursor), ...items].find(({ id }) => !marks[id] && !decided.has(id));
    if (nextUndecided) setCursor(items.indexOf(nextUndecided));
    const isSaved = await app.decide(choices.map(([item, label]) => [current(item), label]), isNewClass);
    const saved = (id) => (marks[id]?.isSaved ? marks[id] : undefined);
    setMarks((before) => ({ ...before, ...marked((id, label) => (isSaved ? { label, isSaved } : saved(id))) }));
  }

  const labelBy = (action, item) => ACTIONS[action](action === "withdraw" ? current(item) : item);
  const changes = (action, item) => ![undefined, marks[item.id]?.label].includes(labelBy(action, item));

  /** The items that an action would decide. "All" leaves out the files that cannot be shown. */
  function targets(action, isForAll) {
    const chosen = isForAll ? undecided.filter(({ id }) => loaded[id] !== false) : selection;
    if (app.library.read_only || isStale) return [];
    const isLoaded = isForAll ? isSettled : chosen.every(({ id }) => id in loaded);
    if (action === "choose") return isLoaded ? chosen : []; // choosing a class takes longer than a glance
    const isSeen = isForAll ? areAllViewed : isLoaded && !isTooNew;
    return isSeen ? chosen.filter((item) => changes(action, item)) : [];
  }
  function act(action, isForAll) {
    const chosen = targets(action, isForAll);
    if (action !== "choose") decide(chosen.map((item) => [item, labelBy(action, item)]));
    // A dialog opens even with nothing to decide, or the name that is being typed would be taken for keys.
    else if (!app.library.read_only && (chosen.length || !isSettled || isStale)) setPicking(chosen);
  }

  const select = (chosen) => setSelectedIds(new Set(chosen.map(({ id }) => id)));
  const selectable = areAllViewed ? targets("choose", true) : [];
  const selectAll = () => selectable.length && select(selectable);
  function moveTo(index) {
    if (!items[index]) return;
    setCursor(index);
    setSelectedIds();
  }
  function click(event, item, index) {
    if (event.shiftKey) select(items.slice(Math.min(cursor, index), Math.max(cursor, index) + 1));
    else if (hasControl(event)) {
      select(selection.includes(item) ? selection.filter((one) => one !== item) : [...selection, item]);
      setCursor(index);
    } else if (index === cursor && !selectedIds) setEnlarged(true);
    else moveTo(index);
  }
  const skip = nextLink && (() => go(nextLink));
  useKeys(act, {
    ArrowLeft: () => moveTo(cursor - 1),
    ArrowRight: () => moveTo(cursor + 1),
    ArrowUp: () => moveTo(cursor - columns),
    ArrowDown: () => moveTo(cursor + columns),
    Enter: () => setEnlarged(count > 0),
    Escape: () => setSelectedIds(),
    "Ctrl+a": selectAll,
    n: skip,
    "]": nextGroup && (() => go(nextGroup)),
    "[": previousGroup && (() => go(previousGroup)),
  });
  useLayoutEffect(() => {
    if (!document.querySelector("dialog")) grid.current.children[cursor]?.focus({ preventScroll: true });
  }, [page, count, cursor, picking, isEnlarged]);

  const compared = page.items[cursor];
  // Without its key, Preact would reuse the measured grid for another queue's evidence or heading.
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
      ${values.status === "leak"
        ? html`<div class="evidence"><${Copies} item=${compared} otherwise="None is left, or this one file is listed in several splits." /></div>`
        : html`<${ClassExamples} item=${compared} />`}
      <div
        key="tiles"
        class="tiles ${isOnePair ? "of-one-pair" : ""}"
        role="listbox"
        aria-label="Items"
        aria-multiselectable="true"
        ref=${grid}
        style=${{ "--columns": columns, "--side": `${side}px`, "--caption": `${caption}px` }}
      >
        ${items.map(
          (item, index) => html`
            <div
              key="${pageNumber} ${item.id}"
              class="card tile ${marks[item.id] ? "marked" : ""}"
              role="option"
              title=${item.path}
              aria-selected=${selection.includes(item)}
              tabindex=${index === cursor ? 0 : -1}
              onClick=${(event) => click(event, item, index)}
            >
              <${Picture} item=${item} eager onSettled=${(isLoaded) => setLoaded((before) => ({ ...before, [item.id]: isLoaded }))} />
              <${CardCaption} item=${current(item)} note=${!marks[item.id] && noteOn(item, values.status)} />
              ${marks[item.id] && html`<${Mark} ...${marks[item.id]} />`}
            </div>
          `,
        )}
      </div>
      <${ActionBar}
        act=${act}
        canAct=${(action) => targets(action).length > 0}
        help=${HELP}
        selection=${!app.library.read_only &&
        (selectedIds
          ? html`<button class="chip" onClick=${() => setSelectedIds()} title="Clear the selection">${number(selection.length)} selected ✕</button>`
          : html`<button class="quiet" disabled=${!selectable.length} onClick=${selectAll}>Select all</button>`)}
      >
        <button class="quiet" disabled=${!skip} onClick=${skip}>Next</button>
        ${["flagged", "unlabelled"].includes(values.status) &&
        !app.library.read_only &&
        html`<button class="primary" disabled=${!targets("accept", true).length} onClick=${() => act("accept", true)}>
          Accept all<kbd aria-hidden="true">⇧A</kbd>
        </button>`}
      <//>
      ${isEnlarged &&
      count > 0 &&
      html`<${LargeView} items=${items.map(current)} index=${cursor} move=${moveTo} decide=${decide} close=${() => setEnlarged(false)} />`}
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

/** The badge on a tile that says what was decided. */
function Mark({ label, isSaved }) {
  if (!isSaved) return html`<span class="mark name">Saving…</span>`;
  if (label === WITHDRAWN) return html`<span class="mark name">Undecided again</span>`;
  return html`<span class="mark name saved">✓ ${label ?? "set aside"}</span>`;
}

/** What a tile's caption adds to the class and the file's name: the reason why the item is in this queue. */
function noteOn(item, status) {
  if (status === "leak") return item.split;
  if (status === "defect") return item.defects.join(", ");
  if (item.reviewed) return item.source_label !== item.label && item.source_label && `was ${item.source_label}`;
  // In a spot check, the chance of a wrong label would sway the person who checks it.
  return status !== "spot_check" && item.p_wrong >= 0.005 && percent(item.p_wrong);
}

/** Whether a `fresh` list has one of the `shown` items in another state, or lacks one of those that are `undecided`. */
function differs(fresh, shown, undecided) {
  const stateOf = ({ digest, label, reviewed }) => JSON.stringify([digest, label, reviewed]);
  const states = new Map(fresh.map((item) => [item.id, stateOf(item)]));
  const hasChanged = (item) => states.has(item.id) && states.get(item.id) !== stateOf(item);
  return shown.some(hasChanged) || undecided.some(({ id }) => !states.has(id));
}

/** Like `useState`, but the state starts anew whenever `owner` changes, and a late change to the old state is lost. */
function useStateOf(owner, initial) {
  const state = useMemo(() => ({ value: initial?.() }), [owner]);
  const [, render] = useState();
  function set(change) {
    state.value = typeof change === "function" ? change(state.value) : change;
    render({});
  }
  return [state.value, set];
}

/** The number of different values that this has been called with in turn. */
function useChangeCount(value) {
  const count = useRef(0);
  return useMemo(() => ++count.current, [value]);
}
