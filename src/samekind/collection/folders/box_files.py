"""Recognises a folder whose pictures are labelled with boxes, in the files of COCO, VOC, YOLO and others."""

import io
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from samekind.collection.folders.scanning import FoundFile, OtherFile
from samekind.collection.manifests.unsupported import BOX_KEY, has_box_titles
from samekind.formats.opening import open_regular
from samekind.formats.unreadable import UnreadableFile

_FILES_READ = 20  # of each suffix, since a picture without objects has an empty file
_BYTES_READ = 2**16  # at each end, since COCO lists all pictures before the first box
_XML_BOX = re.compile(r"<bndbox>|<box |<polygon label")
_YOLO_LINE = re.compile(r"\d+(?: +[01](?:\.\d+)?(?:e-\d+)?){4,}\s*$", re.MULTILINE)


def find_box_file(files: Sequence[FoundFile], others: Sequence[OtherFile]) -> Path | None:
    """One of the `others` that holds boxes or outlines for the pictures in `files`, or else None."""
    stems = {file.path.stem for file in files if file.kind == "image"} if others else set()
    read: Counter[str] = Counter()
    for _, path in others if stems else ():
        suffix = path.suffix.lower()
        if suffix in (".json", ".jsonl", ".xml", ".csv") or (suffix == ".txt" and path.stem in stems):
            read[suffix] += 1
            if read[suffix] <= _FILES_READ and _holds_boxes(suffix, _both_ends(path)):
                return path
    return None


def _holds_boxes(suffix: str, text: str) -> bool:
    if suffix == ".txt":
        return bool(_YOLO_LINE.match(text))
    if suffix == ".xml":
        return bool(_XML_BOX.search(text))
    if suffix == ".csv" and has_box_titles(re.findall(r"\w+", text.partition("\n")[0])):
        return True
    return bool(BOX_KEY.search(text))


def _both_ends(path: Path) -> str:
    """The text at the start and at the end of the file, or nothing if the file cannot be read."""
    with suppress(UnreadableFile, OSError), open_regular(path) as file:
        start = file.read(_BYTES_READ)
        file.seek(max(len(start), file.seek(0, io.SEEK_END) - _BYTES_READ))
        return (start + file.read()).decode("utf-8-sig", errors="replace")
    return ""
