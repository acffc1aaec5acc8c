"""The arguments and options that several commands share."""

import csv
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from samekind.errors import InputError

LibraryPath = Annotated[Path, Argument(help="A folder that `fit` made.")]
Sources = Annotated[list[Path], Argument(help="Folders, manifests or files.")]
Layout = Annotated[
    str | None, Option(metavar="PATTERN", help="The folders' levels, such as '{domain}/x/{label}'.")
]
Columns = Annotated[
    str | None, Option(metavar="KEY=NAME,...", help="A manifest's own names, such as path=Image,object=SKU.")
]
EncoderName = Annotated[
    str | None, Option(metavar="NAME", help="fast (default), accurate, or a timm or CLIP-style model.")
]
RuntimeName = Annotated[
    Literal["onnx", "torch", "gpu"] | None,
    Option("--runtime", help="8 bits on the CPU, float32 on the CPU, or half precision on a GPU."),
]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Read and encode the files on this Dask cluster.")
]
Finetune = Annotated[
    Literal["last", "all"] | None, Option(help="Train the backbones too: the last stage, or all.")
]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace a file even if it may hold someone's work.")]
AllowRemovals = Annotated[
    bool, Option("--allow-removals", help="Let go of files that look like an unplugged disk.")
]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]


def column_names(text: str | None) -> dict[str, str] | None:
    """The title of each role in a `--columns` value, or None if the option was not given.

    >>> column_names("path=Image, object=SKU")
    {'path': 'Image', 'object': 'SKU'}
    """
    return None if text is None else key_values(text.split(","), "--columns")


def class_names(text: str | None) -> list[str] | None:
    """The names in a `--classes` value, which is one row of CSV, or None if the option was not given.

    >>> class_names('bed, "bolt, M3",lamp')
    ['bed', 'bolt, M3', 'lamp']
    """
    if text is None:
        return None
    # Line ends separate names too, as `--classes "$(cat names.txt)"` needs.
    rows = csv.reader(text.splitlines(), skipinitialspace=True)
    if names := [name for row in rows for name in row if name.strip()]:
        return names
    raise InputError("--classes names no class. Write it as NAME,NAME,...")


def key_values(texts: Iterable[str], option: str) -> dict[str, str]:
    """The KEY=VALUE texts as a dictionary. The error for a text without "=" names the `option`."""
    pairs = {}
    for text in texts:
        key, equals, value = text.partition("=")
        if not equals:
            raise InputError(f'{option} has "{text}". Write it as KEY=VALUE.')
        pairs[key.strip()] = value.strip()
    return pairs
