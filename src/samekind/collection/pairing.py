"""Gives one object to the files that share a stem: `photos/chair/c17.jpg` and `cad/chair/c17.stl`."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from samekind.collection.folders.model_folders import is_stock_stem
from samekind.collection.folders.neutral_levels import is_container
from samekind.collection.items import Item
from samekind.collection.names import loose_key, name_key
from samekind.collection.splits import split_named
from samekind.phrases import counted

_NUMBER = re.compile(r"\d+")
# Where fewer files than this repeat a stem, they are stray copies, and not a numbering that starts again.
_SHARE_THAT_RESTARTS = 0.2


@dataclass
class _File:
    row: int
    stem: str
    series: str
    """The same for stems that differ only in their numbers."""
    side: tuple[str | None, str]
    """Its domain and kind. Within these, a stem found in two places names two things."""
    places: dict[str, str]
    """Its split, class and folder, from the widest place to the narrowest."""
    key: tuple[str, ...]
    """Its stem, and the places that a twin must share with it."""
    within: tuple[str, ...] = ()


def pair_items(items: Sequence[Item], listed: Container[Path], notes: list[str]) -> list[Item]:
    """`listed` holds the paths that came from manifests, whose labels need not match their folders."""
    folders = cache(_Folder)
    files = [_file(row, item, item.path in listed, folders) for row, item in enumerate(items)]
    cautions = [
        f'The same stems, such as "{example}", name different files in different {places}. '
        f"Such files pair only within their own {place}."
        for place, places in (("split", "splits"), ("class", "classes"), ("folder", "folders"))
        if (example := _confine(files, place))
    ]
    groups: defaultdict[tuple[str, ...], list[_File]] = defaultdict(list)
    for file in files:
        groups[file.key].append(file)

    paired, joined = list(items), []
    taken = Counter({item.object: 1 for item in items if item.object})
    for group in groups.values():
        stated = {name for file in group if (name := items[file.row].object)}
        if len(group) == 1 or len(stated) > 1 or all(items[file.row].object for file in group):
            continue
        name = stated.pop() if stated else _unused_name(group[0], taken)
        for file in group:
            paired[file.row] = replace(items[file.row], object=name)
        joined.append([paired[file.row] for file in group])
    notes.append(" ".join([*_outcome(joined, paired), *cautions]))
    return paired


class _Folder:
    """What a folder's path says about the files in it."""

    def __init__(self, path: Path) -> None:
        above = [path, *path.parents]
        self.home = next(folder for folder in above if not is_container(folder.name))
        self.splits = [name for folder in above if (name := split_named(folder.name))]
        self.name = next(f.name for f in above if not is_container(f.name) and not split_named(f.name))


def _file(row: int, item: Item, is_listed: bool, folders: Callable[[Path], _Folder]) -> _File:
    folder = filed_in = folders(item.path.parent)
    stem = item.path.stem
    if is_stock_stem(stem):
        stem, filed_in = folder.home.name, folders(folder.home.parent)
    # The nearest `train` may be the vehicle.
    splits = folder.splits[1:] if item.label and split_named(item.label) else folder.splits
    places = {
        "split": "test" if item.held_out else next((name for name in splits if name != "test"), ""),
        "class": name_key(filed_in.name if is_listed else item.label or ""),
        "folder": str(folder.home),
    }
    key = loose_key(stem)
    return _File(row, stem, _NUMBER.sub("0", key), (item.domain, item.kind), places, (key,))


def _confine(files: Sequence[_File], place: str) -> str | None:
    """Makes twins share this place wherever stems recur across places. Returns one such stem."""
    found_in: defaultdict[tuple[object, ...], set[str]] = defaultdict(set)
    sizes: defaultdict[tuple[object, ...], Counter[str]] = defaultdict(Counter)
    for file in files:
        found_in[file.key, file.side].add(file.places[place])
        sizes[file.series, file.side][file.places[place]] += 1
    recurring = [file for file in files if len(found_in[file.key, file.side]) > 1]
    if not recurring:
        return None

    # Once the numbering restarts, a number that happens to occur once is no more telling than the others.
    # The fullest place is left out of the count, since its numbers run on past those of the rest.
    fullest = {run: counts.most_common(1)[0][0] for run, counts in sizes.items()}
    repeats = Counter(
        (file.series, file.side)
        for file in recurring
        if file.places[place] != fullest[file.series, file.side]
    )
    restarting = {
        run[0]
        for run, count in repeats.items()
        if count >= _SHARE_THAT_RESTARTS * (sizes[run].total() - sizes[run][fullest[run]])
    }
    keys = {file.key for file in recurring}
    for file in files:
        if file.key in keys or file.series in restarting:
            file.key += (place, file.places[place])
            file.within += (place,)
    return recurring[0].stem


def _unused_name(file: _File, taken: Counter[str]) -> str:
    """`c17`, or `test/chair/001`. Another object of the same name is another thing."""
    places = [Path(file.places[p]).name if p == "folder" else file.places[p] for p in file.within]
    name = wanted = "/".join([*filter(None, places), file.stem])
    while name in taken:
        taken[wanted] += 1
        name = f"{wanted} ({taken[wanted]})"
    taken[name] = 1
    return name


def _outcome(joined: list[list[Item]], items: Sequence[Item]) -> Iterator[str]:
    alone = sum(item.object is None for item in items)
    if not joined:
        yield "Nothing was paired by stem."
        if alone:
            yield "Twins have one name before the suffix, as c17.jpg and c17.stl do."
        else:
            yield "Every file has a stated object already."
        return
    yield f"Paired by stem: {counted(len(joined), 'object')}, of {counted(sum(map(len, joined)), 'file')}."
    if disputed := [twins for twins in joined if len({item.label for item in twins} - {None}) > 1]:
        example = disputed[0][0].object
        yield f'Filed under different labels: {counted(len(disputed), "object")}, such as "{example}".'
    if alone:
        yield f"Without a twin: {counted(alone, 'file')}."
