"""The list of commands. Their docstrings are the text of `--help`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from samekind.cli.audit import audit
from samekind.cli.bench import bench
from samekind.cli.export import export
from samekind.cli.fit import fit, update
from samekind.cli.info import info
from samekind.cli.predict import predict
from samekind.cli.review import rename, review
from samekind.cli.search import embed, evaluate, search
from samekind.cli.serve import serve
from samekind.cli.terminal import say

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version  # slow to import

        say(f"samekind {version('samekind')}")
        raise typer.Exit


@app.callback()
def options(
    _: Annotated[bool, Option("--version", callback=_show_version, help="Print the version.")] = False,
) -> None:
    """Search across pictures and 3D models, and find the wrong labels."""


@app.command()
def demo(folder: Annotated[Path, Argument(help="Where to put it all.")] = Path("samekind-demo")) -> None:
    """Fit, search and audit a small synthetic collection."""
    from samekind.cli.demo import run_demo

    run_demo(folder)


_COMMANDS = (fit, search, predict, audit, review, rename, export, update, embed, evaluate, info, serve, bench)
for command in _COMMANDS:
    app.command()(command)
