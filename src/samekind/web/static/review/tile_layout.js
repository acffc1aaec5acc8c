// These lengths are in pixels, and must agree with `.tiles` in review.css.
const GAP = 10;
const CAPTION = 24;
const SMALLEST = 104;
const SMALLEST_ON_A_PHONE = 84;
const LARGEST = 260;

/** The `columns`, `side` and `count` of the largest tiles at which all the items fit, or else at which most fit. */
export function bestLayout({ width, height }, items) {
  let layout;
  for (let side = LARGEST; side >= (width < 480 ? SMALLEST_ON_A_PHONE : SMALLEST); side -= 2) {
    const columns = Math.max(Math.floor((width + GAP) / (side + GAP)), 1);
    const fitting = columns * Math.floor((height + GAP) / (side + CAPTION + GAP));
    if (!layout || fitting > layout.fitting) layout = { columns, side, fitting };
    if (fitting >= items) break;
  }
  return { ...layout, count: Math.min(Math.max(layout.fitting, 1), items) };
}
