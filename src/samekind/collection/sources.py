"""Reads any mixture of folders, manifests and single files as one collection."""

import stat
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from samekind.collection.findings import Findings
from samekind.collection.folders.reader import read_folders
from samekind.collection.folders.scanning import LIBRARY_MARKER, KindOf
from samekind.collection.folders.stated_layout import StatedLayout
from samekind.collection.items import Collection, Item
from samekind.collection.manifests.header import HeaderFinder
from samekind.collection.manifests.reader import read_manifest
from samekind.collection.manifests.tables import TABLE_SUFFIXES
from samekind.collection.pairing import pair_items
from samekind.collection.repeats import Place
from samekind.collection.source_splits import source_splits
from samekind.errors import InputError
from samekind.phrases import some_of


class NothingToRead(InputError):
    """The sources are there, but hold no item."""


def read_collection(
    sources: Sequence[Path],
    kind_of: KindOf,
    *,
    layout: str | None = None,
    columns: Mapping[str, str] | None = None,
    pair_by_stem: bool = False,
) -> Collection:
    """The items of all sources, in their order: a manifest's by row, and a folder's sorted.

    `kind_of` gives a file's kind, or None for a format that is not read. `layout`, such as
    `{domain}/x/{label}`, applies to every folder, and `columns`, such as `{"path": "Image"}`, to every
    manifest. `pair_by_stem` gives one object to files like `c17.jpg` and `c17.stl`. A domain may hold several
    kinds here; see `split_by_kind`. Raises `InputError`, also where no item is found at all.
    """
    if not sources:
        raise InputError("No source was given. Name a folder, a manifest or a file.")
    sources = list(dict.fromkeys(sources))
    stated_layout = None if layout is None else StatedLayout(layout, kind_of)
    header_finder = HeaderFinder(columns or {})
    folders = [source for source in sources if _is_folder(source)]
    manifests = [source for source in sources if _is_manifest(source) and source not in folders]

    findings = Findings()
    if layout and not folders:
        findings.notes.append("The layout was not used, since no source is a folder.")
    if columns and not manifests:
        findings.notes.append("The column names were not used, since no source is a manifest.")

    splits = source_splits(folders, manifests, findings.notes)
    items_by_folder = read_folders(folders, splits, kind_of, stated_layout, findings)
    for source in sources:
        if source in items_by_folder:
            place = Place(source)
            for item in items_by_folder.pop(source):
                findings.add(item, place)
        elif _is_manifest(source):
            read_manifest(source, splits.get(source), kind_of, header_finder, findings)
        elif kind := kind_of(source):
            findings.add(Item(source.parent.resolve() / source.name, kind, domain=None), Place(source))
        else:
            findings.add_unread(source)  # a shell's `photos/*` brings along whatever lies there

    collection = findings.collection()
    if not collection.items:
        raise NothingToRead(_why_empty(sources, collection))
    if pair_by_stem:
        items = pair_items(collection.items, findings.listed_in_manifests(), collection.notes)
        return replace(collection, items=items)
    return collection


def _is_folder(source: Path) -> bool:
    try:
        is_folder = stat.S_ISDIR(source.stat().st_mode)
        is_library = is_folder and (source / LIBRARY_MARKER).exists()
    except FileNotFoundError as error:
        if source.parts[0] in ("http:", "https:"):
            raise InputError(f"{source} is a web address. Download the files first.") from error
        raise InputError(f"{source} does not exist. Name a folder, a manifest or a file.") from error
    except OSError as error:
        raise InputError(f"{source} cannot be opened ({error.strerror}). Check the path.") from error
    if is_library:
        raise InputError(f"{source} is a library. Name the folders or manifests that hold the files.")
    return is_folder


def _is_manifest(source: Path) -> bool:
    return source.suffix.lower() in TABLE_SUFFIXES


def _why_empty(sources: Sequence[Path], collection: Collection) -> str:
    sentences = [f"Nothing to read in {some_of([str(source) for source in sources])}.", *collection.notes]
    if collection.skipped:
        first = collection.skipped[0]
        sentences.append(f"Skipped: {len(collection.skipped):,}, starting with {first.path}: {first.reason}.")
    if any(map(_is_manifest, sources)):
        sentences.append("A manifest lists files by paths that are absolute, or relative to the manifest.")
    else:
        sentences.append(
            "Name pictures (such as JPEG), meshes (STL, OBJ) or point clouds (PLY, PCD), a folder of them, "
            "or a manifest (CSV or XLSX)."
        )
    return " ".join(sentences)
