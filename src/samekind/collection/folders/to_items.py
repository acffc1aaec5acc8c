"""Turns folders into items. They are read together, since one folder's name and layout bear on another's."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from samekind.collection.folders.box_files import find_box_file
from samekind.collection.folders.exports import Exports, find_exports
from samekind.collection.folders.inferred_layout import InferredLayout
from samekind.collection.folders.levels import Annotation, Levels, levels_of
from samekind.collection.folders.model_folders import find_model_folders, without_model_folders
from samekind.collection.folders.scanning import FoundFile, OtherFile, scan
from samekind.collection.folders.stated_layout import StatedLayout
from samekind.collection.generic_names import is_informative, is_neutral
from samekind.collection.items import Item
from samekind.collection.manifests.parquet_files import name_without_shard
from samekind.collection.manifests.to_items import MANIFEST_SUFFIXES, ManifestReader
from samekind.collection.names import loose_key
from samekind.collection.split_names import is_held_out, prevailing_split, split_named
from samekind.errors import InputError
from samekind.phrases import counted, some_of

_Annotated = dict[Path, list[tuple[FoundFile, Annotation]]]
"""The files of each source, each with its annotation."""


class Export(NamedTuple):
    """A tool's label file in a source, with the domain and the split that its place gives its rows."""

    path: Path
    domain: str
    split: str | None


class FolderContents(NamedTuple):
    """What one source folder holds."""

    items: list[Item]
    """The items whose annotations follow from their paths."""
    exports: list[Export]
    covered: list[Item]
    """The files that lie below one of `exports`, each labelled with its folder's name, if it has one."""
    box_file: Path | None
    """A file that holds boxes, if the folder has fewer than two classes and no other labels."""


def read_folders(
    sources: Sequence[Path],
    splits: Mapping[Path, str],
    layout: StatedLayout | None,
    reader: ManifestReader,
) -> dict[Path, FolderContents]:
    """The contents of each folder. `splits` gives the split of each source that is one split as a whole.

    With a stated `layout`, the paths alone give the labels, and no label file is looked for.
    """
    builder = reader.builder
    exports, others = {}, {}
    for source in sources:
        found, others[source] = scan(source, reader.kind_of, builder)
        exports[source] = Exports([], [], found) if layout else find_exports(found, others[source], reader)
        if not found and not exports[source].manifests:
            builder.notes.append(f"{source} holds no file in a format that is read.")
    files = {source: one.uncovered for source, one in exports.items() if one.uncovered}
    if layout:
        annotated = _annotate_as_stated(files, layout, builder.notes)
    else:
        annotated = _annotate_as_inferred(files, builder.notes)

    domains = _domain_names({source: _non_neutral_names(source) for source in sources})
    contents = {}
    for source, (manifests, covered, uncovered) in exports.items():
        domain, split = domains[source], splits.get(source)
        items = list(_items(annotated.get(source, []), split))
        by_folder = [(file, _annotation_by_folder(file.levels, domain)) for file in covered]
        has_labels = layout or manifests or len({item.label for item in items} - {None}) > 1
        contents[source] = FolderContents(
            items,
            [_export(manifest, domain, split) for manifest in manifests],
            list(_items(by_folder, split)),
            None if has_labels else find_box_file(uncovered, others[source]),
        )
    return contents


def _export(manifest: OtherFile, domain: str, split: str | None) -> Export:
    """A label file in a source of this domain and split. Its folders or its name may state a split too."""
    own_split = _split_among((*manifest.levels, name_without_shard(manifest.path)))
    return Export(manifest.path, domain, prevailing_split([own_split, split]))


def _annotation_by_folder(levels: Levels, domain: str) -> Annotation:
    """The annotation whose label is the innermost folder that is neither a container nor a split."""
    label = next(filter(is_informative, reversed(levels)), None)
    return Annotation(domain, label=label, split=_split_among(levels))


def _split_among(names: Levels) -> str | None:
    """The split that some of the names on a path stand for, if any does."""
    return prevailing_split(name for name in reversed(names) if split_named(name))


def _annotate_as_inferred(files: Mapping[Path, list[FoundFile]], notes: list[str]) -> _Annotated:
    """Annotates the files by each source's inferred layout, and notes how each source was read."""
    model_folders = find_model_folders(files)
    files = {source: without_model_folders(found, model_folders[source]) for source, found in files.items()}
    layouts = {source: InferredLayout(found) for source, found in files.items()}
    top_classes = {name for layout in layouts.values() for name in layout.top_classes()}
    for source, layout in layouts.items():
        if layout.wrappers:
            layouts[source] = InferredLayout(files[source], top_classes)
    wrappers = {source: one.wrappers for source, one in layouts.items() if not one.has_domain_folders}
    domains = _domain_names({source: _non_neutral_names(source) + wrappers[source] for source in wrappers})

    annotated = {}
    for source, layout in layouts.items():
        domain = domains.get(source, "")
        notes.append(f"{source} is read as {layout.description(domain)}")
        if model_folders[source]:
            notes.append(f"In {source}, {layout.note_on_model_folders(model_folders[source])}")
        annotations = layout.annotations(domain)
        if not any(annotation.label for annotation in annotations.values()):
            notes.extend(_note_on_manifests(source, files[source]))
        annotated[source] = [(file, annotations[file.levels]) for file in files[source]]
    return annotated


def _note_on_manifests(source: Path, found: list[FoundFile]) -> Iterator[str]:
    """Yields a note that points to the tables in an unlabelled folder, if it holds any."""
    tables = {path.name for path in source.iterdir() if path.suffix.lower() in MANIFEST_SUFFIXES}
    clouds = {file.path.name for file in found if file.kind == "points" and not file.levels}  # as a .txt
    if names := sorted(tables - clouds):
        yield f"If the labels are in a manifest there ({some_of(names)}), name that instead of the folder."


def _annotate_as_stated(
    files: Mapping[Path, list[FoundFile]], layout: StatedLayout, notes: list[str]
) -> _Annotated:
    """Annotates the files that fit the stated layout, and notes how many do not."""
    domains = _domain_names({source: _non_neutral_names(source) for source in files})
    annotated: _Annotated = {source: [] for source in files}
    for source, found in files.items():
        unmatched = []
        for file in found:
            name = file.location.rpartition(os.sep)[2]
            if (annotation := layout.annotation(file.levels, name, domains[source])) is not None:
                annotated[source].append((file, annotation))
            else:
                unmatched.append(file)
        if not unmatched:
            continue
        example = "/".join([*unmatched[0].levels, unmatched[0].path.name])
        if not annotated[source]:
            raise InputError(
                f"No file in {source} fits the layout '{layout.text}' (one of them is {example}). "
                "Give the layout one level for each folder below the source."
            )
        notes.append(
            f"Left out of {source} for not fitting the layout: {counted(len(unmatched), 'file')}, "
            f"such as {example}."
        )
    return annotated


def _items(annotated: list[tuple[FoundFile, Annotation]], source_split: str | None) -> Iterator[Item]:
    """Yields an item for each file, except for a link with the same annotation as its target.

    A link with another annotation is a second opinion on the file, and is kept.
    """
    has_links = any(file.is_link for file, _ in annotated)
    seen = {(file.location, one) for file, one in annotated if not file.is_link} if has_links else set()
    splits = {split: prevailing_split([split, source_split]) for split in {one.split for _, one in annotated}}
    for file, annotation in annotated:
        if file.is_link:
            if (target := (str(file.path.resolve()), annotation)) in seen:
                continue
            seen.add(target)
        split = splits[annotation.split]
        domain, label, object_name, _ = annotation
        yield Item(file.location, file.kind, domain, label, object_name, is_held_out(split), split=split)


def _non_neutral_names(source: Path) -> Levels:
    """The names on the source's path that are not neutral, so that `amazon/train` ends in "amazon"."""
    return tuple(name for name in levels_of(source) if not is_neutral(name)) or (source.name or str(source),)


def _domain_names(folders: Mapping[Path, Levels]) -> dict[Path, str]:
    """The shortest ending of each folder's path that tells it from the others: `photos`, or `2024/photos`."""
    distinct = set(folders.values())
    unique: dict[Levels, str] = {}
    for length in range(1, max(map(len, distinct), default=0) + 1):
        endings = {names: "/".join(names[-length:]) for names in distinct}
        counts = Counter(map(loose_key, endings.values()))
        for names, ending in endings.items():
            if counts[loose_key(ending)] == 1:
                unique.setdefault(names, ending)
    return {source: unique.get(names, names[-1]) for source, names in folders.items()}
