"""Folders to items. They are read together, since one folder's name and layout bear on another's."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from samekind.collection.findings import Findings
from samekind.collection.folders.filing import Filing
from samekind.collection.folders.inferred_layout import InferredLayout
from samekind.collection.folders.model_folders import find_model_folders, out_of_model_folders
from samekind.collection.folders.neutral_levels import is_neutral
from samekind.collection.folders.scanning import FoundFile, KindOf, Levels, levels_of, scan
from samekind.collection.folders.stated_layout import StatedLayout
from samekind.collection.items import Item
from samekind.collection.manifests.tables import TABLE_SUFFIXES
from samekind.collection.names import loose_key
from samekind.collection.splits import is_held_out, prevailing
from samekind.errors import InputError
from samekind.phrases import counted, some_of

_Filed = dict[Path, list[tuple[FoundFile, Filing]]]


def read_folders(
    sources: Sequence[Path],
    splits: Mapping[Path, str],
    kind_of: KindOf,
    layout: StatedLayout | None,
    findings: Findings,
) -> dict[Path, list[Item]]:
    """`splits` has the sources that are one split as a whole."""
    files = {}
    for source in sources:
        if found := scan(source, kind_of, findings):
            files[source] = found
        else:
            findings.notes.append(f"{source} holds no file in a format that is read.")
    filed = (
        _file_as_stated(files, layout, findings.notes) if layout else _file_as_inferred(files, findings.notes)
    )
    return {source: list(_items(filed.get(source, []), splits.get(source))) for source in sources}


def _file_as_inferred(files: Mapping[Path, list[FoundFile]], notes: list[str]) -> _Filed:
    model_folders = find_model_folders(files)
    files = {source: out_of_model_folders(found, model_folders[source]) for source, found in files.items()}
    layouts = {source: InferredLayout(found) for source, found in files.items()}
    top_classes = {name for layout in layouts.values() for name in layout.top_classes()}
    for source, layout in layouts.items():
        if layout.wrappers:
            layouts[source] = InferredLayout(files[source], top_classes)
    domains = _domain_names(
        {
            source: _telling_names(source) + layout.wrappers
            for source, layout in layouts.items()
            if not layout.has_domain_folders
        }
    )

    filed = {}
    for source, layout in layouts.items():
        domain = domains.get(source, "")
        notes.append(f"{source} is read as {layout.description(domain)}")
        if model_folders[source]:
            notes.append(f"In {source}, {layout.about_model_folders(model_folders[source])}")
        filings = {
            levels: layout.filing(levels, domain) for levels in {file.levels for file in files[source]}
        }
        if not any(filing.label for filing in filings.values()):
            notes.extend(_manifests_overlooked(source))
        filed[source] = [(file, filings[file.levels]) for file in files[source]]
    return filed


def _manifests_overlooked(source: Path) -> Iterator[str]:
    if names := sorted(path.name for path in source.iterdir() if path.suffix.lower() in TABLE_SUFFIXES):
        yield f"If the labels are in a manifest there ({some_of(names)}), name that instead of the folder."


def _file_as_stated(files: Mapping[Path, list[FoundFile]], layout: StatedLayout, notes: list[str]) -> _Filed:
    domains = _domain_names({source: _telling_names(source) for source in files})
    filed: _Filed = {source: [] for source in files}
    for source, found in files.items():
        misfits = []
        for file in found:
            if (filing := layout.filing(file.levels, file.path.name, domains[source])) is not None:
                filed[source].append((file, filing))
            else:
                misfits.append(file)
        if not misfits:
            continue
        example = "/".join([*misfits[0].levels, misfits[0].path.name])
        if not filed[source]:
            raise InputError(
                f"No file in {source} fits the layout '{layout.text}' (one of them is {example}). "
                "Give the layout one level for each folder below the source."
            )
        notes.append(
            f"Left out of {source} for not fitting the layout: {counted(len(misfits), 'file')}, "
            f"such as {example}."
        )
    return filed


def _items(filed: list[tuple[FoundFile, Filing]], source_split: str | None) -> Iterator[Item]:
    # A link filed just like its target adds nothing. Filed otherwise, it is a second opinion, and stays.
    has_links = any(file.is_link for file, _ in filed)
    seen = {(file.path, filing) for file, filing in filed if not file.is_link} if has_links else set()
    for file, filing in filed:
        if file.is_link:
            if (target := (file.path.resolve(), filing)) in seen:
                continue
            seen.add(target)
        split = prevailing([filing.split, source_split])
        yield Item(
            file.path, file.kind, filing.domain, filing.label, filing.object, is_held_out(split), split=split
        )


def _telling_names(source: Path) -> Levels:
    """Both amazon/train and amazon/images are "amazon"."""
    return tuple(name for name in levels_of(source) if not is_neutral(name)) or (source.name or str(source),)


def _domain_names(folders: Mapping[Path, Levels]) -> dict[Path, str]:
    """The shortest ending of each folder's path that tells it from the others: `photos`, or `2024/photos`."""

    def ending(names: Levels, length: int) -> str:
        return "/".join(names[-length:])

    distinct = set(folders.values())
    longest = max(map(len, distinct), default=0)
    holders = {
        length: Counter(loose_key(ending(names, length)) for names in distinct)
        for length in range(1, longest + 1)
    }
    return {
        source: next(
            (
                ending(names, length)
                for length in holders
                if holders[length][loose_key(ending(names, length))] == 1
            ),
            names[-1],
        )
        for source, names in folders.items()
    }
