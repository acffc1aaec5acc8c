"""The `samekind serve` command, which starts the web server and opens its page."""

import os
import sys
import webbrowser
from contextlib import ExitStack
from dataclasses import replace
from typing import Annotated

from typer import Option

from samekind.cli.options import LibraryPath
from samekind.cli.terminal import TerminalProgress, say, warn


def serve(
    library: LibraryPath,
    port: Annotated[
        int | None, Option(metavar="N", min=0, max=65535, help="By default 8765, or any if that is taken.")
    ] = None,
    host: Annotated[
        str, Option(metavar="ADDRESS", help="To listen on. By default, this machine only.")
    ] = "127.0.0.1",
    read_only: Annotated[bool, Option("--read-only", help="Allow no reviews and no refit.")] = False,
    only_columns: Annotated[
        str | None,
        Option(metavar="NAME,...", help="Serve only the search API, with these columns and no paths."),
    ] = None,
    browser: Annotated[bool, Option(help="Open the page, if this is a desktop's terminal.")] = True,
) -> None:
    """Open a page to search and review in, with a JSON API."""
    from samekind import Library
    from samekind.web import Access, Server

    access = Access.for_host(host, os.environ.get("SAMEKIND_TOKEN"), read_only)
    if only_columns is not None:
        titles = tuple(title.strip() for title in only_columns.split(",") if title.strip())
        access, browser = replace(access, only_columns=titles), False
    server = Server(Library(library, TerminalProgress()), access, host, port)
    say(f"Serving {library} at {server.link}")
    if access.token_is_new:
        warn("Whoever has that link is let in. For a token that lasts, as scripts need, set SAMEKIND_TOKEN.")
    if not access.only_loopback:
        warn("Nothing is encrypted, unless a proxy in front does that.")
    warn("Press Ctrl+C to stop.")
    # Without a display, Python would start a text browser in this terminal.
    has_desktop = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
    with ExitStack() as files:
        if browser and has_desktop and sys.stdout.isatty():
            webbrowser.open(files.enter_context(server.redirecting_file()).as_uri())
        server.run()
