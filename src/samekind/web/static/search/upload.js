// A file that is dropped, pasted or picked, in any view, starts a search.

import { post } from "../api.js";
import { useApp } from "../context.js";
import { go, link } from "../route.js";
import { html, useEffect, useRef, useState } from "../vendor/preact.js";
import { number } from "../format.js";

/** Gives `send`, which uploads a file and goes to its search, and the `name` of the file that is being sent. */
export function useUpload(library, showToast) {
  const [name, setName] = useState();
  const latest = useRef();

  async function send(files) {
    const [file] = files;
    if (!file) return;
    if (file.size > library.most_upload_bytes) {
      const limit = number(library.most_upload_bytes / 1e6);
      return showToast({ text: `${file.name} is larger than ${limit} MB. Save a smaller copy.`, isError: true });
    }
    showToast(files.length > 1 ? { text: `Searching by the first of the files, ${file.name}.` } : undefined);
    latest.current = file;
    setName(file.name);
    try {
      await file.slice(0, 1).arrayBuffer().catch(() => {
        throw new Error(`${file.name} cannot be opened. If it is a folder, drop one of its files.`);
      });
      const form = new FormData();
      form.append("file", file);
      const { id } = await post("api/uploads", form);
      if (latest.current === file) go(link("search", { upload: id }));
    } catch (error) {
      showToast({ text: error.message, isError: true });
    }
    if (latest.current === file) setName();
  }
  return { name, send };
}

/** Takes files that are dropped or pasted anywhere, and covers the page while one is dragged over it or read. */
export function DropTarget() {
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
      if (files.length) upload.send(files);
      else if (types.includes("text/uri-list")) showToast({ text: "That is a link. Save the file, and drop that." });
    });
    on("paste", (event) => {
      // Office programs copy text together with a picture of it.
      const isTyping = event.target.matches?.("input") && event.clipboardData.types.includes("text/rtf");
      if (!event.clipboardData.files.length || isTyping) return;
      event.preventDefault();
      upload.send(event.clipboardData.files);
    });
    return () => listening.abort();
  }, []);

  if (isOver) return html`<div class="veil drop"><p>Drop it to find others of its kind</p></div>`;
  return upload.name && html`<div class="veil" role="status"><span class="spinner" /><p>Reading ${upload.name}…</p></div>`;
}
