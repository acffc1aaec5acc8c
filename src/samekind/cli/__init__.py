"""The `samekind` command. It calls the public API and prints what comes back."""

import io
import os
import sys

from samekind.cli.commands import app
from samekind.cli.terminal import warn
from samekind.errors import InputError


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console that lacks a label's script
    if os.environ.get("RANK", "0") != "0":  # one of several training processes speaks for all
        sys.stdout = io.StringIO()
    try:
        app(prog_name="samekind")
    except InputError as error:
        warn(f"Error: {error}")
        sys.exit(2)
