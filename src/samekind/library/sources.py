"""What the API accepts as sources, and the items in them."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from samekind.collection import Collection, read_collection
from samekind.formats import kind_of
from samekind.progress import Progress

PathLike = str | os.PathLike[str]
Sources = PathLike | Iterable[PathLike]


def source_paths(sources: Sources) -> list[Path]:
    several = [sources] if isinstance(sources, str | os.PathLike) else sources
    return [Path(source).expanduser() for source in several]


def read_sources(
    sources: Sources,
    layout: str | None,
    columns: Mapping[str, str] | None,
    progress: Progress,
    *,
    pair_by_stem: bool = False,
) -> Collection:
    collection = read_collection(
        source_paths(sources), kind_of, layout=layout, columns=columns, pair_by_stem=pair_by_stem
    )
    for note in collection.notes:
        progress.note(note)
    return collection
