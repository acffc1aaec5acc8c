"""The `samekind` command. It calls the public API and prints what comes back."""

import atexit
import gc
import io
import os
import sys

from samekind.cli.commands import app
from samekind.cli.terminal import warn
from samekind.errors import InputError
from samekind.training.launch import is_first_process


def main() -> None:
    """Runs the command in `sys.argv`. Bad input is reported in one line, with the exit status 2."""
    # NumPy's threads would spin for long after each product, on the cores that the encoder needs next.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "18")
    # A large library is millions of lasting objects, which the collector would search again and again.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)  # or it would search them all once more as Python ends, to no use
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console that lacks a label's script
    if _trains_jointly(sys.argv[1:]) and not is_first_process():
        sys.stdout = io.StringIO()
    try:
        app(prog_name="samekind")
    except InputError as error:
        warn(f"Error: {error}")
        sys.exit(2)


def _trains_jointly(arguments: list[str]) -> bool:
    """Whether this command is one whose work a launcher's processes share, so that only one should print.

    The environment alone does not tell, since a cluster sets RANK for everything that runs on a node.
    """
    return arguments[:1] == ["bench"] or any(one.partition("=")[0] == "--finetune" for one in arguments)
