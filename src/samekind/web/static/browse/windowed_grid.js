// A grid of any length that holds only the rows in sight and a few around them, so that memory stays level.

import { useJson, withQuery } from "../api.js";
import { useSize } from "../review/tile_layout.js";
import { useLayoutEffect, useRef, useState } from "../vendor/preact.js";

// These lengths are in pixels, and must agree with `.rows-in-sight` in browse.css and `--caption` in base.css.
const GAP = 10;
const CAPTION = 42;
const MAX_HEIGHT = 15_000_000; // Firefox lays out nothing taller than 17.8 million pixels

const SPARE_ROWS = 1;
const FETCH_STEP = 40;
const MAX_FETCHED = 1000; // the server's limit

/**
 * Lays out `total` tiles of about `tileWidth` in the `scroller`, whose scroll events must go to `onScroll`.
 * The items from `from` up to `to` are to be drawn in `columns`, starting `top` pixels down a block of `height`.
 * The grid goes to `jump.at` whenever `jump` changes, and tells `scrolledTo` the index of the first item in sight.
 */
export function useWindowedGrid(scroller, { total, tileWidth, jump, scrolledTo }) {
  const size = useSize(scroller);
  const { width, height: room } = size ?? { width: tileWidth, height: 0 };
  const columns = Math.max(Math.round((width + GAP) / (tileWidth + GAP)), 1);
  const rowHeight = (width + GAP) / columns + CAPTION;
  const fullHeight = Math.ceil((total ?? 0) / columns) * rowHeight;
  const height = Math.min(fullHeight, MAX_HEIGHT);
  // In a list that is too tall to lay out, each pixel of the scroll bar stands for several.
  const scale = fullHeight > height ? (fullHeight - room) / (height - room) : 1;

  // The first item in sight is kept while the tiles change their size.
  const anchor = useRef(jump.at);
  const [scrollTop, setScrollTop] = useState();
  const offset = scrollTop === undefined ? Math.floor(jump.at / columns) * rowHeight : scrollTop * scale;

  function onScroll() {
    const { scrollTop } = scroller.current;
    const row = Math.round((scrollTop * scale) / rowHeight);
    if (row !== Math.floor(anchor.current / columns)) anchor.current = row * columns;
    setScrollTop(scrollTop);
    scrolledTo(anchor.current);
  }
  function scrollToOffset(wanted) {
    scroller.current.scrollTop = wanted / scale;
    onScroll();
  }
  /** Scrolls as little as it takes to have the item with this index in sight. */
  function reveal(index) {
    const rowTop = Math.floor(index / columns) * rowHeight;
    if (rowTop < offset) scrollToOffset(rowTop);
    else if (rowTop + rowHeight > offset + room) scrollToOffset(Math.min(rowTop, rowTop + rowHeight - room));
  }

  const isLaidOut = size !== undefined && total !== undefined;
  useLayoutEffect(() => void (anchor.current = jump.at), [jump]);
  useLayoutEffect(() => {
    if (isLaidOut) scrollToOffset(Math.floor(anchor.current / columns) * rowHeight);
  }, [jump, isLaidOut, columns, rowHeight]);

  const firstRow = Math.max(Math.floor(offset / rowHeight) - SPARE_ROWS, 0);
  const endRow = Math.ceil((offset + room) / rowHeight) + SPARE_ROWS;
  const top = firstRow * rowHeight - offset + offset / scale;
  const range = { from: firstRow * columns, to: endRow * columns, firstInSight: anchor.current };
  return { isMeasured: size !== undefined, columns, height, top, ...range, onScroll, reveal };
}

/**
 * Fetches the items that match `filters`, from `from` up to `to` and some way beyond. Without a range it waits.
 * It sends one request at a time, and gives the last `page` that has come, or the `error`.
 */
export function useItemsInRange(filters, revision, range) {
  const start = range && Math.max(Math.floor(range.from / FETCH_STEP) - 1, 0) * FETCH_STEP;
  const limit = range && Math.min((Math.ceil(range.to / FETCH_STEP) + 1) * FETCH_STEP - start, MAX_FETCHED);
  const wanted = range && withQuery("api/items", { ...filters, start, limit });
  const [asked, setAsked] = useState();
  const answer = useJson(asked, revision);
  const page = useRef();
  page.current = answer.data ?? page.current;
  useLayoutEffect(() => {
    if (!asked || answer.data || answer.error) setAsked(wanted);
  });
  return { ...answer, page: page.current };
}
