// An item's picture. That of a mesh or a point cloud rotates as the pointer moves over it.

import { checkConnection } from "../api.js";
import { useApp } from "../context.js";
import { html, useEffect, useRef, useState } from "../vendor/preact.js";
import { groundOf } from "./ground.js";

const HOVER_DELAY_MS = 90;
const MAX_CROPPED_RATIO = 1.55; // a 3:2 photo is cropped, and a longer one would lose too much

/**
 * The picture of `item`, which needs the fields `picture`, `kind` and `name`.
 * A photo is cropped to fill its square, unless it is `large` or `whole`. A long picture, or one on a plain ground,
 * is never cropped: its square takes the colour of its border, or a tint of it.
 * `onSettled` is called with true once the picture has loaded, or with false if it cannot be.
 * One that failed is tried again after an outage, a refit or a return to the tab.
 */
export function Picture({ item, large, whole, eager, urgent, onSettled }) {
  const { library, returns, recoveries } = useApp();
  const [failedAttempt, setFailedAttempt] = useState();
  const [loaded, setLoaded] = useState();
  const source = large && item.digest ? `${item.picture}&size=large` : item.picture;
  const attempt = `${source} ${library.fit_version} ${returns} ${recoveries}`;
  function succeed(event) {
    setLoaded({ source, ...framing(event.target) });
    onSettled?.(true);
  }
  function fail() {
    setFailedAttempt(attempt);
    checkConnection();
    onSettled?.(false);
  }
  if (failedAttempt === attempt) return html`<span class="picture missing">The file cannot be shown</span>`;
  const { ground, isPale, canCrop } = loaded?.source === source ? loaded : {};
  const classes = {
    picture: true,
    large,
    loaded: loaded?.source === source,
    pale: isPale,
    cropped: canCrop && !large && !whole,
    shape: item.kind !== "image",
  };
  return html`
    <span class=${Object.keys(classes).filter((name) => classes[name]).join(" ")} style=${{ "--picture-ground": ground }}>
      <img
        src=${source}
        alt=${item.name}
        loading=${eager || large ? "eager" : "lazy"}
        fetchpriority=${urgent || large ? "high" : "auto"}
        draggable=${false}
        onLoad=${succeed}
        onError=${fail}
      />
      ${item.kind !== "image" && html`<${RotatingModel} key=${source} model=${item.picture.replace("/picture", "/model")} />`}
    </span>
  `;
}

/** How a loaded image can fill a square: with the colour of its `ground` around it, or else by being cropped. */
function framing(image) {
  const { colour, isPale, isPlain } = groundOf(image);
  if (isPlain) return { ground: colour, isPale };
  const ratio = image.naturalWidth / image.naturalHeight;
  return { ground: `color-mix(in srgb, ${colour} 25%, transparent)`, isPale, canCrop: Math.max(ratio, 1 / ratio) <= MAX_CROPPED_RATIO };
}

/** A canvas over the still picture. It loads and draws the model only while the pointer rests on it. */
function RotatingModel({ model }) {
  const canvas = useRef();
  const hover = useRef();

  function enter() {
    leave();
    const thisHover = {};
    hover.current = thisHover;
    thisHover.timer = setTimeout(async () => {
      // Without WebGL, or if the file has gone, the still picture stays.
      const turntable = await import("./turntable.js").then((module) => module.turntable(model)).catch(() => {});
      if (hover.current !== thisHover) return turntable?.dispose();
      thisHover.turntable = turntable;
      draw();
    }, HOVER_DELAY_MS);
  }
  function move(event) {
    if (!hover.current) enter();
    const box = canvas.current.getBoundingClientRect();
    hover.current.pointer = [(event.clientX - box.x) / box.width, (event.clientY - box.y) / box.height];
    draw();
  }
  function draw() {
    const { turntable, pointer = [0.5, 0.5] } = hover.current;
    turntable?.draw(canvas.current, ...pointer);
    canvas.current.classList.toggle("live", Boolean(turntable));
  }
  function leave() {
    clearTimeout(hover.current?.timer);
    hover.current?.turntable?.dispose();
    hover.current = undefined;
    canvas.current?.classList.remove("live");
  }
  useEffect(() => leave, []);

  return html`
    <span class="solid" aria-hidden="true">3D</span>
    <canvas ref=${canvas} width="1" height="1" onPointerMove=${move} onPointerLeave=${leave} />
  `;
}
