// A search as the address holds it: `text`, the examples in `item` and `upload`, and the options.

import { link } from "../route.js";

/** The server takes no more examples than this in one query. */
export const MAX_EXAMPLES = 16;

/** The examples of a search, each with the `field` of the address that holds its `id`. */
export const examplesOf = (values) => ["upload", "item"].flatMap((field) => (values[field] ?? []).map((id) => ({ field, id })));

/** The options that stay in force when another search is started from this one. */
export const keptOptions = ({ where, group }) => ({ where, group });

/** The link to the first page of this search with some of its values changed. */
export function changed(values, changes) {
  const next = { ...values, offset: null, ...changes };
  const isOneExample = examplesOf(next).length === 1 && !next.text;
  if (next.by === "shape" && !isOneExample) next.by = null;
  return link("search", next);
}

/** The link to this search with more examples in the `field`. */
export const withExamples = (values, field, ids) =>
  changed(values, { [field]: [...new Set([...(values[field] ?? []), ...ids.map(String)])] });

export const withoutExample = (values, { field, id }) => changed(values, { [field]: values[field].filter((one) => one !== id) });
