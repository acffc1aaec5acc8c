"""Finding the pairs of files that hold one picture: as it is, mirrored, or lightly cropped."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from samekind.arrays import Floats, Ints
from samekind.encoders.pictures.alignment import COARSE, FINE, agreement, aligned, colour_correlation, grey
from samekind.encoders.pictures.inspector import Inspector
from samekind.encoders.pictures.measurement import CHANGES_SIGN, PictureMeasurements
from samekind.methods.near_pairs import near_pairs

_LEAST_COSINE = 0.85
"""Two pictures' thumbnails are compared only if their signatures have this cosine."""
_LEAST_COARSE_DETAIL = 0.97
_LEAST_DETAIL = 0.985
_WORST_DIFFERENCE = 0.25
_LEAST_COLOUR_CORRELATION = 0.99
_LEAST_CUT = 0.008
_PAIRS_AT_ONCE = 512


class Link(NamedTuple):
    """The rows of two items that are one picture. If it is `cropped`, the second is a part of the first."""

    first: int
    second: int
    mirrored: bool
    cropped: bool


@dataclass(frozen=True)
class PictureLinks:
    """Finds the copies among some pictures, which should have different digests."""

    rows: Ints
    """Each picture's row among all items. The links are in these numbers."""
    files: Sequence[tuple[Path, str]]
    """Each picture's path and digest. Only those that have a close signature are looked at."""
    measurements: PictureMeasurements
    features: Floats
    """The features of all items, by row. Only a few rows are read."""
    inspector: Inspector

    def links(self, of_rows: Ints | None = None) -> list[Link]:
        """The links among all the pictures, or only those between the items `of_rows` and any picture."""
        queries = None if of_rows is None else np.flatnonzero(np.isin(self.rows, of_rows))
        pairs = near_pairs(self.measurements.signatures, CHANGES_SIGN, _LEAST_COSINE, queries)
        starts = range(0, len(pairs), _PAIRS_AT_ONCE)
        return [link for start in starts for link in self._confirmed(pairs[start : start + _PAIRS_AT_ONCE])]

    def _confirmed(self, pairs: Ints) -> list[Link]:
        """The links among these pairs of places in `files`."""
        files = {place: self.files[place] for place in np.unique(pairs).tolist()}
        found = self.inspector.thumbnails({digest: path for path, digest in files.values()})
        thumbnails = {place: found[digest] for place, (_, digest) in files.items() if digest in found}
        pairs = pairs[np.isin(pairs, list(thumbnails)).all(axis=1)]
        if len(pairs) == 0:
            return []
        first, second = (np.stack([thumbnails[place] for place in places]) for places in pairs.T.tolist())
        direct, mirrored = _fit(first, second), _fit(first, second[:, :, ::-1])
        links = []
        for place in np.flatnonzero(np.isfinite(np.minimum(direct.error, mirrored.error))):
            is_mirrored = bool(2 * mirrored.error[place] + 1e-4 < direct.error[place])
            offsets = (mirrored if is_mirrored else direct).offsets[place]
            one, other = self.rows[pairs[place]].tolist()
            if offsets.sum() < 0:
                one, other = other, one
            links.append(Link(one, other, is_mirrored, bool(np.abs(offsets).max() > _LEAST_CUT)))
        return links


class _Fit(NamedTuple):
    offsets: Floats
    error: Floats
    """One minus the correlation of the pair's details. It is infinite if the pair is not one picture."""


def _fit(first: NDArray[np.uint8], second: NDArray[np.uint8]) -> _Fit:
    """Align each pair of thumbnails, coarsely at first, and finely only if that makes them alike."""
    one, other = grey(first), grey(second)
    offsets = aligned(one, other, np.zeros((len(one), 4), dtype=np.float32), COARSE)
    alike = np.flatnonzero(agreement(one, other, offsets, COARSE).detail >= _LEAST_COARSE_DETAIL)
    offsets[alike] = aligned(one[alike], other[alike], offsets[alike], FINE)
    detail, worst = agreement(one[alike], other[alike], offsets[alike], FINE)
    is_same = (detail >= _LEAST_DETAIL) & (worst <= _WORST_DIFFERENCE)
    is_same &= colour_correlation(first[alike], second[alike], offsets[alike]) >= _LEAST_COLOUR_CORRELATION
    error = np.full(len(one), np.inf, dtype=np.float32)
    error[alike[is_same]] = 1 - detail[is_same]
    return _Fit(offsets, error)
