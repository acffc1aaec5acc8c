// The page's header, with a tab for each view and the buttons to export and to refit.

import { post, request } from "../api.js";
import { useApp } from "../context.js";
import { RefitLinks } from "../review/refit_links.js";
import { link } from "../route.js";
import { html, useEffect, useRef, useState } from "../vendor/preact.js";
import { counted, number } from "../format.js";
import { Dialog } from "./widgets.js";

export function Header({ view }) {
  const { library, showToast } = useApp();
  const tab = (name, text) => html`<a href=${link(name)} aria-current=${view === name ? "page" : null}>${text}</a>`;
  const { flagged } = library.counts;

  async function download() {
    try {
      const file = URL.createObjectURL(await (await request("api/export")).blob());
      Object.assign(document.createElement("a"), { href: file, download: `${library.name}-corrected.csv` }).click();
      setTimeout(() => URL.revokeObjectURL(file), 60_000);
      showToast({ text: `Exported the list of files, with ${counted(library.counts.reviewed, "decision")} in it.` });
    } catch (error) {
      showToast({ text: error.message, isError: true });
    }
  }

  return html`
    <header>
      <a class="brand" href=${link("search")} title=${library.path}>
        <img src="icon.svg" alt="samekind" width="24" height="24" /><span>${library.name}</span>
      </a>
      <nav aria-label="Views">
        ${tab("search", "Search")}
        ${tab("browse", "Browse")}
        ${tab("review", html`Review${flagged > 0 && html` <span class="count">${number(flagged)}</span>`}`)}
        ${tab("overview", "Overview")}
      </nav>
      <div class="tools">
        <button onClick=${download} title="A CSV of all files, with your decisions">Export</button>
        ${!library.read_only && html`<${Refit} />`}
      </div>
    </header>
  `;
}

/** The Refit button and its dialog. It announces the outcome of a refit that this tab started or saw running. */
function Refit() {
  const { library, refresh, showToast } = useApp();
  const { state, step, done, steps, notes, outcome } = library.refit;
  const [isOpen, setOpen] = useState(false);
  const isAwaited = useRef(false);
  const isRunning = state === "running";

  useEffect(() => {
    if (isAwaited.current && state === "done") {
      const links = html`<${RefitLinks} refit=${library.refit} onClick=${() => showToast()} />`;
      showToast({ text: html`The refit is done. ${outcome}${links}`, stays: library.refit.added + library.refit.skipped > 0 });
    }
    if (isAwaited.current && state === "failed") showToast({ text: `The refit failed. ${outcome}`, isError: true });
    if (isAwaited.current && state === "missing_files") setOpen(true);
    isAwaited.current = isRunning;
  }, [library.refit]);

  async function start(allowsRemovals) {
    setOpen(false);
    showToast();
    try {
      await post(`api/refit?allow_removals=${allowsRemovals}`, {});
      isAwaited.current = true;
      refresh();
    } catch (error) {
      showToast({ text: error.message, isError: true });
    }
  }

  const bar = steps ? html`<progress max=${steps} value=${done} />` : html`<progress />`;
  return html`
    <button class="refit" onClick=${() => setOpen(true)}>
      ${isRunning ? html`<span>${step ?? "Refitting"}…</span>${bar}` : "Refit"}
    </button>
    ${isOpen &&
    html`<${Dialog} title=${isRunning ? "Refitting" : "Refit the library"} close=${() => setOpen(false)}>
      <p>
        A refit takes up new, changed and removed files, and judges every label again, trusting your
        ${" "}${counted(library.counts.reviewed, "decision")}. You can search and review meanwhile.
      </p>
      ${library.finetune && html`<p class="notice">This library trains its networks anew, which may take hours.</p>`}
      ${library.adapt && html`<p class="notice">This library adapts its networks anew, which takes some minutes.</p>`}
      ${outcome && html`<p class=${state === "done" ? "muted" : "fault"}>The last refit: ${outcome}<${RefitLinks} refit=${library.refit} onClick=${() => setOpen(false)} /></p>`}
      ${notes.map((note) => html`<p class="muted">${note}</p>`)}
      ${isRunning ? bar : html`<button class="primary" onClick=${() => start(false)}>Start the refit</button>`}
      ${state === "missing_files" &&
      html`<button onClick=${() => start(true)}>Those files are gone for good: refit without them</button>`}
    <//>`}
  `;
}
