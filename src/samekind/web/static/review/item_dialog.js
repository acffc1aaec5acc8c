import { LargeView } from "../browse/large_view.js";
import { html, useState } from "../vendor/preact.js";

/** The large view of one `item`, or of a list of `items` from `index` on. Any view opens it through `showItem`. */
export function ItemDialog({ item, items = [item], index = 0, close }) {
  const [shown, setShown] = useState(index);
  return html`<${LargeView} items=${items} index=${shown} move=${setShown} close=${close} />`;
}
