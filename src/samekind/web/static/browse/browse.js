// The browse view: one grid over all items, with filters, a selection for the review actions, and a large view.

import { useJson, withQuery } from "../api.js";
import { useApp } from "../context.js";
import { counted, number } from "../format.js";
import { Card } from "../parts/card.js";
import { Empty, Failure, Loading } from "../parts/widgets.js";
import { ActionBar, hasControl, useKeys } from "../review/actions.js";
import { ClassPicker } from "../review/class_picker.js";
import { ACTIONS } from "../review/decisions.js";
import { link } from "../route.js";
import { html, useEffect, useRef, useState } from "../vendor/preact.js";
import { FILTERS, FilterBar, sortOf } from "./filters.js";
import { LargeView } from "./large_view.js";
import { readAddress, usePlace } from "./place.js";
import { useSelection } from "./selection.js";
import { useItemsInRange, useWindowedGrid } from "./windowed_grid.js";

const TILE_WIDTH_KEY = "samekind tile width";
const USUAL_TILE_WIDTH = 184;
const USUAL_TILE_WIDTH_ON_A_PHONE = 124;
const HELP = [["Space", "Add the item under the cursor to the selection, or take it out"]];

export function Browse({ values }) {
  const [tileWidth, setTileWidth] = useState(() => {
    const isPhone = Math.min(innerWidth, innerHeight) < 520;
    return Number(localStorage.getItem(TILE_WIDTH_KEY)) || (isPhone ? USUAL_TILE_WIDTH_ON_A_PHONE : USUAL_TILE_WIDTH);
  });
  function resize(width) {
    localStorage.setItem(TILE_WIDTH_KEY, width);
    setTileWidth(width);
  }
  const filters = { ...Object.fromEntries(FILTERS.map((name) => [name, values[name]])), sort: sortOf(values) };
  return html`
    <main class="browse">
      <${FilterBar} values=${values} tileWidth=${tileWidth} setTileWidth=${resize} />
      <${Matches} key=${withQuery(readAddress().list, filters)} filters=${filters} tileWidth=${tileWidth} />
    </main>
  `;
}

/** The grid of the items that match the filters, with the action bar under it. */
function Matches({ filters, tileWidth }) {
  const app = useApp();
  const scroller = useRef();
  const place = usePlace();
  const [total, setTotal] = useState();
  const grid = useWindowedGrid(scroller, { total, tileWidth, jump: place.jump, scrolledTo: place.scrolledTo });
  const answer = useItemsInRange(filters, app.revision, grid.isMeasured ? grid : undefined);
  const { page } = answer;
  if (page && page.total !== total) setTotal(page.total);
  const itemAt = (index) => page?.items[index - page.before];

  const selection = useSelection(filters);
  const [cursor, setCursor] = useState();
  const [picking, setPicking] = useState();
  // An item in sight is decided as it is shown now, which may be newer than when it was selected.
  const fetched = new Map(page?.items.map((item) => [item.id, item]));
  const selected = [...selection.selected.values()].map((item) => fetched.get(item.id) ?? item);

  function targets(action) {
    if (app.library.read_only || selection.isFetching) return [];
    return selected.filter((item) => action === "choose" || ACTIONS[action](item) !== undefined);
  }
  function decide(choices, isNewClass) {
    selection.replace([]); // at once, so that a double press decides nothing twice
    app.decide(choices, isNewClass);
  }
  function act(action) {
    const chosen = targets(action);
    if (!chosen.length) return;
    if (action === "choose") setPicking(chosen);
    else decide(chosen.map((item) => [item, ACTIONS[action](item)]));
  }

  function click(event, item, index) {
    setCursor(index);
    if (app.library.read_only) place.open(item.id);
    else if (event.shiftKey) selection.extendTo(item, index, page);
    else if (hasControl(event) || selected.length || event.target.matches(".tick")) selection.toggle(item, index);
    else place.open(item.id);
  }
  function moveTo(index) {
    setCursor(index);
    grid.reveal(index);
  }
  function step(by) {
    const isInSight = cursor >= grid.from && cursor < grid.to;
    if (total) moveTo(Math.max(Math.min(isInSight ? cursor + by : grid.firstInSight, total - 1), 0));
    scroller.current.focus();
  }
  const selectAll = () => total > 0 && !app.library.read_only && selection.addRange(0, total, page);
  useKeys(act, {
    ArrowLeft: () => step(-1),
    ArrowRight: () => step(1),
    ArrowUp: () => step(-grid.columns),
    ArrowDown: () => step(grid.columns),
    Enter: () => itemAt(cursor) && place.open(itemAt(cursor).id),
    " ": itemAt(cursor) && !app.library.read_only && (() => selection.toggle(itemAt(cursor), cursor)),
    Escape: () => selection.replace([]),
    "Ctrl+a": selectAll,
  });

  const indices = Array.from({ length: Math.min(grid.to, total ?? 0) - grid.from }, (_, offset) => grid.from + offset);
  return html`
    <div
      class="scroller ${selected.length ? "selecting" : ""}"
      ref=${scroller}
      role="listbox"
      aria-label="Items"
      aria-multiselectable="true"
      aria-activedescendant=${itemAt(cursor) && `item-${itemAt(cursor).id}`}
      tabindex="0"
      onScroll=${grid.onScroll}
    >
      ${answer.error && html`<${Failure} ...${answer} />`}
      ${!answer.error && total === undefined && html`<${Loading} />`}
      ${!answer.error && total === 0 && html`<${Empty} title="No item matches"><a href=${link("browse")}>Show everything</a><//>`}
      <div class="all-rows" style=${{ height: `${grid.height}px` }}>
        <div class="rows-in-sight" style=${{ "--columns": grid.columns, top: `${grid.top}px` }}>
          ${indices.map((index) => {
            const item = itemAt(index);
            if (!item) return html`<div key="gap ${index}" class="card"><span class="picture" /><span class="card-caption" /></div>`;
            return html`<${Card}
              key=${item.id}
              id="item-${item.id}"
              item=${item}
              note=${item.defects.join(", ") || (filters.finding === "leak" && item.split)}
              eager
              class="tile ${index === cursor ? "cursor" : ""}"
              role="option"
              aria-selected=${selection.selected.has(item.id)}
              onClick=${(event) => click(event, item, index)}
            >
              ${!app.library.read_only && html`<span class="tick" title="Select" />`}
            <//>`;
          })}
        </div>
      </div>
    </div>
    <${ActionBar}
      act=${act}
      canAct=${(action) => targets(action).length > 0}
      help=${HELP}
      selection=${selected.length
        ? html`<button class="chip" onClick=${() => selection.replace([])} title="Clear the selection">${number(selected.length)} selected ✕</button>`
        : html`<span class="muted" role="status">${total !== undefined && counted(total, "item")}</span>`}
    >
      ${!app.library.read_only && html`<button class="quiet" disabled=${!total} onClick=${selectAll}>Select all</button>`}
    <//>
    ${place.openId && page && html`<${Enlarged} id=${place.openId} page=${page} place=${place} onShown=${moveTo} />`}
    ${picking &&
    html`<${ClassPicker}
      title="File ${picking.length === 1 ? picking[0].name : counted(picking.length, "item")} as"
      choose=${(label, isNew) => decide(picking.map((item) => [item, label]), isNew)}
      close=${() => setPicking()}
    />`}
  `;
}

/** The large view of the item with this id. If the `page` does not have it any more, it is shown by itself. */
function Enlarged({ id, page, place, onShown }) {
  const index = page.items.findIndex((item) => item.id === id);
  const alone = useJson(index < 0 && `api/items/${id}`);
  useEffect(() => void (index >= 0 && onShown(page.before + index)), [id, index < 0]);
  useEffect(() => void (alone.error && place.close()), [alone.error]);
  if (index < 0) return alone.data && html`<${LargeView} items=${[alone.data]} index=${0} close=${place.close} />`;
  return html`<${LargeView} ...${page} index=${index} move=${(to) => place.open(page.items[to].id)} close=${place.close} />`;
}
