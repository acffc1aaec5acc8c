"""Finding the pairs of files that hold one picture: as it is, mirrored, or lightly cropped.

Signatures propose the pairs. Their aligned thumbnails must agree, and then the pictures themselves. The
bounds were set on Office-31, GTSRB, Omniglot and renderings of ModelNet10, with planted copies.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from samekind.arrays import Bools, Floats, Ints, unit
from samekind.encoders.pictures.alignment import (
    Alignment,
    align,
    colour_difference,
    colour_windows,
    grey,
    is_other_shade,
)
from samekind.encoders.pictures.inspector import AlignedPair, Inspector
from samekind.encoders.pictures.measurement import CHANGES_SIGN, MARGINS, THUMBNAIL_SIDE, PictureMeasurements
from samekind.methods.near_pairs import near_pairs
from samekind.shapes.grouping import components

_LEAST_COSINE = 0.75
"""Two pictures' thumbnails are compared only if their signatures have this cosine."""
_RESAMPLING_ERROR = 0.003
"""Any copy may have this error. Two renderings or catalogue shots of similar things seldom have less."""
_NEGLIGIBLE_ERROR = 0.0001
_COMPRESSION_NOISE = 33
"""Compression may change a thumbnail's gradients by this many levels, divided by the picture's side."""
_LARGEST_ERROR = 0.04
_WORST_PLACE = 3
"""No place may differ by more than this many times the root of the error allowed, as another digit would."""
_LARGEST_COLOUR_DIFFERENCE = 20
"""One product in two colours differs by more, in levels from 0 to 255."""
_LARGEST_SHIFT = 0.005
"""A crop lies within its original, give or take this share of a side. The frames of a burst seldom do."""
_LEAST_CUT = 0.012
"""A picture with less cut from every side is a plain copy, since retouching moves its edges that far."""
_LARGEST_UNSEEN_OFFSET = 0.002
"""Thumbnails are aligned to within this share of a side, so a pair with smaller offsets has none."""
_LEAST_DETAILED_SIDE = 2 * THUMBNAIL_SIDE
"""A smaller picture holds little that its thumbnail does not."""

_RETOUCHED_ERROR = 0.03
"""A plain copy may have this error if its features are close, as after brightening clips its highlights."""
_CLOSE_FEATURES = 0.2
"""Features are close if their cosine distance is under this share of the median one between pictures."""
_LEAST_MEDIAN_DISTANCE = 0.25
"""The median distance is at least this, since a handful of items or many copies would underestimate it."""
_SAMPLE_SIZE = 256

_LEAST_COSINE_IN_A_GROUP = 0.95
"""Plain copies' signatures have this cosine to their first. The frames of a slow video drift past it."""
_PAIRS_AT_ONCE = 512


class Link(NamedTuple):
    """The rows of two items that are one picture. If it is `cropped`, the second is a part of the first."""

    first: int
    second: int
    mirrored: bool
    cropped: bool

    @property
    def is_plain(self) -> bool:
        return not (self.mirrored or self.cropped)


@dataclass(frozen=True)
class PictureLinks:
    """Finds the copies among some pictures, which should have different digests.

    Its private methods number the pictures by their places in `rows`.
    """

    rows: Ints
    """Each picture's row among all items. The links are in these numbers."""
    files: Sequence[tuple[str, str]]
    """Each item's location and digest, by row. Only those that have a close signature are looked at."""
    measurements: PictureMeasurements
    features: Floats
    """The features of all items, by row. Only a few rows are read."""
    inspector: Inspector

    def links(self, of_rows: Ints | None = None) -> list[Link]:
        """The links among all the pictures, or only those between the items `of_rows` and any picture."""
        queries = None if of_rows is None else np.flatnonzero(np.isin(self.rows, of_rows))
        pairs = near_pairs(self.measurements.signatures, CHANGES_SIGN, _LEAST_COSINE, queries)
        starts = range(0, len(pairs), _PAIRS_AT_ONCE)
        links = [link for start in starts for link in self._confirmed(pairs[start : start + _PAIRS_AT_ONCE])]
        leaders = self._leaders([(link.first, link.second) for link in links if link.is_plain])
        return [
            link._replace(first=int(self.rows[link.first]), second=int(self.rows[link.second]))
            for link in links
            if not link.is_plain or leaders[link.first] == leaders[link.second]
        ]

    def _leaders(self, copies: Sequence[tuple[int, int]]) -> Ints:
        """Cut chains of plain copies: give each picture the first of its chain that is still like it."""
        chains, leaders = components(copies, len(self.rows)), np.arange(len(self.rows))
        left = np.flatnonzero(np.bincount(chains)[chains] > 1)
        signatures = PictureMeasurements(self.measurements.rows[left]).signatures[:, 0]
        while len(left):
            _, firsts, chain = np.unique(chains[left], return_index=True, return_inverse=True)
            leaders[left] = left[firsts[chain]]
            is_unlike = np.vecdot(signatures, signatures[firsts[chain]]) < _LEAST_COSINE_IN_A_GROUP
            is_unlike[firsts] = False
            left, signatures = left[is_unlike], signatures[is_unlike]
        return leaders

    def _confirmed(self, pairs: Ints) -> list[Link]:
        """The links among these pairs. A picture that cannot be read any more has none."""
        files = {place: self.files[self.rows[place]] for place in np.unique(pairs).tolist()}
        found = self.inspector.thumbnails({digest: Path(location) for location, digest in files.values()})
        places = [place for place, (_, digest) in files.items() if digest in found]
        pairs = pairs[np.isin(pairs, places).all(axis=1)]
        if len(pairs) == 0:
            return []
        thumbnails = np.stack([found[files[place][1]] for place in places])
        levels, within = grey(thumbnails), np.searchsorted(places, pairs).T
        direct, mirrored = (
            self._align(pairs, levels[within], thumbnails[within], mirror) for mirror in (False, True)
        )
        # A symmetric picture fits about as well either way, and its copy is a plain one.
        is_mirrored = 2 * mirrored.error + _NEGLIGIBLE_ERROR < direct.error
        offsets = np.where(is_mirrored[:, None], mirrored.offsets, direct.offsets)
        is_copy = is_mirrored | np.isfinite(direct.error)
        is_copy[is_copy] = self._agree_in_detail(pairs[is_copy], offsets[is_copy], is_mirrored[is_copy])
        is_cropped = _is_cropped(offsets)
        is_first_the_crop = is_cropped & (offsets.sum(axis=1) < 0)
        pairs = np.where(is_first_the_crop[:, None], pairs[:, ::-1], pairs)
        return [
            Link(int(pairs[one, 0]), int(pairs[one, 1]), bool(is_mirrored[one]), bool(is_cropped[one]))
            for one in np.flatnonzero(is_copy)
        ]

    def _agree_in_detail(self, pairs: Ints, offsets: Floats, is_mirrored: Bools) -> Bools:
        """A mask of the aligned pairs that do not differ in what is too small for a thumbnail."""
        sides = [PictureMeasurements(self.measurements.rows[places]).statistics.side for places in pairs.T]
        agrees = np.minimum(sides[0], sides[1]) < _LEAST_DETAILED_SIDE
        offsets = np.where(np.abs(offsets).max(axis=1, keepdims=True) > _LARGEST_UNSEEN_OFFSET, offsets, 0)
        detailed, aligned = np.flatnonzero(~agrees), []
        for one in detailed:
            (first, first_digest), (second, second_digest) = (
                self.files[row] for row in self.rows[pairs[one]]
            )
            digests = (first_digest, second_digest)
            aligned.append(
                AlignedPair(Path(first), Path(second), digests, offsets[one].tolist(), bool(is_mirrored[one]))
            )
        agrees[detailed] = self.inspector.agree_in_detail(aligned)
        return np.asarray(agrees)

    def _align(self, pairs: Ints, levels: Floats, thumbnails: NDArray[np.uint8], mirror: bool) -> Alignment:
        """Align each pair, with its second picture mirrored or not. All but copies get an infinite error.

        `levels` and `thumbnails` hold the first pictures, and then the second ones.
        """
        columns = slice(None, None, -1 if mirror else 1)
        measurements = [PictureMeasurements(self.measurements.rows[places]) for places in pairs.T]
        start, cosines = _starting_offsets(measurements[0].signatures, measurements[1].signatures, mirror)
        found = align(levels[0], levels[1][:, :, columns], start, cosines >= _LEAST_COSINE)
        sides = np.minimum(measurements[0].statistics.side, measurements[1].statistics.side)
        noise = _COMPRESSION_NOISE / sides / np.maximum(found.strength, 1e-3)
        is_copy = _is_within(found, np.minimum(_RESAMPLING_ERROR + noise**2, _LARGEST_ERROR))
        if not mirror:
            retouched = ~is_copy & _is_within(found, _RETOUCHED_ERROR) & ~_is_cropped(found.offsets)
            is_copy[retouched] = self._have_close_features(pairs[retouched])
        first, second = thumbnails[:, is_copy]
        colours = colour_windows(first, second[:, :, columns], found.offsets[is_copy])
        is_recoloured = (colour_difference(colours) > _LARGEST_COLOUR_DIFFERENCE) | is_other_shade(colours)
        is_copy[np.flatnonzero(is_copy)] = ~is_recoloured
        return found._replace(error=np.where(is_copy, found.error, np.inf))

    def _have_close_features(self, pairs: Ints) -> Bools:
        first, second = (unit(self.features[self.rows[places]]) for places in pairs.T)
        return np.asarray(1 - np.vecdot(first, second) <= _CLOSE_FEATURES * self._median_distance)

    @cached_property
    def _median_distance(self) -> float:
        sample = unit(self.features[np.random.default_rng(0).permutation(self.rows)[:_SAMPLE_SIZE]])
        return max(1 - float(np.median(sample @ sample.T)), _LEAST_MEDIAN_DISTANCE)


def _starting_offsets(first: Floats, second: Floats, mirror: bool) -> tuple[Floats, Floats]:
    """The offsets under which each pair's signatures are closest, and their cosine there."""
    second = np.where(CHANGES_SIGN & mirror, -second, second)
    cosines = np.concatenate([np.vecdot(first, second[:, :1]), np.vecdot(first[:, :1], second)], axis=1)
    cuts = np.concatenate([MARGINS, np.negative(MARGINS)], dtype=np.float32)
    return np.repeat(cuts[cosines.argmax(axis=1), None], 4, axis=1), cosines.max(axis=1)


def _is_within(found: Alignment, error: Floats | float) -> Bools:
    """A mask of the pairs that agree to within this error, and of which one picture holds the other."""
    shift = np.minimum(found.offsets.max(axis=1), -found.offsets.min(axis=1))
    agrees = (found.error <= error) & (found.worst <= _WORST_PLACE * np.sqrt(error))
    return np.asarray(agrees & (shift <= _LARGEST_SHIFT))


def _is_cropped(offsets: Floats) -> Bools:
    return np.asarray(np.abs(offsets).max(axis=1) > _LEAST_CUT)
