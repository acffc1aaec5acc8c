// Calls to the server. Every failure becomes an Error whose message is fit to show.

import { useEffect, useState } from "./vendor/preact.js";

/** The path with a query string of those values that are neither null nor undefined. An array repeats its name. */
export function withQuery(path, values = {}) {
  const given = Object.entries(values)
    .flatMap(([name, value]) => [value].flat().map((one) => [name, one]))
    .filter(([, value]) => value !== null && value !== undefined);
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}

const connection = new EventTarget();
const report = (state) => connection.dispatchEvent(new CustomEvent("state", { detail: state }));

/** How the latest request fared: "answered", "unanswered" or "signed out". */
export function useConnection() {
  const [state, setState] = useState("answered");
  useEffect(() => {
    const follow = (event) => setState(event.detail);
    connection.addEventListener("state", follow);
    return () => connection.removeEventListener("state", follow);
  }, []);
  return state;
}

/** Like `fetch`, but it throws on an error status too. The Error then has that `status`. */
export async function request(address, options) {
  let response;
  try {
    response = await fetch(address, options);
  } catch (error) {
    if (options?.signal?.aborted) throw error;
    report("unanswered");
    throw new Error("samekind does not answer. Check that it is still running, then try again.");
  }
  report(response.status === 401 ? "signed out" : "answered");
  if (response.ok) return response;
  const body = await response.json().catch(() => ({}));
  const message = body.detail ?? `samekind could not do that (error ${response.status}).`;
  throw Object.assign(new Error(message), { status: response.status });
}

let check;

/** Finds out for `useConnection` how a request fares now. A picture that fails to load does not say why. */
export function checkConnection() {
  check ??= request("api/library")
    .catch(() => {})
    .finally(() => (check = undefined));
}

/** Posts a form, or any other value as JSON, and resolves to the JSON of the response. */
export async function post(path, body, signal) {
  const json = { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  const response = await request(path, { method: "POST", signal, ...(body instanceof FormData ? { body } : json) });
  return response.json();
}

/**
 * Fetches the JSON at an address, and again whenever `revision` changes. Without an address, it does nothing.
 * When only `revision` has changed, the old data stays, marked `isStale`, until the new data has come.
 */
export function useJson(address, revision) {
  const [answer, setAnswer] = useState({});
  const [attempt, setAttempt] = useState(0);
  useEffect(() => {
    if (!address) return;
    let isCurrent = true;
    request(address)
      .then((response) => response.json())
      .then(
        (data) => isCurrent && setAnswer({ address, revision, data }),
        (error) => isCurrent && setAnswer({ address, revision, error }),
      );
    return () => (isCurrent = false);
  }, [address, revision, attempt]);
  const { data, error } = answer.address === address ? answer : {};
  return { data, error, isStale: answer.revision !== revision, retry: () => setAttempt(attempt + 1) };
}
