// Finds the colour of a picture's ground from the pixels at its border.

const SIDE = 12;
const MAX_DIFFERENCE = 14; // in levels from 0 to 255, which leaves room for JPEG's noise
const MIN_PLAIN_SHARE = 0.5; // a closely framed product touches much of the border
const MIN_PALE_LEVEL = 215;

const context = new OffscreenCanvas(SIDE, SIDE).getContext("2d", { willReadFrequently: true });
context.imageSmoothingEnabled = false;

/**
 * The median CSS `colour` of a loaded image's border, whether that `isPale`, and whether the border `isPlain`, as
 * that of a catalogue picture, a drawing or a rendering is.
 */
export function groundOf(image) {
  context.drawImage(image, 0, 0, SIDE, SIDE);
  const { data } = context.getImageData(0, 0, SIDE, SIDE);
  const pixel = (x, y) => [...data.subarray(4 * (y * SIDE + x), 4 * (y * SIDE + x) + 3)];
  const last = SIDE - 1;
  const border = Array.from({ length: last }, (_, step) => [
    pixel(step, 0),
    pixel(last, step),
    pixel(last - step, last),
    pixel(0, last - step),
  ]).flat();
  const median = [0, 1, 2].map((channel) => border.map((rgb) => rgb[channel]).sort((a, b) => a - b)[border.length / 2]);
  const plain = border.filter((rgb) => rgb.every((level, channel) => Math.abs(level - median[channel]) <= MAX_DIFFERENCE));
  return {
    colour: `rgb(${median.join(" ")})`,
    isPale: Math.min(...median) >= MIN_PALE_LEVEL,
    isPlain: plain.length >= MIN_PLAIN_SHARE * border.length,
  };
}
