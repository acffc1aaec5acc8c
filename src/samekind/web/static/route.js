// The current view and its values are kept in the address, so that back, reload and bookmarks keep it.

import { withQuery } from "./api.js";
import { useEffect, useState } from "./vendor/preact.js";

export const link = (view, values) => withQuery(`#/${view}`, values);

export const go = (hash) => location.assign(hash);

/** Goes to the address without adding an entry to the browser's history. */
export const redirect = (hash) => location.replace(hash);

export function useRoute() {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const follow = () => setHash(location.hash);
    addEventListener("hashchange", follow);
    follow();
    return () => removeEventListener("hashchange", follow);
  }, []);
  const [, view, query] = hash.match(/^#\/(\w+)\??(.*)$/) ?? [];
  return { hash, view, values: Object.fromEntries(new URLSearchParams(query)) };
}
