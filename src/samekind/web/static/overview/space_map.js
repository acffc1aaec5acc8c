// A map of the items' vectors in two dimensions. A dot shows its item under the pointer, and a click searches by it.

import { useJson } from "../api.js";
import { useApp } from "../context.js";
import { ClassLine } from "../parts/card.js";
import { Picture } from "../parts/picture.js";
import { Loaded, Switch } from "../parts/widgets.js";
import { go, link } from "../route.js";
import { html, useMemo, useState } from "../vendor/preact.js";
import { number } from "../format.js";

// Lengths are in the units of the SVG's viewBox.
const SIDE = 600;
const MARGIN = 24;
const HOVER_RADIUS = 14;
const MAX_NAMES = 40;
const LETTER_WIDTH = 7;

/** The colour of the class or domain at this index. Hues are a golden angle apart, so that neighbours differ. */
const colour = (index) =>
  index === undefined ? "grey" : `oklch(${[0.66, 0.76, 0.56][index % 3]} 0.15 ${(185 + 137.5 * index) % 360})`;
const toViewBox = (share) => MARGIN + share * (SIDE - 2 * MARGIN);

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
      <${Loaded} answer=${answer} waiting="Laying out the map…">${(dots) => html`<${Dots} key=${field} dots=${dots} field=${field} />`}<//>
    </section>
  `;
}

function Dots({ dots, field }) {
  const { library } = useApp();
  const [hovered, setHovered] = useState();
  const [chosen, setChosen] = useState();
  const names = field === "label" ? library.classes : Object.keys(library.domains);
  const indices = new Map(names.map((name, index) => [name, index]));
  const standsOut = (dot) => chosen === undefined || dot[field] === chosen;
  const drawing = useMemo(() => {
    const radius = dots.length > 500 ? 3 : 5;
    const circle = (dot) => html`<circle cx=${toViewBox(dot.x)} cy=${toViewBox(dot.y)} r=${radius} fill=${colour(indices.get(dot[field]))} />`;
    return html`
      <g class="faded">${dots.filter((dot) => !standsOut(dot)).map(circle)}</g>
      <g class="dots">${dots.filter(standsOut).map(circle)}</g>
      ${captions(dots).map(({ name, x, y }) => html`<text x=${x} y=${y}>${name}</text>`)}
    `;
  }, [dots, chosen]);

  function nearest(event) {
    const pointer = new DOMPoint(event.clientX, event.clientY).matrixTransform(event.currentTarget.getScreenCTM().inverse());
    const distance = (dot) => Math.hypot(toViewBox(dot.x) - pointer.x, toViewBox(dot.y) - pointer.y);
    return dots.filter(standsOut).reduce((best, dot) => (distance(dot) < (best ? distance(best) : HOVER_RADIUS) ? dot : best), undefined);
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
      <svg viewBox="0 0 ${SIDE} ${SIDE}" role="img" aria-label="Map of the items" class=${hovered ? "pointing" : ""}
        onPointerMove=${(event) => setHovered(nearest(event))} onPointerLeave=${() => setHovered()} onClick=${open}>
        ${drawing}
        ${hovered && html`<circle class="ring" cx=${toViewBox(hovered.x)} cy=${toViewBox(hovered.y)} r="7" />`}
      </svg>
      ${hovered &&
      html`<div class="tip" style=${{ left: `${100 * hovered.x}%`, top: `${100 * hovered.y}%`, translate: `${hovered.x < 0.5 ? 20 : -120}% ${hovered.y < 0.5 ? 5 : -105}%` }}>
        <${Picture} key=${hovered.id} item=${{ picture: `api/items/${hovered.id}/picture`, kind: library.kinds[hovered.domain], name: "" }} eager />
        <${ClassLine} item=${hovered} />
        <span class="name muted">${hovered.domain}</span>
      </div>`}
    </div>
    <${Legend} names=${new Set(dots.map((dot) => dot[field]))} indices=${indices} chosen=${chosen} choose=${setChosen} />
  `;
}

/** The colour of each name on the map. Many colours are hard to tell apart, so a click makes one name stand out. */
function Legend({ names, indices, chosen, choose }) {
  const place = (name) => indices.get(name) ?? indices.size;
  const entry = (name) => html`
    <button
      aria-pressed=${name === chosen}
      style=${{ "--colour": colour(indices.get(name)) }}
      onClick=${() => choose(name === chosen ? undefined : name)}
    >${name ?? "no label"}</button>
  `;
  return html`<div class="legend" role="group" aria-label="Legend">${[...names].sort((a, b) => place(a) - place(b)).map(entry)}</div>`;
}

/** The names of the largest classes, each placed above its median dot unless another name is there already. */
function captions(dots) {
  const median = (values) => values.sort((a, b) => a - b)[Math.floor(values.length / 2)];
  const classes = [...Map.groupBy(dots, (dot) => dot.suggested_label)].sort((a, b) => b[1].length - a[1].length);
  const placed = [];
  for (const [fullName, members] of classes.filter(([name]) => name !== null).slice(0, MAX_NAMES)) {
    const name = fullName.length > 24 ? `${fullName.slice(0, 23)}…` : fullName;
    const halfWidth = (LETTER_WIDTH * name.length) / 2;
    const x = Math.min(Math.max(toViewBox(median(members.map((dot) => dot.x))), halfWidth), SIDE - halfWidth);
    const y = toViewBox(median(members.map((dot) => dot.y))) - 12;
    if (placed.every((other) => Math.abs(other.x - x) > other.halfWidth + halfWidth || Math.abs(other.y - y) > 14)) {
      placed.push({ name, x, y, halfWidth });
    }
  }
  return placed;
}
