import { counted } from "../format.js";
import { link } from "../route.js";
import { html } from "../vendor/preact.js";

/** Links to the items that a finished refit has added, and to the files that it has skipped. */
export const RefitLinks = ({ refit: { added, skipped }, onClick }) => html`
  ${added > 0 && html` <a class="refit-link" href=${link("browse", { added: "lately" })} onClick=${onClick}>See ${counted(added, "new item")}</a>`}
  ${skipped > 0 &&
  html` <a class="refit-link" href=${link("review", { status: "skipped" })} onClick=${onClick}>See ${counted(skipped, "skipped file")}</a>`}
`;
