// The page's entry point: it loads the library's summary, and shows the view that the address names.

import { useConnection, useJson } from "./api.js";
import { Browse } from "./browse/browse.js";
import { AppContext } from "./context.js";
import { Overview } from "./overview/overview.js";
import { Header } from "./parts/header.js";
import { SignIn, signInByLink } from "./parts/sign_in.js";
import { Failure, Loading, Toast } from "./parts/widgets.js";
import { isUndo, usePageKeys } from "./review/actions.js";
import { useDecisions } from "./review/decisions.js";
import { ItemDialog } from "./review/item_dialog.js";
import { Review } from "./review/review.js";
import { useRoute } from "./route.js";
import { keptOptions } from "./search/query.js";
import { Search } from "./search/search.js";
import { DropTarget, UploadProgress, useUpload } from "./search/upload.js";
import { html, render, useEffect, useRef, useState } from "./vendor/preact.js";

const VIEWS = { search: Search, browse: Browse, review: Review, overview: Overview };
const REFIT_POLL_MS = 600;
const RECONNECT_POLL_MS = 2000;

function App() {
  const [revision, setRevision] = useState(0);
  const [polls, setPolls] = useState(0);
  const [returns, setReturns] = useState(0);
  const connection = useConnection();
  const summary = useJson("api/library", `${revision} ${returns} ${polls}`);
  const lastSummary = useRef();
  lastSummary.current = summary.data ?? lastSummary.current; // a failed request does not take the page away
  const library = lastSummary.current;
  const refresh = () => setRevision((before) => before + 1);

  useEffect(() => {
    // Meanwhile another tab or a command may have changed the library.
    const countReturn = () => setReturns((before) => before + 1);
    addEventListener("focus", countReturn);
    return () => removeEventListener("focus", countReturn);
  }, []);
  useEffect(() => {
    const isRefitting = connection === "answered" && library?.refit.state === "running";
    if (!isRefitting && connection !== "unanswered") return;
    const timer = setTimeout(() => setPolls(polls + 1), isRefitting ? REFIT_POLL_MS : RECONNECT_POLL_MS);
    return () => clearTimeout(timer);
  }, [summary.data, summary.error, connection]);

  if (connection === "signed out") return html`<${SignIn} isAgain=${Boolean(library)} />`;
  if (!library) return summary.error ? html`<${Failure} ...${summary} />` : html`<${Loading} />`;
  return html`<${Shell}
    library=${library}
    revision=${`${library.fit_version} ${revision} ${returns}`}
    returns=${returns}
    refresh=${refresh}
    isAnswered=${connection === "answered"}
  />`;
}

function Shell({ library, revision, returns, refresh, isAnswered }) {
  const route = useRoute();
  const [toast, showToast] = useState();
  const [shownItem, showItem] = useState();
  const [recoveries, setRecoveries] = useState(0);
  const decisions = useDecisions(library, refresh, showToast);
  const upload = useUpload(library, showToast);
  const view = Object.hasOwn(VIEWS, route.view) ? route.view : "search";

  usePageKeys((_, event) => {
    if (!isUndo(event) || !["browse", "review"].includes(view)) return false;
    if (!event.repeat) decisions.undo();
  });
  useEffect(() => {
    document.title = `${view[0].toUpperCase()}${view.slice(1)} · ${library.name} · samekind`;
    showItem();
    if (view !== "browse") scrollTo(0, 0); // Browse keeps its own place
  }, [route.hash]);

  // An error is over once the person has gone on to another view or search, or the server answers again.
  const replaceError = (next) => showToast((shown) => (shown?.isError ? next : shown));
  useEffect(() => replaceError(), [view === "search" ? route.hash : view]);
  useEffect(() => {
    if (isAnswered) return;
    return () => {
      replaceError({ text: "samekind answers again. Repeat the step that failed." });
      refresh(); // what failed to load is fetched again
      setRecoveries((before) => before + 1);
    };
  }, [isAnswered]);

  return html`
    <${AppContext.Provider} value=${{ library, revision, returns, recoveries, refresh, showToast, showItem, upload, ...decisions }}>
      <${Header} view=${view} />
      <${VIEWS[view]} values=${route.values} />
      ${shownItem && html`<${ItemDialog} ...${shownItem} close=${() => showItem()} />`}
      <${DropTarget} options=${view === "search" ? keptOptions(route.values) : {}} />
      <div class="toasts" aria-live="polite">
        <${UploadProgress} />
        ${toast && html`<${Toast} toast=${toast} close=${() => showToast()} />`}
      </div>
    <//>
  `;
}

await signInByLink();
render(html`<${App} />`, document.body);
