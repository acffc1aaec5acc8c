"""Opens the listening socket, and runs the application on it with uvicorn."""

import html
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import uvicorn

from samekind.errors import InputError
from samekind.library import Library
from samekind.web.access import Access
from samekind.web.app import create_app

_DEFAULT_PORT = 8765


class Server:
    """A server for one library. It listens as soon as it is made, and answers once `run` is called.

    `link` is the address to show to the user. It includes the token if the token was generated.
    """

    def __init__(self, library: Library, access: Access, host: str, port: int | None) -> None:
        self._library, self._app = library, create_app(library, access)
        self._socket = _listening_socket(host, port)
        # Without this option, which connections inherit, a response's body waits 40 ms for its headers to be
        # acknowledged. asyncio sets it only on the sockets that it makes.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        name = socket.gethostname() if host in ("0.0.0.0", "::") else host
        url_host = f"[{name}]" if ":" in name else name
        address = f"http://{url_host}:{self._socket.getsockname()[1]}/"
        # A browser sends no fragment, so no log sees it.
        self._link_with_token = f"{address}#token={access.token}"
        self.link = self._link_with_token if access.token_is_new else address

    @contextmanager
    def redirecting_file(self) -> Iterator[Path]:
        """A temporary private HTML file that redirects to the page with its token.

        The browser is opened on this file and not on the link, since all local users can read its command
        line.
        """
        with TemporaryDirectory(prefix="samekind-") as folder:
            file, link = Path(folder) / "open.html", html.escape(self._link_with_token)
            file.write_text(
                f'<!doctype html><meta charset="utf-8"><meta http-equiv="refresh" content="0;url={link}">'
                f'<a href="{link}">Open samekind</a>',
                encoding="utf-8",
            )
            yield file

    def run(self) -> None:
        """Answers requests until the process is interrupted."""
        threading.Thread(target=self._warm_up, daemon=True).start()
        config = uvicorn.Config(
            self._app,
            ws="none",
            log_level="warning",
            access_log=False,
            server_header=False,
            timeout_graceful_shutdown=3,
        )
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([self._socket])

    def _warm_up(self) -> None:
        """Loads the encoder, and indexes the items' names, ahead of the first query."""
        with suppress(InputError):  # the first query will say why, and reviewing needs no encoder
            self._library.load_encoder()
            if self._library.info().reads_words:
                self._library.query("a photo")
        self._app.state.served.refresh()


def _listening_socket(host: str, port: int | None) -> socket.socket:
    """A socket on the given port. Without one, it is on the default port or, if that is taken, on any."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    if port is None:
        with suppress(OSError):
            return socket.create_server((host, _DEFAULT_PORT), family=family)
    try:
        return socket.create_server((host, port or 0), family=family)
    except OSError as error:
        raise InputError(
            f"samekind cannot listen on {host} ({error.strerror}). Choose another --port or --host."
        ) from error
