"""Finding the items that are one picture or one shape saved more than once, or one shape in several sizes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from samekind.arrays import Floats, Ints
from samekind.encoders.pictures.measurement import PictureMeasurements
from samekind.library.build.carry_over import CarryOver
from samekind.library.build.picture_links import Link, PictureLinks
from samekind.library.build.pictures import Pictures
from samekind.library.build.same_content import SameContent
from samekind.library.build.shape_links import ShapeLinks
from samekind.library.build.variations import with_variations
from samekind.library.store.tables import PictureCopy
from samekind.shapes.grouping import components
from samekind.shapes.measurement import Measurements

_MOST_SEARCHED_FOR = 4000
"""Comparing more pictures than this with all others takes longer than a search among all does."""


class Groups(NamedTuple):
    """For each item, a number from 1 that it shares with the rest of its group, or None if it is in none."""

    duplicates: list[int | None]
    sizes: list[int | None]
    """These groups hold one shape in two sizes or more, with all the duplicates of each."""
    variations: list[str | None]
    """Each item's `Entry.variation`."""
    picture_copies: list[PictureCopy]
    """The pairs of pictures that the groups were made from."""


def find_groups(
    carried: CarryOver,
    contents: SameContent,
    features: Floats,
    pictures: Pictures,
    stored_copies: Sequence[PictureCopy],
) -> Groups:
    """Group the duplicates, and the sizes of a shape. `stored_copies` are the last generation's."""
    items, digests, encoder = carried.items, carried.digests, carried.scan.encoder
    repeated = np.flatnonzero(contents.originals != np.arange(len(items))).tolist()
    copies = [(row, int(contents.originals[row])) for row in repeated]
    varied, links = [], []
    if pictures.digests:
        files = list(zip([item.location for item in items], digests, strict=True))
        measured = PictureMeasurements(pictures.measurements)
        finder = PictureLinks(pictures.rows, files, measured, features, encoder.inspector)
        links = _picture_links(finder, contents, pictures, stored_copies)
    for link in links:
        if link.mirrored or link.cropped:
            varied.append(link)
        else:
            copies.append((link.first, link.second))
    picture_copies = [PictureCopy(digests[first], digests[second], *how) for first, second, *how in links]
    shape_rows = contents.first_rows(sorted(carried.measured)).tolist()
    resized = []
    for kind in ("mesh", "points"):
        if not (rows := [row for row in shape_rows if items[row].kind == kind]):
            continue
        measurements = Measurements(np.stack([carried.measured[digests[row]] for row in rows]))
        shapes = ShapeLinks([(items[row].path, digests[row]) for row in rows], measurements, encoder.measurer)
        pairs = shapes.of_one_size()
        one_of_each = np.unique(components(pairs, len(rows)), return_index=True)[1]
        copies += [(rows[a], rows[b]) for a, b in pairs]
        resized += [(rows[a], rows[b]) for a, b in shapes.of_any_size(np.sort(one_of_each))]
    duplicates, sizes = components(copies, len(items)), components(copies + resized, len(items))
    duplicates, variations = with_variations(duplicates, varied, carried.ids)
    return Groups(
        _numbered(duplicates, np.flatnonzero(np.bincount(duplicates) > 1)),
        _numbered(sizes, np.unique(sizes[[row for row, _ in resized]])),
        variations,
        picture_copies,
    )


def _picture_links(
    finder: PictureLinks, contents: SameContent, pictures: Pictures, stored: Sequence[PictureCopy]
) -> list[Link]:
    """The stored links that still hold, and those of the new pictures."""
    known = set(pictures.rows[pictures.is_stored].tolist())
    unsearched = set(pictures.rows[~pictures.is_stored].tolist())
    kept = set()
    for copy in stored:
        first, second = contents.first_rows([copy.first, copy.second]).tolist()
        if first in known and second in known:
            kept.add(Link(first, second, copy.mirrored, copy.cropped))
        else:  # a picture is linked only to its nearest copies, so those of one that has gone may lack links
            unsearched |= known & {first, second}
    if not pictures.is_stored.any() or len(unsearched) > _MOST_SEARCHED_FOR:
        return sorted(finder.links())
    new = finder.links(np.array(list(unsearched))) if unsearched else []
    return sorted(kept.union(new))


def _numbered(component_of: Ints, groups: Ints) -> list[int | None]:
    """For each row, its component's place in `groups`, counted from 1, or None if it is not among them."""
    numbers = np.zeros(len(component_of), dtype=np.int64)
    numbers[groups] = 1 + np.arange(len(groups))
    return [number or None for number in numbers[component_of].tolist()]
