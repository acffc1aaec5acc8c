// The space in two dimensions. A dot shows its item under the pointer, and a click searches by it.

import { useJson } from "../api.js";
import { useApp } from "../context.js";
import { Loaded, Switch } from "../parts/states.js";
import { go, link } from "../route.js";
import { html, useMemo, useState } from "../vendor/preact.js";
import { number } from "../words.js";

const SIDE = 600;
const MARGIN = 24;
const REACH = 14;
const MOST_NAMES = 40;
const LETTER = 7;

const colour = (place) =>
  place === undefined ? "grey" : `oklch(${[0.66, 0.76, 0.56][place % 3]} 0.15 ${(185 + 137.5 * place) % 360})`;
const along = (share) => MARGIN + share * (SIDE - 2 * MARGIN);

export function SpaceMap() {
  const { library, revision } = useApp();
  const answer = useJson("api/map", revision);
  const [field, setField] = useState(library.classes.length ? "label" : "domain");
  return html`
    <section class="panel" aria-label="Map">
      <div class="heading">
        <h2>Map</h2>
        <${Switch} label="Colour" choices=${{ label: "Class", domain: "Domain" }} chosen=${field} choose=${setField} />
      </div>
      <${Loaded} answer=${answer} waiting="Laying out the map…">${(dots) => html`<${Dots} dots=${dots} field=${field} />`}<//>
    </section>
  `;
}

function Dots({ dots, field }) {
  const { library } = useApp();
  const [near, setNear] = useState();
  const names = field === "label" ? library.classes : Object.keys(library.domains);
  const drawing = useMemo(() => {
    const places = new Map(names.map((name, place) => [name, place]));
    const radius = dots.length > 500 ? 3 : 5;
    return html`
      <g>${dots.map((dot) => html`<circle cx=${along(dot.x)} cy=${along(dot.y)} r=${radius} fill=${colour(places.get(dot[field]))} />`)}</g>
      ${captions(dots).map(({ name, x, y }) => html`<text x=${x} y=${y}>${name}</text>`)}
    `;
  }, [dots, field]);

  function nearest(event) {
    const pointer = new DOMPoint(event.clientX, event.clientY).matrixTransform(event.currentTarget.getScreenCTM().inverse());
    const distance = (dot) => Math.hypot(along(dot.x) - pointer.x, along(dot.y) - pointer.y);
    return dots.reduce((best, dot) => (distance(dot) < (best ? distance(best) : REACH) ? dot : best), undefined);
  }
  function open(event) {
    const dot = nearest(event);
    if (dot) go(link("search", { item: dot.id }));
  }

  return html`
    <p class="muted">
      Alike items lie together.${field === "label" && " A dot of another colour than its neighbours may be misfiled."}
      ${dots.length < library.counts.all - library.counts.set_aside - library.test_items && ` This is a sample of ${number(dots.length)}.`}
    </p>
    <div class="map">
      <svg viewBox="0 0 ${SIDE} ${SIDE}" role="img" aria-label="Map of the items" class=${near ? "pointing" : ""}
        onPointerMove=${(event) => setNear(nearest(event))} onPointerLeave=${() => setNear()} onClick=${open}>
        ${drawing}
        ${near && html`<circle class="ring" cx=${along(near.x)} cy=${along(near.y)} r="7" />`}
      </svg>
      ${near &&
      html`<div class="tip" style=${{ left: `${100 * near.x}%`, top: `${100 * near.y}%`, translate: `${near.x < 0.5 ? 20 : -120}% ${near.y < 0.5 ? 5 : -105}%` }}>
        <span class="picture"><img key=${near.id} src="api/items/${near.id}/picture" alt="" /></span>
        <span class="name">${near.label ?? "no label"}</span>
        ${near.suggested_label !== near.label && html`<span class="name doubt">looks like ${near.suggested_label}</span>`}
        <span class="name muted">${near.domain}</span>
      </div>`}
    </div>
    ${field === "domain" &&
    html`<ul class="legend">${names.slice(0, MOST_NAMES).map((name, place) => html`<li style=${{ "--colour": colour(place) }}>${name}</li>`)}</ul>`}
  `;
}

/** Each large class's name above its middle, unless another name is there already. */
function captions(dots) {
  const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];
  const classes = [...Map.groupBy(dots, (dot) => dot.suggested_label)].sort((a, b) => b[1].length - a[1].length);
  const placed = [];
  for (const [whole, members] of classes.filter(([name]) => name !== null).slice(0, MOST_NAMES)) {
    const name = whole.length > 24 ? `${whole.slice(0, 23)}…` : whole;
    const half = (LETTER * name.length) / 2;
    const x = Math.min(Math.max(along(median(members.map((dot) => dot.x))), half), SIDE - half);
    const y = along(median(members.map((dot) => dot.y))) - 12;
    if (placed.every((other) => Math.abs(other.x - x) > other.half + half || Math.abs(other.y - y) > 14)) {
      placed.push({ name, x, y, half });
    }
  }
  return placed;
}
