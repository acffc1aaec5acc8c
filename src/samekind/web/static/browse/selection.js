// The items that are selected in the browse view. They stay selected while they are scrolled out of sight.

import { request, withQuery } from "../api.js";
import { useApp } from "../context.js";
import { number } from "../format.js";
import { useRef, useState } from "../vendor/preact.js";

/** The most items that one step decides. They are one request to fetch, and one to save. */
const MAX_SELECTED = 1000;

/** Gives the `selected` items by id, among those that match `filters`, and the functions that change them. */
export function useSelection(filters) {
  const { showToast } = useApp();
  const [selected, setSelected] = useState(new Map());
  const [isFetching, setFetching] = useState(false);
  const anchor = useRef();
  const lastChange = useRef();

  function replace(items) {
    lastChange.current = undefined;
    setFetching(false);
    setSelected(new Map(items.map((item) => [item.id, item])));
  }
  function add(items) {
    const all = new Map([...selected, ...items.map((item) => [item.id, item])]);
    if (all.size > MAX_SELECTED) refuse();
    else replace([...all.values()]);
  }
  function refuse() {
    showToast({ text: `At most ${number(MAX_SELECTED)} items can be selected at once. Narrow the filters, or select fewer.` });
  }
  function toggle(item, index) {
    anchor.current = index;
    if (selected.has(item.id)) replace([...selected.values()].filter(({ id }) => id !== item.id));
    else add([item]);
  }

  /** Adds the items from the index `from` up to `to`. Those that the `page` lacks are fetched. */
  async function addRange(from, to, page) {
    if (to - from > MAX_SELECTED) return refuse();
    if (from >= page.before && to <= page.before + page.items.length) return add(page.items.slice(from - page.before, to - page.before));
    const change = {};
    lastChange.current = change;
    setFetching(true);
    try {
      const { items } = await (await request(withQuery("api/items", { ...filters, start: from, limit: to - from }))).json();
      if (lastChange.current === change) add(items);
    } catch (error) {
      showToast({ text: error.message, isError: true });
    }
    setFetching(false);
  }
  /** Adds everything between the item that was last toggled and this one. */
  function extendTo(item, index, page) {
    if (!selected.size || anchor.current === undefined) toggle(item, index);
    else addRange(Math.min(anchor.current, index), Math.max(anchor.current, index) + 1, page);
  }

  return { selected, isFetching, toggle, extendTo, addRange, replace };
}
