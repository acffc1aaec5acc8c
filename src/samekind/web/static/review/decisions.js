// Sending decisions, one after another, and taking this tab's own back.

import { post } from "../api.js";
import { go } from "../route.js";
import { useMemo, useRef, useState } from "../vendor/preact.js";
import { counted, number } from "../words.js";

const MOST_UNDOS = 200;

/** In place of a label: the item is to be undecided again. */
export const WITHDRAWN = Symbol("withdrawn");

/** What each action makes an item's label. Null sets it aside, and undefined means that it does not apply. */
export const ACTIONS = {
  accept: (item) => item.suggested_label ?? undefined,
  keep: (item) => item.label ?? undefined,
  aside: () => null,
  withdraw: (item) => (item.reviewed ? WITHDRAWN : undefined),
};

export function useDecisions(library, changed, say) {
  const key = `samekind undo ${library.path}`;
  const steps = useMemo(() => JSON.parse(sessionStorage.getItem(key) ?? "[]"), [key]);
  const queue = useRef(Promise.resolve());
  // Views that hold items fetch them anew when its count rises. `first` is the item to point at.
  const [reload, setReload] = useState({ count: 0 });

  /** Resolves to whether the work succeeded. */
  function inTurn(work, failure) {
    queue.current = queue.current.then(work).then(
      () => {
        sessionStorage.setItem(key, JSON.stringify(steps.slice(-MOST_UNDOS)));
        changed();
        return true;
      },
      (error) => {
        if (error.status === 409) {
          setReload(({ count }) => ({ count: count + 1 })); // so that what is there now is shown
          changed();
        }
        say({ text: `${failure} ${error.message}`, isFault: true });
        return false;
      },
    );
    return queue.current;
  }

  /** `choices` are [item, label] pairs. Nothing is confirmed until the server has it on disk. */
  function decide(choices, isNewClass = false) {
    const hash = location.hash;
    const withdraw = choices[0][1] === WITHDRAWN;
    const decisions = choices.map(([item, label]) => ({
      id: item.id,
      digest: item.digest,
      label: withdraw ? item.label : label,
      replaces: item.reviewed ? { label: item.label } : null,
    }));
    return inTurn(async () => {
      const { batch, unchanged } = await post("api/decisions", { decisions, new_classes: isNewClass, withdraw });
      // A decision that changed nothing is a step too, or undo would take back the one before it.
      steps.push({ batch, hash, first: decisions[0].id, size: decisions.length });
      const agreed = unchanged ? ` ${number(unchanged)} had been decided the same way already.` : "";
      const text = unchanged === choices.length ? `Already decided: ${described(choices)}.` : `Saved: ${described(choices)}.${agreed}`;
      say({ text, undo });
    }, "Not saved.");
  }

  function undo() {
    return inTurn(async () => {
      const step = steps.at(-1);
      if (!step) return say({ text: "There is nothing to undo." });
      const { decisions } = step.batch ? await post("api/undo", { batch: step.batch }) : { decisions: 0 };
      steps.pop();
      if (step.hash !== location.hash) go(step.hash);
      setReload(({ count }) => ({ count: count + 1, first: step.first }));
      say({ text: undone(decisions, step) });
    }, "Not undone.");
  }

  return { decide, undo, reload, canUndo: steps.length > 0 };
}

/** Only what has changed counts as taken back. */
function undone(count, step) {
  if (!step.batch) return "That step had changed nothing.";
  if (!count) return "Nothing changed: that step was undone already, or other decisions on its items stand.";
  const rest = step.size > count ? ` On ${counted(step.size - count, "item")}, another decision stands.` : "";
  return `Took back ${counted(count, "decision")}.${rest}`;
}

function described(choices) {
  const what = choices.length === 1 ? choices[0][0].name : counted(choices.length, "item");
  const [label, ...others] = new Set(choices.map(([, label]) => label));
  if (others.length) return `${what} decided`;
  if (label === WITHDRAWN) return `${what} undecided again`;
  return label === null ? `${what} set aside` : `${what} filed as ${label}`;
}
