// Keeps the second half of a double press from deciding what has only just appeared.

import { useEffect, useState } from "../vendor/preact.js";

const MIN_VIEWING_MS = 400;

/** Whether `subject` has been the same for long enough to be seen. A false value means that nothing is shown yet. */
export function useViewed(subject) {
  const [viewed, setViewed] = useState();
  useEffect(() => {
    const timer = setTimeout(() => setViewed(subject), MIN_VIEWING_MS);
    return () => clearTimeout(timer);
  }, [subject]);
  return Boolean(subject) && viewed === subject;
}
