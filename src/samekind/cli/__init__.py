"""The `samekind` command. It calls the public API and prints what comes back."""

import io
import os
import sys

from samekind.cli.commands import app
from samekind.cli.terminal import warn
from samekind.errors import InputError
from samekind.training.launch import is_first_process


def main() -> None:
    # NumPy's threads would spin for long after each product, on the cores that the encoder needs next.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "18")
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
    """Whether a launcher's processes share the work, and so would all print the same.

    A cluster sets RANK for all that runs on a node, so that alone says nothing.
    """
    return arguments[:1] == ["bench"] or any(one.partition("=")[0] == "--finetune" for one in arguments)
