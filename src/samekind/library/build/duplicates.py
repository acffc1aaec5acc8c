"""Finding the items that are one picture or one shape saved more than once, or one shape in several sizes."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from samekind.arrays import Floats, Ints
from samekind.collection import Item
from samekind.encoders import Encoder
from samekind.encoders.pictures.measurement import PictureMeasurements
from samekind.library.build.picture_links import Link, PictureLinks
from samekind.library.build.shape_links import ShapeLinks
from samekind.library.build.variations import with_variations
from samekind.library.store.catalogue import PictureCopy, StoredPictures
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
    items: Sequence[Item],
    ids: Sequence[int],
    digests: Sequence[str],
    features: Floats,
    measured: Mapping[str, Floats],
    encoder: Encoder,
    stored: StoredPictures,
) -> Groups:
    """Group the duplicates, and the sizes of a shape. `measured` has the files' measurements by digest."""
    _, originals, contents = np.unique(digests, return_index=True, return_inverse=True)
    copies = [(row, int(originals[content])) for row, content in enumerate(contents)]
    kinds = np.array([item.kind for item in items])[originals]
    varied, links = [], []
    if rows := [row for row in originals[kinds == "image"].tolist() if digests[row] in measured]:
        files = [(items[row].path, digests[row]) for row in rows]
        pictures = PictureMeasurements(np.array([measured[digests[row]] for row in rows]))
        finder = PictureLinks(np.array(rows), files, pictures, features, encoder.inspector)
        links = _picture_links(finder, {digests[row]: row for row in rows}, stored)
    for link in links:
        if link.mirrored or link.cropped:
            varied.append(link)
        else:
            copies.append((link.first, link.second))
    picture_copies = [PictureCopy(digests[first], digests[second], *how) for first, second, *how in links]
    resized = []
    for kind in ("mesh", "points"):
        if not (rows := [row for row in originals[kinds == kind].tolist() if digests[row] in measured]):
            continue
        measurements = Measurements(np.stack([measured[digests[row]] for row in rows]))
        shapes = ShapeLinks([(items[row].path, digests[row]) for row in rows], measurements, encoder.measurer)
        pairs = shapes.of_one_size()
        one_of_each = np.unique(components(pairs, len(rows)), return_index=True)[1]
        copies += [(rows[a], rows[b]) for a, b in pairs]
        resized += [(rows[a], rows[b]) for a, b in shapes.of_any_size(np.sort(one_of_each))]
    duplicates, sizes = components(copies, len(items)), components(copies + resized, len(items))
    duplicates, variations = with_variations(duplicates, varied, ids)
    return Groups(
        _numbered(duplicates, np.flatnonzero(np.bincount(duplicates) > 1)),
        _numbered(sizes, np.unique(sizes[[row for row, _ in resized]])),
        variations,
        picture_copies,
    )


def _picture_links(finder: PictureLinks, rows: Mapping[str, int], stored: StoredPictures) -> list[Link]:
    """The stored links that still hold, and those of the new pictures. `rows` has each picture by digest."""
    known = rows.keys() & stored.measurements.keys()
    unsearched = rows.keys() - known
    kept = set()
    for copy in stored.copies:
        if copy.first in known and copy.second in known:
            kept.add(Link(rows[copy.first], rows[copy.second], copy.mirrored, copy.cropped))
        else:  # a picture is linked only to its nearest copies, so those of one that has gone may lack links
            unsearched |= known & {copy.first, copy.second}
    if not known or len(unsearched) > _MOST_SEARCHED_FOR:
        return sorted(finder.links())
    new = finder.links(np.array([rows[digest] for digest in unsearched])) if unsearched else []
    return sorted(kept.union(new))


def _numbered(component_of: Ints, groups: Ints) -> list[int | None]:
    """For each row, its component's place in `groups`, counted from 1, or None if it is not among them."""
    numbers = np.zeros(len(component_of), dtype=np.int64)
    numbers[groups] = 1 + np.arange(len(groups))
    return [number or None for number in numbers[component_of].tolist()]
