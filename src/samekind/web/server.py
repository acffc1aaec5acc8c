"""The socket, and the process that answers on it."""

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

_USUAL_PORT = 8765


class Server:
    def __init__(self, library: Library, access: Access, host: str, port: int | None) -> None:
        """It listens from now on, and answers once it runs."""
        self._library, self._app = library, create_app(library, access)
        self._socket = _listening(host, port)
        # Connections inherit it. asyncio sets it only on sockets that it made, and without it a response's
        # body waits 40 ms for its headers to be acknowledged.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        name = {"0.0.0.0": socket.gethostname(), "::": socket.gethostname()}.get(host, host)
        address = f"http://{f'[{name}]' if ':' in name else name}:{self._socket.getsockname()[1]}/"
        # A browser sends no fragment, so no log sees it.
        self._entrance = f"{address}#token={access.token}"
        self.link = self._entrance if access.token_is_new else address

    @contextmanager
    def redirecting_file(self) -> Iterator[Path]:
        """A private page that leads here with the token. All users can read a browser's command line."""
        with TemporaryDirectory(prefix="samekind-") as folder:
            file, link = Path(folder) / "open.html", html.escape(self._entrance)
            file.write_text(
                f'<!doctype html><meta charset="utf-8"><meta http-equiv="refresh" content="0;url={link}">'
                f'<a href="{link}">Open samekind</a>',
                encoding="utf-8",
            )
            yield file

    def run(self) -> None:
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
        with suppress(InputError):  # the first query will say why, and reviewing needs no encoder
            self._library.load_encoder()
            if self._library.info().reads_words:
                self._library.query("a photo")


def _listening(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    if port is None:
        with suppress(OSError):
            return socket.create_server((host, _USUAL_PORT), family=family)
    try:
        return socket.create_server((host, port or 0), family=family)
    except OSError as error:
        raise InputError(
            f"samekind cannot listen on {host} ({error.strerror}). Choose another --port or --host."
        ) from error
