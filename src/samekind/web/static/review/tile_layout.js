// Fits square tiles into the room that a grid has.

import { useLayoutEffect, useState } from "../vendor/preact.js";

// These lengths are in pixels, and must agree with `.tiles` in review.css.
const GAP = 10;
const SMALLEST = 128;
const SMALLEST_ON_A_PHONE = 88;
const LARGEST = 300;

/**
 * The `columns`, `side` and `count` of the largest tiles at which all the items fit, or else at which most fit.
 * `caption` is the height of the text under a tile.
 */
export function bestLayout({ width, height }, items, caption) {
  const smallest = width < 480 || height < 240 ? SMALLEST_ON_A_PHONE : SMALLEST;
  const largest = Math.max(Math.floor(Math.min(LARGEST, width, height - caption)), smallest);
  let layout;
  for (let side = largest; side >= smallest; side--) {
    const columns = Math.max(Math.floor((width + GAP) / (side + GAP)), 1);
    const fitting = columns * Math.floor((height + GAP) / (side + caption + GAP));
    if (!layout || fitting > layout.fitting) layout = { columns, side, fitting };
    if (fitting >= items) break;
  }
  return { ...layout, count: Math.min(Math.max(layout.fitting, 1), items) };
}

/** The `width` and `height` of an element's content, which follow the element. It is undefined until they are known. */
export function useSize(element) {
  const [size, setSize] = useState();
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => setSize(contentRect));
    observer.observe(element.current);
    return () => observer.disconnect();
  }, []);
  return size;
}
