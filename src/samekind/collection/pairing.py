"""Groups the files that share a stem into one object, as with `photos/c17.jpg` and `cad/c17.stl`.

A stem that recurs within one domain and kind names different things, as where each class is numbered from 1.
Such files pair only within a scope: their own split, class or folder.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from samekind.collection.generic_names import is_container, is_generic_stem, is_informative
from samekind.collection.items import Item
from samekind.collection.names import loose_key, name_key
from samekind.collection.split_names import split_named
from samekind.phrases import counted

_NUMBER = re.compile(r"\d+")
# Where fewer files than this repeat a stem, they are stray copies, and not a numbering that starts again.
_SHARE_THAT_RESTARTS = 0.2


@dataclass
class _File:
    """One item, with what is needed to find the other files of its object."""

    row: int
    stem: str
    series: str
    """The stem with its numbers masked, which is equal for `c17` and `c18`."""
    domain_and_kind: tuple[str | None, str]
    """Among the files of one domain and kind, a stem that is found in two scopes names two things."""
    scopes: dict[str, str]
    """The file's split, class and folder, from the widest scope to the narrowest."""
    key: tuple[str, ...]
    """Files with equal keys are paired. The key holds the stem, and the scopes that they must share."""
    shared_scopes: tuple[str, ...] = ()


def pair_items(items: Sequence[Item], listed: Container[Path], notes: list[str]) -> list[Item]:
    """The items in their order, with one object for those that share a stem. A note tells the result.

    `listed` holds the paths that came from manifests, whose labels need not match their folders.
    """
    folders = cache(_Folder)
    files = [_file(row, item, item.path in listed, folders) for row, item in enumerate(items)]
    warnings = []
    for scope, plural in (("split", "splits"), ("class", "classes"), ("folder", "folders")):
        if example := _restrict_to_scope(files, scope):
            warnings.append(
                f'The same stems, such as "{example}", name different files in different {plural}. '
                f"Such files pair only within their own {scope}."
            )
    groups: defaultdict[tuple[str, ...], list[_File]] = defaultdict(list)
    for file in files:
        groups[file.key].append(file)

    paired, joined = list(items), []
    taken = Counter({item.object: 1 for item in items if item.object})
    for group in groups.values():
        objects = [items[file.row].object for file in group]
        stated = {name for name in objects if name}
        if len(group) == 1 or len(stated) > 1 or all(objects):
            continue
        name = stated.pop() if stated else _unused_name(group[0], taken)
        for file in group:
            paired[file.row] = replace(items[file.row], object=name)
        joined.append([paired[file.row] for file in group])
    notes.append(" ".join([*_summary(joined, paired), *warnings]))
    return paired


class _Folder:
    """What a folder's path says about the files in it.

    `owner` is the nearest folder that is not a mere container, as `images` is. `splits` are the parts that
    the path names, nearest first, and `name` is the nearest name that is not generic, as `model` is.
    """

    def __init__(self, path: Path) -> None:
        above = [path, *path.parents]
        self.owner = next(folder for folder in above if not is_container(folder.name))
        self.splits = list(filter(None, (split_named(folder.name) for folder in above)))
        self.name = next(folder.name for folder in above if is_informative(folder.name))


def _file(row: int, item: Item, is_listed: bool, folders: Callable[[Path], _Folder]) -> _File:
    """The item's stem and scopes. A model with a generic stem goes by the name of its folder."""
    folder = filed_in = folders(item.path.parent)
    stem = item.path.stem
    if is_generic_stem(stem):
        stem, filed_in = folder.owner.name, folders(folder.owner.parent)
    # Where the label reads like a split, the nearest such folder is the class: `train` is also a vehicle.
    splits = folder.splits[1:] if item.label and split_named(item.label) else folder.splits
    scopes = {
        "split": "test" if item.held_out else next((name for name in splits if name != "test"), ""),
        "class": name_key(filed_in.name if is_listed else item.label or ""),
        "folder": str(folder.owner),
    }
    key = loose_key(stem)
    return _File(row, stem, _NUMBER.sub("0", key), (item.domain, item.kind), scopes, (key,))


def _restrict_to_scope(files: Sequence[_File], scope: str) -> str | None:
    """Adds the scope to the keys of the files whose stems recur across it, and returns one such stem."""
    found_in: defaultdict[tuple[object, ...], set[str]] = defaultdict(set)
    sizes: defaultdict[tuple[str, tuple[str | None, str]], Counter[str]] = defaultdict(Counter)
    for file in files:
        found_in[file.key, file.domain_and_kind].add(file.scopes[scope])
        sizes[file.series, file.domain_and_kind][file.scopes[scope]] += 1
    recurring = [file for file in files if len(found_in[file.key, file.domain_and_kind]) > 1]
    if not recurring:
        return None

    # Once the numbering restarts, a number that happens to occur once is no better evidence than the rest.
    # The scope with the most files is not counted, since its highest numbers cannot recur elsewhere.
    repeats = Counter((file.series, file.domain_and_kind, file.scopes[scope]) for file in recurring)
    restarting = set()
    for (series, domain_and_kind), counts in sizes.items():
        others = counts.most_common()[1:]
        repeated = sum(repeats[series, domain_and_kind, name] for name, _ in others)
        if repeated and repeated >= _SHARE_THAT_RESTARTS * sum(size for _, size in others):
            restarting.add(series)
    keys = {file.key for file in recurring}
    for file in files:
        if file.key in keys or file.series in restarting:
            file.key += (scope, file.scopes[scope])
            file.shared_scopes += (scope,)
    return recurring[0].stem


def _unused_name(file: _File, taken: Counter[str]) -> str:
    """A name for the file's object that no other object has, such as `c17` or `test/chair/001`."""
    names = file.scopes | {"folder": Path(file.scopes["folder"]).name}
    name = wanted = "/".join([*filter(None, map(names.get, file.shared_scopes)), file.stem])
    while name in taken:
        taken[wanted] += 1
        name = f"{wanted} ({taken[wanted]})"
    taken[name] = 1
    return name


def _summary(joined: list[list[Item]], items: Sequence[Item]) -> Iterator[str]:
    """The sentences that tell the user how many files were paired, and how many were not."""
    alone = sum(item.object is None for item in items)
    if not joined:
        yield "Nothing was paired by stem."
        if alone:
            yield "Twins have one name before the suffix, as c17.jpg and c17.stl do."
        else:
            yield "Every file has a stated object already."
        return
    yield f"Paired by stem: {counted(len(joined), 'object')}, of {counted(sum(map(len, joined)), 'file')}."
    if disputed := [members for members in joined if len({item.label for item in members} - {None}) > 1]:
        example = disputed[0][0].object
        yield f'Filed under different labels: {counted(len(disputed), "object")}, such as "{example}".'
    if alone:
        yield f"Without a twin: {counted(alone, 'file')}."
