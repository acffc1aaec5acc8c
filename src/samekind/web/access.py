"""Who is answered. Any site that a person visits can make their browser call a port on their machine."""

import secrets
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from samekind.errors import InputError

_SHORTEST_TOKEN = 16
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


@dataclass(frozen=True)
class Access:
    token: str
    """Every user of a machine can reach its loopback, so there is always one."""
    read_only: bool = False
    token_is_new: bool = False
    only_loopback: bool = False
    """Whether requests must be addressed to this machine's loopback."""

    @classmethod
    def for_host(cls, host: str, token: str | None, read_only: bool) -> "Access":
        """A token is made if none is given. With one that is given, a proxy may stand in front."""
        if token is None:
            return cls(secrets.token_urlsafe(24), read_only, True, _is_loopback(host))
        if len(token) < _SHORTEST_TOKEN or not (token.isascii() and token.isprintable()) or " " in token:
            raise InputError(
                f"SAMEKIND_TOKEN must be at least {_SHORTEST_TOKEN} ASCII characters, with no space. "
                "Set a longer one, or unset it."
            )
        return cls(token, read_only)

    def refusal(self, request: Request) -> tuple[int, str] | None:
        headers = request.headers
        host, origin = headers.get("host", ""), headers.get("origin")
        # A stranger's name that resolves to this machine would make the page one of the stranger's own.
        if self.only_loopback and not _is_loopback(_name_in(host)):
            return (
                403,
                "This server answers only at localhost. To reach it by another name, set SAMEKIND_TOKEN.",
            )
        if origin is not None and origin.partition("://")[2].lower() != host.lower():
            return 403, "Requests from other sites are refused."
        if not request.scope["path"].startswith("/api/"):
            return None  # the page itself holds nothing of the library's
        if headers.get("sec-fetch-site") in ("cross-site", "same-site"):
            return 403, "Requests from other sites are refused."
        bearer = headers.get("authorization", "").removeprefix("Bearer ")
        given = bearer or request.cookies.get(cookie_name(request), "")
        if not secrets.compare_digest(given.encode(), self.token.encode()):
            return 401, (
                "This server needs its token, which is in the link that it printed, or in SAMEKIND_TOKEN. "
                "Send it as Authorization: Bearer TOKEN."
            )
        return None


class Gate:
    """It refuses before any of a request's body is read."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                headers.setdefault("Cache-Control", "private, no-cache")
            await send(message)

        answer = self._app
        if scope["type"] == "http" and (refusal := self._access.refusal(Request(scope))):
            answer = JSONResponse({"detail": refusal[1]}, refusal[0])
        await answer(scope, receive, send_guarded)


def cookie_name(request: Request) -> str:
    """Browsers share cookies among a host's ports, and each may serve another library."""
    return f"samekind-{request.scope['server'][1]}"


def _name_in(host_header: str) -> str:
    with suppress(ValueError):
        return urlsplit(f"//{host_header}").hostname or ""
    return ""


def _is_loopback(name: str) -> bool:
    with suppress(ValueError):
        return ip_address(name).is_loopback
    return name == "localhost"
