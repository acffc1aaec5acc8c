"""Decides which requests are answered.

Any site that a person visits can make their browser call a port on their machine, so the host, the origin and
a token are all checked.
"""

import json
import secrets
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from samekind.errors import InputError

_MIN_TOKEN_LENGTH = 16
_SECURITY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


@dataclass(frozen=True)
class Access:
    """The token that a server asks for, and what it allows.

    >>> access = Access.for_host("127.0.0.1", token=None, read_only=True)
    >>> access.token_is_new, access.only_loopback, len(access.token)
    (True, True, 32)
    """

    token: str
    """The secret that API requests must carry. Even loopback needs one, as all local users can reach it."""
    read_only: bool = False
    token_is_new: bool = False
    """Whether the token was generated for this server, and so must be shown to the user."""
    only_loopback: bool = False
    """Whether requests must be addressed to this machine's loopback."""
    only_columns: tuple[str, ...] | None = None
    """Unless it is None, the server only searches, and shows no paths and no further columns but these."""

    @classmethod
    def for_host(cls, host: str, token: str | None, read_only: bool) -> "Access":
        """The access rules for a server on this host, with a new token if none is given.

        With a token that is given, any host name is answered, so that a proxy may stand in front.
        """
        if token is None:
            token = secrets.token_urlsafe(24)
            return cls(token, read_only, token_is_new=True, only_loopback=_is_loopback(host))
        if len(token) < _MIN_TOKEN_LENGTH or not (token.isascii() and token.isprintable()) or " " in token:
            raise InputError(
                f"SAMEKIND_TOKEN must be at least {_MIN_TOKEN_LENGTH} ASCII characters, with no space. "
                "Set a longer one, or unset it."
            )
        return cls(token, read_only)

    def refusal(self, request: Request) -> tuple[int, str] | None:
        """The HTTP status and the message with which to refuse the request, or None if it is allowed."""
        headers = request.headers
        host, origin = headers.get("host", ""), headers.get("origin")
        # This stops DNS rebinding, in which another site's name is made to resolve to this machine.
        if self.only_loopback and not _is_loopback(_host_name(host)):
            cure = "To reach it by another name, set SAMEKIND_TOKEN."
            return 403, f"This server answers only at localhost. {cure}"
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


class AccessMiddleware:
    """Refuses what `Access` does not allow before a request's body is read, and adds security headers."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_SECURITY_HEADERS)
                headers.setdefault("Cache-Control", "private, no-cache")
            await send(message)

        refusal = self._access.refusal(Request(scope)) if scope["type"] == "http" else None
        respond = error_response(*refusal) if refusal else self._app
        await respond(scope, receive, send_with_headers)


def error_response(status: int, message: str) -> Response:
    """The message as a JSON response, escaped to ASCII since a file's name need not be valid Unicode."""
    return Response(json.dumps({"detail": message}), status, media_type="application/json")


def cookie_name(request: Request) -> str:
    """The name of the token's cookie. It includes the port, since browsers share cookies among ports."""
    return f"samekind-{request.scope['server'][1]}"


def _host_name(host_header: str) -> str:
    """The name in a Host header without its port, or "" if the header is malformed."""
    with suppress(ValueError):
        return urlsplit(f"//{host_header}").hostname or ""
    return ""


def _is_loopback(name: str) -> bool:
    with suppress(ValueError):
        return ip_address(name).is_loopback
    return name == "localhost"
