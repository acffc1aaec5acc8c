// Sends decisions and renames to the server in order, and undoes those that this tab has made.

import { post } from "../api.js";
import { go, redirect } from "../route.js";
import { useMemo, useRef, useState } from "../vendor/preact.js";
import { counted, number } from "../format.js";

const MAX_UNDOS = 200;

/** This stands in place of a label to make an item undecided again. */
export const WITHDRAWN = Symbol("withdrawn");

/** The label that each action gives an item. Null sets it aside, and undefined means that the action does not apply. */
export const ACTIONS = {
  accept: (item) => item.suggested_label ?? undefined,
  keep: (item) => item.label ?? undefined,
  aside: () => null,
  withdraw: (item) => (item.reviewed ? WITHDRAWN : undefined),
};

/**
 * Gives `decide`, `rename` and `undo`, and the last `message` about them.
 * The steps to undo are kept in `sessionStorage`, so that they survive a reload.
 */
export function useDecisions(library, refresh, showToast) {
  const key = `samekind undo ${library.path}`;
  const steps = useMemo(() => JSON.parse(sessionStorage.getItem(key) ?? "[]"), [key]);
  const queue = useRef(Promise.resolve());
  // Views fetch their items again when `reload.count` rises, and put the cursor on the item `reload.first`.
  const [reload, setReload] = useState({ count: 0 });
  const [message, setMessage] = useState();

  function announce(toast) {
    setMessage(toast);
    showToast(toast);
  }

  /** Runs `work` after all earlier work, and resolves to whether it succeeded. A failure is shown as a toast. */
  function enqueue(work, failure) {
    const askBeforeLeaving = (event) => event.preventDefault(); // or what still waits here would be lost
    addEventListener("beforeunload", askBeforeLeaving);
    const finished = queue.current.then(work).finally(() => removeEventListener("beforeunload", askBeforeLeaving));
    queue.current = finished.then(
      () => {
        sessionStorage.setItem(key, JSON.stringify(steps.slice(-MAX_UNDOS)));
        refresh();
        return true;
      },
      (error) => {
        if (error.status === 409) {
          setReload(({ count }) => ({ count: count + 1 })); // the decision was stale, so show the present state
          refresh();
        }
        announce({ text: `${failure} ${error.message}`, isError: true });
        return false;
      },
    );
    return queue.current;
  }

  /** Saves `choices`, which are [item, label] pairs. Nothing is confirmed until the server has it on disk. */
  function decide(choices, isNewClass = false) {
    const hash = location.hash;
    const withdraw = choices[0][1] === WITHDRAWN;
    const decisions = choices.map(([item, label]) => ({
      id: item.id,
      digest: item.digest,
      label: withdraw ? item.label : label,
      replaces: item.reviewed ? { label: item.label } : null,
    }));
    return enqueue(async () => {
      const { batch, unchanged } = await post("api/decisions", { decisions, new_classes: isNewClass, withdraw });
      // A decision that changed nothing is a step too, or undo would take back the one before it.
      steps.push({ batch, hash, first: decisions[0].id, size: decisions.length });
      const agreed = unchanged ? ` ${number(unchanged)} had been decided the same way already.` : "";
      const text = unchanged === choices.length ? `Already decided: ${summarise(choices)}.` : `Saved: ${summarise(choices)}.${agreed}`;
      announce({ text, undo });
    }, "Not saved.");
  }

  /** Renames a class, or merges it into the class that has the new name. A view of the class follows it. */
  function rename(old, name) {
    const hash = location.hash;
    return enqueue(async () => {
      const renamed = await post("api/rename", { old, new: name });
      steps.push({ batch: renamed.batch, hash, renamed: old });
      redirect(withClassRenamed(location.hash, old, renamed.new));
      setReload(({ count }) => ({ count: count + 1 }));
      const change = renamed.merged ? `Merged ${old} into` : `Renamed ${old} to`;
      announce({ text: `${change} ${renamed.new}: ${counted(renamed.items, "item")}.`, undo });
    }, "Not renamed.");
  }

  function undo() {
    return enqueue(async () => {
      const step = steps.at(-1);
      if (!step) return announce({ text: "There is nothing to undo." });
      const { decisions } = step.batch ? await post("api/undo", { batch: step.batch }) : { decisions: 0 };
      steps.pop();
      if (step.hash !== location.hash) go(step.hash);
      setReload(({ count }) => ({ count: count + 1, first: step.first }));
      announce({ text: undoMessage(decisions, step) });
    }, "Not undone.");
  }

  return { decide, rename, undo, reload, message, canUndo: steps.length > 0 };
}

/** The address with the new name wherever it names the old class. */
function withClassRenamed(hash, old, name) {
  const [view, query] = hash.split("?");
  const values = [...new URLSearchParams(query)].map(([key, value]) =>
    ["label", "suggested"].includes(key) && value === old ? [key, name] : [key, value],
  );
  return query ? `${view}?${new URLSearchParams(values)}` : hash;
}

/** The message after an undo that changed `count` of the step's items. */
function undoMessage(count, step) {
  if (!step.batch) return "That step had changed nothing.";
  if (!count) return "Nothing changed: that step was undone already, or other decisions on its items stand.";
  if (step.renamed) return `The class ${step.renamed} is back.`;
  const rest = step.size > count ? ` On ${counted(step.size - count, "item")}, another decision stands.` : "";
  return `Took back ${counted(count, "decision")}.${rest}`;
}

/** A few words that say what was decided, such as "3 items filed as chair". */
function summarise(choices) {
  const what = choices.length === 1 ? choices[0][0].name : counted(choices.length, "item");
  const [label, ...others] = new Set(choices.map(([, label]) => label));
  if (others.length) return `${what} decided`;
  if (label === WITHDRAWN) return `${what} undecided again`;
  return label === null ? `${what} set aside` : `${what} filed as ${label}`;
}
