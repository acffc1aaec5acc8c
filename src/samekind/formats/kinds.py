"""Which kind of item a file holds, going by its name."""

from pathlib import Path

from samekind.formats import images

_KIND_BY_SUFFIX = {
    **dict.fromkeys(images.SUFFIXES, "image"),
}


def kind_of(path: Path) -> str | None:
    """The file's kind, or None for a format that is not read. The file is not opened."""
    return _KIND_BY_SUFFIX.get(path.suffix.lower())
