// Signs in, by exchanging the server's token for a cookie.

import { request } from "../api.js";
import { html, useState } from "../vendor/preact.js";

const signIn = (token) =>
  request("api/session", { method: "POST", headers: { Authorization: `Bearer ${token}` } });

const tokenIn = (link) => link.replace(/^.*?#token=/, "");

/** Signs in with the token in the link that `serve` prints, and takes the token out of the address at once. */
export async function signInByLink() {
  addEventListener("hashchange", () => location.hash.startsWith("#token=") && location.reload());
  if (!location.hash.startsWith("#token=")) return;
  const token = tokenIn(location.hash);
  history.replaceState(null, "", "#/search");
  await signIn(token).catch(() => {}); // the form will ask
}

/** The form that asks for the token. With `isAgain`, the page had been signed in. */
export function SignIn({ isAgain }) {
  const [failure, setFailure] = useState();
  function submit(event) {
    event.preventDefault();
    signIn(tokenIn(event.target.elements.token.value.trim())).then(
      () => location.reload(),
      (error) => setFailure(error.status === 401 ? "That is not the token." : error.message),
    );
  }
  return html`
    <form class="state" onSubmit=${submit}>
      <img src="icon.svg" alt="" width="44" />
      <h1>This library needs a token</h1>
      ${isAgain && html`<p>You have been signed out, as happens when samekind is started again. Saved decisions are kept.</p>`}
      <p>Paste the link that samekind printed when it started, or its token.</p>
      <input name="token" type="password" aria-label="Token" pattern="\\s*[!-~]+\\s*" required autofocus />
      <button class="primary">Open</button>
      ${failure && html`<p class="fault" role="alert">${failure}</p>`}
    </form>
  `;
}
