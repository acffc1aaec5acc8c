"""The files that a data frame is saved as: a CSV manifest, and a record of where its paths start.

The frame's relative paths start from the working folder, and not from where the manifest is kept.
"""

import json
import re
import secrets
from pathlib import Path

from samekind.errors import InputError

FRAMES = ".frames"
"""The folder that holds saved frames. Being hidden, it is never scanned."""
PICTURES = "pictures"
"""The folder beside a saved frame for the pictures that it embeds."""

_FILE_NAME = re.compile(r"frame-[0-9a-f]{16}\.csv")


def manifest_in(folder: Path, digest: str) -> Path:
    """The path at which a frame with this hexadecimal digest is saved."""
    return folder / f"frame-{digest[:16]}.csv"


def is_saved_frame(manifest: Path) -> bool:
    return manifest.parent.name == FRAMES and bool(_FILE_NAME.fullmatch(manifest.name))


def base_file(manifest: Path) -> Path:
    """The file that records the folder which a saved frame's paths start from."""
    return manifest.with_suffix(".json")


def base_of(manifest: Path) -> Path:
    """The folder that any manifest's relative paths start from."""
    if not is_saved_frame(manifest):
        return manifest.parent
    try:
        return manifest.parent / str(json.loads(base_file(manifest).read_bytes())["base"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"{base_file(manifest)} is missing or damaged. Fit the data frame onto the library again."
        ) from error


def write_base(manifest: Path, base: Path) -> None:
    """Record where the saved frame's paths start. Its own folder is recorded so that it may move."""
    recorded = "." if base == manifest.parent else str(base)
    _write(base_file(manifest), json.dumps({"base": recorded}).encode())


def write_table(manifest: Path, content: bytes, base: Path) -> Path:
    """Write a frame's manifest and its base, and return the manifest's path."""
    write_base(manifest, base)
    _write(manifest, content)
    return manifest


def _write(file: Path, content: bytes) -> None:
    """Replace the file in one step, since an update may be reading it."""
    unfinished = file.with_name(f"{secrets.token_hex(8)}.part")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        unfinished.write_bytes(content)
        unfinished.replace(file)
    except OSError as error:
        raise InputError(
            f"The data frame cannot be saved in {file.parent} ({error.strerror}). Check that there is free "
            "space, and that you may write there."
        ) from error
