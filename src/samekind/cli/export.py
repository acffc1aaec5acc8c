"""The command that writes a library out."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

import samekind
from samekind.cli.options import LibraryPath, Overwrite
from samekind.cli.terminal import TerminalProgress, say, say_table
from samekind.errors import InputError
from samekind.phrases import counted

if TYPE_CHECKING:
    from samekind.library import Exported


def export(
    library: LibraryPath,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="The .csv or .onnx to write.")
    ] = None,
    folder: Annotated[
        Path | None, Option(metavar="DIR", help="Write the clean collection into this new folder.")
    ] = None,
    accept: Annotated[
        float | None,
        Option(metavar="P", help="Apply suggestions this confident, and leave out other flagged items."),
    ] = None,
    link: Annotated[bool, Option("--link", help="Fill the folder with links, and not copies.")] = False,
    onnx: Annotated[
        bool, Option("--onnx", help="Write a model from a picture to its vector instead.")
    ] = False,
    overwrite: Overwrite = False,
) -> None:
    """Write the clean collection as a folder, or the manifest with the reviewed labels."""
    if folder and (output or onnx):
        raise InputError("--folder does not go with -o or --onnx. Run an export for each.")
    if folder:
        opened = samekind.Library(library, TerminalProgress())
        show_exported(opened.export_folder(folder, accept=accept, link=link), accept)
        return
    if accept is not None or link:
        raise InputError("--accept and --link are for a folder. Pass --folder DIR in place of -o.")
    if output is None:
        raise InputError("Say what to write: --folder DIR for the files, or -o FILE for the manifest.")
    opened = samekind.Library(library)
    if onnx or output.suffix.lower() == ".onnx":
        opened.export_onnx(output, overwrite=overwrite)
        say(f"Wrote {output}. It takes `image`, as (height, width, 3) bytes, and gives `vector`.")
    else:
        opened.export(output, overwrite=overwrite)
        say(f"Wrote {output}, with {counted(opened.info().reviewed, 'reviewed item')}.")


def show_exported(exported: "Exported", accept: float | None) -> None:
    """Prints how many items a folder got, how many were changed or left out, and what remains in doubt."""
    say(f"Wrote {counted(exported.items, 'item')} to {exported.folder}.")
    if exported.changes:
        counts = Counter((change.action, change.reason) for change in exported.changes)
        say_table(("action", "reason", "items"), [(*key, f"{n:,}") for key, n in sorted(counts.items())])
        say(f"{exported.folder / 'changes.csv'} lists them.")
    if exported.unlabelled:
        say(f"Without a label, and so in `unlabelled`: {counted(exported.unlabelled, 'item')}.")
    if exported.still_flagged:
        advice = " Review them, or pass --accept 0.9." if accept is None else ""
        say(f"Flagged, and kept as labelled: {counted(exported.still_flagged, 'item')}.{advice}")
    if exported.test_items_changed:
        say(
            f"Relabelled or left out without a review: {counted(exported.test_items_changed, 'test item')}. "
            "That can flatter a model's score on the rest, so review those."
        )
