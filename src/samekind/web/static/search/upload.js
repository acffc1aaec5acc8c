// A file that is dropped, pasted or picked, in any view, starts a search.

import { post } from "../api.js";
import { useApp } from "../context.js";
import { go } from "../route.js";
import { html, useEffect, useRef, useState } from "../vendor/preact.js";
import { counted, number } from "../format.js";
import { MAX_EXAMPLES, examplesOf, withExamples } from "./query.js";

/**
 * Gives `send(files, values)`, which uploads files and goes to a search by them, added to the search of any `values`.
 * While it runs, `name` says what is being sent, and `cancel` stops it.
 */
export function useUpload(library, showToast) {
  const [name, setName] = useState();
  const running = useRef();

  function cancel() {
    running.current?.abort();
    setName();
  }

  async function send(fileList, values = {}) {
    const files = [...fileList];
    if (!files.length) return;
    cancel();
    running.current = new AbortController();
    const { signal } = running.current;
    const startedAt = location.hash;
    const what = files.length === 1 ? files[0].name : counted(files.length, "file");
    showToast();
    setName(what);
    try {
      if (files.length + examplesOf(values).length > MAX_EXAMPLES) {
        throw new Error(`A search takes at most ${MAX_EXAMPLES} examples. Choose fewer files.`);
      }
      for (const file of files) await check(file, library.most_upload_bytes);
      const ids = [];
      for (const file of files) ids.push(await upload(file, signal));
      const href = withExamples(values, "upload", ids);
      const hasMovedOn = location.hash !== startedAt || document.querySelector("dialog");
      if (hasMovedOn) showToast({ text: `The search by ${what} is ready.`, link: { href, text: "Show it" } });
      else go(href);
    } catch (error) {
      if (!signal.aborted) showToast({ text: error.message, isError: true });
    }
    if (!signal.aborted) setName();
  }
  return { name, send, cancel };
}

/** Throws an Error if the file cannot be sent. */
async function check(file, maxBytes) {
  if (file.size > maxBytes) throw new Error(`${file.name} is larger than ${number(maxBytes / 1e6)} MB. Save a smaller copy.`);
  await file.slice(0, 1).arrayBuffer().catch(() => {
    throw new Error(`${file.name} cannot be opened. If it is a folder, drop one of its files.`);
  });
}

/** Sends the file, and resolves to the id under which the server holds it. */
async function upload(file, signal) {
  const form = new FormData();
  form.append("file", file);
  return (await post("api/uploads", form, signal)).id;
}

/** Says which file is being read, with a button to cancel. The page can be used meanwhile. */
export function UploadProgress() {
  const { name, cancel } = useApp().upload;
  if (!name) return null;
  return html`<div class="toast uploading"><span class="spinner" /><span>Reading ${name}…</span><button onClick=${cancel}>Cancel</button></div>`;
}

/** A button that opens the browser's file chooser, and calls `pick` with the chosen files. */
export function FilePicker({ pick, children, ...attributes }) {
  const input = useRef();
  function choose(event) {
    pick([...event.target.files]);
    event.target.value = ""; // so that the same file can be picked again
  }
  return html`
    <button type="button" onClick=${() => input.current.click()} ...${attributes}>${children}</button>
    <input ref=${input} type="file" multiple hidden onChange=${choose} />
  `;
}

/** Starts a search with these `options` by the files that are dropped or pasted anywhere. */
export function DropTarget({ options }) {
  const { upload, showToast } = useApp();
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const on = (name, listener) => addEventListener(name, listener, { signal: listening.signal });
    on("dragover", (event) => {
      event.preventDefault();
      setOver(event.dataTransfer.types.includes("Files"));
    });
    on("dragleave", (event) => event.relatedTarget || setOver(false));
    on("drop", (event) => {
      const { files, types } = event.dataTransfer;
      if (!files.length && event.target.matches?.("input")) return;
      event.preventDefault(); // or the browser would leave the page
      setOver(false);
      if (files.length) upload.send(files, options);
      else if (types.includes("text/uri-list")) showToast({ text: "That is a link. Save the file, and drop that." });
    });
    on("paste", (event) => {
      // Office programs copy text together with a picture of it.
      const isTyping = event.target.matches?.("input") && event.clipboardData.types.includes("text/rtf");
      if (!event.clipboardData.files.length || isTyping) return;
      event.preventDefault();
      upload.send(event.clipboardData.files, options);
    });
    return () => listening.abort();
  }, [options]);

  return isOver && html`<div class="veil"><p>Drop it to find others of its kind</p></div>`;
}
