// Calls to the server. Every failure becomes an Error whose message is fit to show.

import { useEffect, useState } from "./vendor/preact.js";

export function withQuery(path, values = {}) {
  const given = Object.entries(values).filter(([, value]) => value !== null && value !== undefined);
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}

export async function request(address, options) {
  let response;
  try {
    response = await fetch(address, options);
  } catch {
    throw new Error("samekind does not answer. Check that it is still running, then try again.");
  }
  if (response.ok) return response;
  const told = await response.json().catch(() => ({}));
  const message = told.detail ?? `samekind could not do that (error ${response.status}).`;
  throw Object.assign(new Error(message), { status: response.status });
}

export async function post(path, body) {
  const json = { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  const response = await request(path, { method: "POST", ...(body instanceof FormData ? { body } : json) });
  return response.json();
}

/** The JSON at an address. When only `revision` changes, the old data stays until the new has come. */
export function useJson(address, revision) {
  const [answer, setAnswer] = useState({});
  const [attempt, setAttempt] = useState(0);
  useEffect(() => {
    if (!address) return;
    let isWanted = true;
    request(address)
      .then((response) => response.json())
      .then(
        (data) => isWanted && setAnswer({ address, revision, data }),
        (error) => isWanted && setAnswer({ address, revision, error }),
      );
    return () => (isWanted = false);
  }, [address, revision, attempt]);
  const { data, error } = answer.address === address ? answer : {};
  return { data, error, isStale: answer.revision !== revision, retry: () => setAttempt(attempt + 1) };
}
