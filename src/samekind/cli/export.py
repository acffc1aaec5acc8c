"""The command that writes a library out."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

import samekind
from samekind.cli.options import (
    LibraryPath,
    Overwrite,
)
from samekind.cli.terminal import say
from samekind.phrases import counted

if TYPE_CHECKING:
    pass


def export(
    library: LibraryPath,
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="The .csv or .onnx to write.")],
    onnx: Annotated[
        bool, Option("--onnx", help="Write a model from a picture to its vector instead.")
    ] = False,
    overwrite: Overwrite = False,
) -> None:
    """Write the manifest, with its columns and the reviewed labels."""
    opened = samekind.Library(library)
    if onnx or output.suffix.lower() == ".onnx":
        opened.export_onnx(output, overwrite=overwrite)
        say(f"Wrote {output}. It takes `image`, as (height, width, 3) bytes, and gives `vector`.")
    else:
        opened.export(output, overwrite=overwrite)
        say(f"Wrote {output}, with {counted(opened.info().reviewed, 'reviewed item')}.")
