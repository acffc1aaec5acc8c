// Keeps the place within a list in the address, so that back and reload return to it.
// `at` is the index of the first item in sight, and `open` is the id of the item in the large view.
// They change too often to go through the router, so they are written to the history directly.

import { useEffect, useRef, useState } from "../vendor/preact.js";

const SAVE_DELAY_MS = 120; // browsers limit how often the history may be written

/** The address, parted into the `list` that it names and the place in that list. */
export function readAddress() {
  const [view, query] = location.hash.split("?");
  const values = new URLSearchParams(query);
  const at = Math.max(parseInt(values.get("at")) || 0, 0);
  const open = parseInt(values.get("open")) || undefined;
  values.delete("at");
  values.delete("open");
  return { list: values.size ? `${view}?${values}` : view, at, open };
}

function addressOf({ list, at, open }) {
  const place = [at && `at=${at}`, open && `open=${open}`].filter(Boolean).join("&");
  return place ? `${list}${list.includes("?") ? "&" : "?"}${place}` : list;
}

/**
 * Gives `jump`, a new object with `at` whenever the grid has to go there, and `openId`. The view reports the first item in
 * sight to `scrolledTo`, and calls `open(id)` and `close()` for the large view, which the back button closes too.
 */
export function usePlace() {
  const place = useRef(readAddress()).current;
  const [jump, setJump] = useState({ at: place.at });
  const [openId, setOpenId] = useState(place.open);
  const timer = useRef();

  function save() {
    const address = addressOf(place);
    if (readAddress().list === place.list && address !== location.hash) history.replaceState(history.state, "", address);
  }
  function scrolledTo(at) {
    place.at = at;
    clearTimeout(timer.current);
    timer.current = setTimeout(save, SAVE_DELAY_MS);
  }
  function open(id) {
    if (!place.open) {
      save();
      history.pushState({ isLargeView: true }, "");
    }
    place.open = id;
    setOpenId(id);
    scrolledTo(place.at);
  }
  function close() {
    if (!place.open) return;
    place.open = undefined;
    place.isClosing = history.state?.isLargeView;
    setOpenId();
    if (place.isClosing) history.back();
    else save();
  }

  useEffect(() => {
    function follow() {
      const address = readAddress();
      if (address.list !== place.list) return;
      // The grid has followed the large view, and stays there when that closes.
      const staysPut = !address.open && (place.open || place.isClosing);
      Object.assign(place, { open: address.open, isClosing: false });
      setOpenId(address.open);
      if (staysPut) save();
      else setJump({ at: address.at });
    }
    // A click or a key may lead elsewhere before the timer has saved the place.
    const listeners = { popstate: follow, click: save, keyup: save, keydown: (event) => !event.repeat && save() };
    for (const [type, listener] of Object.entries(listeners)) addEventListener(type, listener, true);
    return () => {
      clearTimeout(timer.current);
      for (const [type, listener] of Object.entries(listeners)) removeEventListener(type, listener, true);
    };
  }, []);

  return { jump, openId, scrolledTo, open, close };
}
