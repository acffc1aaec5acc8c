// The current view and its values are kept in the address, so that back, reload and bookmarks keep it.

import { withQuery } from "./api.js";
import { useEffect, useState } from "./vendor/preact.js";

/** The parameters that an address may repeat. Where one is present, its value is an array. */
const REPEATABLE = ["where", "item", "upload"];

export const link = (view, values) => withQuery(`#/${view}`, values);

export const go = (hash) => location.assign(hash);

/** Goes to the address without adding an entry to the browser's history. */
export const redirect = (hash) => location.replace(hash);

let renderedHash;

/** A `redirect` for effects, which run after the render. It does nothing if a click has changed the address meanwhile. */
export function useRedirect() {
  const from = renderedHash;
  return (hash) => location.hash === from && redirect(hash);
}

export function useRoute() {
  const [hash, setHash] = useState(location.hash);
  renderedHash = hash;
  useEffect(() => {
    const follow = () => setHash(location.hash);
    addEventListener("hashchange", follow);
    follow();
    return () => removeEventListener("hashchange", follow);
  }, []);
  const [, view, query] = hash.match(/^#\/(\w+)\??(.*)$/) ?? [];
  const parameters = new URLSearchParams(query);
  const valueOf = (name) => (REPEATABLE.includes(name) ? parameters.getAll(name) : parameters.get(name));
  return { hash, view, values: Object.fromEntries([...parameters.keys()].map((name) => [name, valueOf(name)])) };
}
