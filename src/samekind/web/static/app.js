// The page's entry point: it loads the library's summary, and shows the view that the address names.

import { useJson } from "./api.js";
import { Browse } from "./browse/browse.js";
import { AppContext } from "./context.js";
import { Overview } from "./overview/overview.js";
import { Header } from "./parts/header.js";
import { SignIn, signInByLink } from "./parts/sign_in.js";
import { Failure, Loading, Toast } from "./parts/widgets.js";
import { usePageKeys } from "./review/actions.js";
import { useDecisions } from "./review/decisions.js";
import { ItemDialog } from "./review/item_dialog.js";
import { Review } from "./review/review.js";
import { useRoute } from "./route.js";
import { Search } from "./search/search.js";
import { DropTarget, useUpload } from "./search/upload.js";
import { html, render, useEffect, useRef, useState } from "./vendor/preact.js";

const VIEWS = { search: Search, browse: Browse, review: Review, overview: Overview };
const REFIT_POLL_MS = 600;

function App() {
  const [revision, setRevision] = useState(0);
  const [polls, setPolls] = useState(0);
  const [returns, setReturns] = useState(0);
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
    if (library?.refit.state !== "running") return;
    const timer = setTimeout(() => setPolls(polls + 1), REFIT_POLL_MS);
    return () => clearTimeout(timer);
  }, [summary.data, summary.error]);

  if (summary.error?.status === 401) return html`<${SignIn} />`;
  if (!library) return summary.error ? html`<${Failure} ...${summary} />` : html`<${Loading} />`;
  return html`<${Shell} library=${library} revision=${`${library.fit_version} ${revision} ${returns}`} returns=${returns} refresh=${refresh} />`;
}

function Shell({ library, revision, returns, refresh }) {
  const route = useRoute();
  const [toast, showToast] = useState();
  const [shownItem, showItem] = useState();
  const decisions = useDecisions(library, refresh, showToast);
  const upload = useUpload(library, showToast);
  const view = Object.hasOwn(VIEWS, route.view) ? route.view : "search";

  usePageKeys((key, event) => {
    const isUndo = event.ctrlKey || event.metaKey ? key === "z" && !event.shiftKey : key === "u";
    if (!isUndo || !["browse", "review"].includes(view)) return false;
    if (!event.repeat) decisions.undo();
  });
  useEffect(() => {
    document.title = `${view[0].toUpperCase()}${view.slice(1)} · ${library.name} · samekind`;
    showItem();
    if (view !== "browse") scrollTo(0, 0); // Browse keeps its own place
  }, [route.hash]);

  return html`
    <${AppContext.Provider} value=${{ library, revision, returns, refresh, showToast, showItem, upload, ...decisions }}>
      <${Header} view=${view} />
      <${VIEWS[view]} values=${route.values} />
      ${shownItem && html`<${ItemDialog} ...${shownItem} close=${() => showItem()} />`}
      <${DropTarget} />
      <${Toast} toast=${toast} close=${() => showToast()} />
    <//>
  `;
}

await signInByLink();
render(html`<${App} />`, document.body);
