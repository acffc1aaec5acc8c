"""Reads any mixture of folders, manifests and single files as one collection."""

import stat
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from samekind.collection.builder import CollectionBuilder
from samekind.collection.folders.scanning import LIBRARY_MARKER, scan
from samekind.collection.folders.stated_layout import StatedLayout
from samekind.collection.folders.to_items import FolderContents, read_folders
from samekind.collection.items import Collection, Item, KindOf
from samekind.collection.manifests.embedded import PictureFolder
from samekind.collection.manifests.frame_files import base_of
from samekind.collection.manifests.header import HeaderFinder
from samekind.collection.manifests.json_files import UnknownJson
from samekind.collection.manifests.searching import FileIndex
from samekind.collection.manifests.to_items import MANIFEST_SUFFIXES, ManifestReader
from samekind.collection.manifests.unsupported import HasBoxes
from samekind.collection.names import name_key
from samekind.collection.pairing import pair_items
from samekind.collection.repeated_files import Origin
from samekind.collection.whole_source_splits import whole_source_splits
from samekind.errors import InputError
from samekind.formats import content_digest
from samekind.phrases import counted, some_of


class NothingToRead(InputError):
    """The sources exist, but hold no file that can be an item."""


def read_collection(
    sources: Sequence[Path],
    kind_of: KindOf,
    *,
    layout: str | None = None,
    columns: Mapping[str, str] | None = None,
    pair_by_stem: bool = False,
    unpack_to: Path | None = None,
    needs_classes: bool = True,
) -> Collection:
    """Reads the sources as one collection, whose items come in the order of the sources.

    A manifest's items come by row, and a folder's are sorted. A domain may still hold several kinds here; see
    `split_by_kind`. Raises `InputError`, which is `NothingToRead` where no item is found.

    - `kind_of` gives a file's kind, or None for a format that is not read.
    - `layout`, such as `{domain}/x/{label}`, applies to every folder.
    - `columns`, such as `{"path": "Image"}`, applies to every manifest.
    - `pair_by_stem` gives one object to files like `c17.jpg` and `c17.stl`.
    - `unpack_to` is the folder for the pictures that a parquet file embeds.
    - `needs_classes` refuses sources that have boxes in place of classes. Otherwise a note names the boxes.

    >>> from tempfile import TemporaryDirectory
    >>> from samekind.formats import kind_of
    >>> with TemporaryDirectory() as folder:
    ...     for name in ("photo/chair/1.jpg", "photo/lamp/2.jpg", "sketch/chair/3.png"):
    ...         Path(folder, name).parent.mkdir(parents=True)
    ...         Path(folder, name).touch()
    ...     collection = read_collection([Path(folder)], kind_of)
    >>> [(item.path.name, item.domain, item.label) for item in collection.items]
    [('1.jpg', 'photo', 'chair'), ('2.jpg', 'photo', 'lamp'), ('3.png', 'sketch', 'chair')]
    """
    if not sources:
        raise InputError("No source was given. Name a folder, a manifest or a file.")
    sources = list(dict.fromkeys(sources))
    stated_layout = None if layout is None else StatedLayout(layout, kind_of)
    builder = CollectionBuilder()
    reader = ManifestReader(kind_of, HeaderFinder(columns or {}), PictureFolder(unpack_to), builder)
    folders = [source for source in sources if _is_folder(source)]
    manifests = _manifests_among([source for source in sources if source not in folders], reader)
    if layout and not folders:
        builder.notes.append("The layout was not used, since no source is a folder.")

    splits = whole_source_splits(folders, manifests, builder.notes)
    contents = read_folders(folders, splits, stated_layout, reader)
    if columns and not manifests and not any(folder.exports for folder in contents.values()):
        builder.notes.append("The column names were not used, since no source is a manifest.")
    given = _index_of(folders, kind_of)
    named = set(map(_absolute, manifests))
    domains = {export.path: export.domain for folder in contents.values() for export in folder.exports}
    for path in named:
        builder.discard_unknown_format(path)
    for source in sources:
        if source in contents:
            _add_folder(source, contents[source], named, reader)
        elif source in manifests:
            below, domain = _index_of([base_of(source)], kind_of), domains.get(_absolute(source))
            reader.read(source, splits.get(source), given, below, domain)
        elif kind := kind_of(source):
            builder.add(Item(str(_absolute(source)), kind, domain=None), Origin(source))
        else:
            builder.add_unknown_format(source)  # a shell's `photos/*` brings along whatever lies there
    for source, folder in contents.items():
        _add_unlisted(source, folder.covered, builder)

    collection = builder.build()
    if not collection.items:
        raise NothingToRead(_why_empty(sources, collection, bool(manifests)))
    if not manifests:
        _check_for_boxes(collection, contents.values(), needs_classes)
    if pair_by_stem:
        items = pair_items(collection.items, builder.listed_in_manifests(), collection.notes)
        return replace(collection, items=items)
    return collection


def _absolute(file: Path) -> Path:
    """The file's path with the links in its folders resolved, as a scan gives it."""
    return file.parent.resolve() / file.name


def _is_folder(source: Path) -> bool:
    """Whether the source is a folder. Raises `InputError` if it cannot be reached, or is a library."""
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


def _manifests_among(files: Sequence[Path], reader: ManifestReader) -> list[Path]:
    """The files that have a manifest's suffix, and are not clouds saved as .txt.

    Where items are named too, as by a shell's `photos/*`, JSON of boxes or of an unknown form is no manifest.
    """
    manifests = [
        file for file in files if file.suffix.lower() in MANIFEST_SUFFIXES and reader.kind_of(file) is None
    ]
    if not any(map(reader.kind_of, files)):
        return manifests
    return [file for file in manifests if file.suffix.lower() != ".json" or _has_known_form(file, reader)]


def _has_known_form(json_file: Path, reader: ManifestReader) -> bool:
    try:
        reader.header(json_file)
    except (UnknownJson, HasBoxes):
        return False
    return True


def _index_of(folders: Sequence[Path], kind_of: KindOf) -> FileIndex:
    """An index of the files in these folders, which are scanned only if a manifest's row needs it."""
    return FileIndex(
        lambda: [file.path for folder in folders for file in scan(folder, kind_of, CollectionBuilder())[0]]
    )


def _add_folder(source: Path, folder: FolderContents, named: set[Path], reader: ManifestReader) -> None:
    """Adds a folder's items, and those of its label files that are not among the `named` manifests."""
    builder = reader.builder
    origin = Origin(source)
    for item in folder.items:
        builder.add(item, origin)
    exports = [export for export in folder.exports if export.path not in named]
    if exports:
        names = some_of([str(export.path) for export in exports], limit=3)
        builder.notes.append(f"The labels of {source} are read from {names}.")
    for path, domain, split in exports:
        builder.discard_unknown_format(path)
        with suppress(OSError):  # reported when it is read
            builder.label_files[path] = content_digest(path)
        reader.read(path, split, FileIndex(list), _index_of([path.parent], reader.kind_of), domain)


def _check_for_boxes(collection: Collection, folders: Iterable[FolderContents], needs_classes: bool) -> None:
    """Notes the folders that are labelled with boxes, or refuses one if no other source has classes."""
    for box_file in filter(None, (folder.box_file for folder in folders)):
        if needs_classes and len({item.label for item in collection.items} - {None}) < 2:
            raise HasBoxes(box_file, " To read the pictures without labels, pass --layout '*'.")
        collection.notes.append(f"The boxes or outlines in {box_file} are not supported, and were not read.")


def _add_unlisted(source: Path, covered: Sequence[Item], builder: CollectionBuilder) -> None:
    """Adds the files below a label file that no row has listed.

    They keep their folders' names as labels only if most rows show that the folders are the classes.
    """
    unlisted = [item for item in covered if item.location not in builder]
    if not unlisted:
        return
    labelled = [(item, label) for item in covered if (label := builder.label_of(item.location))]
    agreeing = sum(name_key(item.label or "") == name_key(label) for item, label in labelled)
    are_classes = 2 * agreeing > len(labelled)
    outcome = "labelled by their folders" if are_classes else "unlabelled"
    builder.notes.append(
        f"In {source}, but in no row of its label files, and so {outcome}: "
        f"{counted(len(unlisted), 'file')}, such as {unlisted[0].path}."
    )
    for item in unlisted:
        builder.add(item if are_classes else replace(item, label=None), Origin(source))


def _why_empty(sources: Sequence[Path], collection: Collection, has_manifest: bool) -> str:
    """The message for sources that hold no item, with every note that may explain it."""
    sentences = [f"Nothing to read in {some_of([str(source) for source in sources])}.", *collection.notes]
    if collection.skipped:
        first = collection.skipped[0]
        sentences.append(f"Skipped: {len(collection.skipped):,}, starting with {first.path}: {first.reason}.")
    if has_manifest:
        sentences.append("A manifest lists files by paths that are absolute, or relative to the manifest.")
    else:
        sentences.append(
            "Name pictures (such as JPEG), meshes (STL, OBJ) or point clouds (PLY, PCD), a folder of them, "
            "or a manifest (CSV, XLSX, JSON or parquet)."
        )
    return " ".join(sentences)
