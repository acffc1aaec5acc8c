// An item's picture. A mesh or a cloud turns under the pointer.

import { link } from "../route.js";
import { html, useEffect, useRef, useState } from "../vendor/preact.js";
import { classOf } from "../words.js";

const LINGER_MS = 90;

/** `item` needs `picture`, `kind` and `name`. `onSettled` is told whether it has loaded, once that is known. */
export function Picture({ item, large, eager, urgent, onSettled }) {
  const [missing, setMissing] = useState();
  const [loaded, setLoaded] = useState();
  const source = large && item.digest ? `${item.picture}&size=large` : item.picture;
  function settle(event) {
    (event.type === "load" ? setLoaded : setMissing)(source);
    onSettled?.(event.type === "load");
  }
  if (missing === source) return html`<span class="picture missing">The file cannot be shown</span>`;
  return html`
    <span class="picture ${large ? "large" : ""} ${loaded === source ? "loaded" : ""}">
      <img
        src=${source}
        alt=${item.name}
        loading=${eager || large ? "eager" : "lazy"}
        fetchpriority=${urgent || large ? "high" : "auto"}
        draggable=${false}
        onLoad=${settle}
        onError=${settle}
      />
      ${item.kind !== "image" && html`<${Turning} key=${source} model=${item.picture.replace("/picture", "/model")} />`}
    </span>
  `;
}

function Turning({ model }) {
  const canvas = useRef();
  const session = useRef();

  function enter() {
    leave();
    const own = (session.current = {});
    own.timer = setTimeout(async () => {
      // Without WebGL, or if the file has gone, the still picture stays.
      const turntable = await import("./turntable.js").then((module) => module.turntable(model)).catch(() => {});
      if (session.current !== own) return turntable?.dispose();
      own.turntable = turntable;
      draw();
    }, LINGER_MS);
  }
  function move(event) {
    if (!session.current) enter();
    const box = canvas.current.getBoundingClientRect();
    session.current.place = [(event.clientX - box.x) / box.width, (event.clientY - box.y) / box.height];
    draw();
  }
  function draw() {
    const { turntable, place = [0.5, 0.5] } = session.current;
    turntable?.draw(canvas.current, ...place);
    canvas.current.classList.toggle("live", Boolean(turntable));
  }
  function leave() {
    clearTimeout(session.current?.timer);
    session.current?.turntable?.dispose();
    session.current = undefined;
    canvas.current?.classList.remove("live");
  }
  useEffect(() => leave, []);

  return html`
    <span class="solid" aria-hidden="true">3D</span>
    <canvas ref=${canvas} width="1" height="1" onPointerMove=${move} onPointerLeave=${leave} />
  `;
}

/** A click searches by the item. */
export const Card = ({ item }) => html`
  <a class="card" href=${link("search", { item: item.id })} title=${item.path}>
    <${Picture} item=${item} />
    <span class="caption">
      <span class="name ${item.label === null ? "muted" : ""}">${classOf(item)}</span>
      ${item.score !== undefined && html`<span class="score">${item.score.toFixed(2)}</span>`}
    </span>
    ${item.suggested_label !== item.label && html`<span class="doubt">looks like ${item.suggested_label}</span>`}
  </a>
`;
