"""Finding the pictures that are dark, overexposed, blurred, blank or tiny for their own domain.

A picture has a defect only if it passes a fixed bound, and also stands out from its domain. The bounds were
set on Office-31, GTSRB, Omniglot, CIFAR-10 and renderings of ModelNet10, with planted defects.
"""

import numpy as np

from samekind.arrays import Bools, Floats, Ints
from samekind.encoders.pictures.measurement import PictureMeasurements, Statistics
from samekind.library.store.catalogue import DEFECTS

_BLANK_CONTRAST = 12
_DARK_HIGHLIGHTS = 90
_WASHED_OUT_SHADOWS = 180
_BURNT_OUT_SHARE = 0.5
_BURNT_OUT_MIDTONES = 190
_PARTLY_CLIPPED_SHARE = 0.15
_BLURRED_SHARPNESS = 0.65
_TINY_SIDE = 256

_COMMON_SHARE = 0.1
"""What this share of a domain looks like is normal for it, such as the night shots of a street camera."""
_SPREADS = 2.5
"""An outlier lies this many times as far below the median as that share does: 3.2 standard deviations."""


def find_defects(measurements: PictureMeasurements, domains: Ints) -> list[tuple[str, ...]]:
    """Each picture's `Entry.defects`. `domains` numbers the pictures' domains."""
    statistics = measurements.statistics
    defects: list[tuple[str, ...]] = [()] * len(domains)
    order = np.argsort(domains, kind="stable")
    for rows in np.split(order, np.unique(domains[order], return_index=True)[1])[1:]:
        masks = _masks(Statistics(*(values[rows] for values in statistics)))
        for name in DEFECTS:
            for row in rows[masks[name]].tolist():
                defects[row] += (name,)
    return defects


def _masks(pictures: Statistics) -> dict[str, Bools]:
    """A mask of one domain's pictures for each defect. A blank picture has no other, unless it is tiny."""
    # However many blank pictures there are, they are normal only if they are most of the domain.
    blank = (pictures.contrast <= _BLANK_CONTRAST) & (pictures.contrast < 0.25 * np.median(pictures.contrast))
    dark = (pictures.highlights < _DARK_HIGHLIGHTS) & _is_low(pictures.highlights, 0.45)
    washed_out = (pictures.shadows > _WASHED_OUT_SHADOWS) & _is_low(255 - pictures.shadows, 0.35)
    # What is not white in a burnt-out picture is nearly so, unlike most things shown on a white ground.
    is_bleached = (pictures.midtones > _BURNT_OUT_MIDTONES) | (
        pictures.partly_clipped > _PARTLY_CLIPPED_SHARE
    )
    is_bright = (pictures.clipped > _BURNT_OUT_SHARE) & is_bleached
    has_white_ground = np.median(pictures.clipped) > _BURNT_OUT_SHARE
    burnt_out = is_bright & _is_low(1 - pictures.clipped, 0.5) & ~has_white_ground
    blurred = (pictures.sharpness < _BLURRED_SHARPNESS) & _is_low(pictures.sharpness, 0.62)
    return {
        "dark": dark & ~blank,
        "overexposed": (washed_out | burnt_out) & ~blank,
        "blurred": blurred & ~blank,
        "blank": blank,
        "tiny": (pictures.side < _TINY_SIDE) & _is_low(pictures.side, 1 / 3),
    }


def _is_low(values: Floats, share: float) -> Bools:
    """A mask of the values that are under this share of the median, and outliers on a logarithmic scale."""
    logs = np.log(np.maximum(values, 1e-3))
    common, median = np.quantile(logs, [_COMMON_SHARE, 0.5], method="higher")
    return np.asarray(logs < median + min(np.log(share), _SPREADS * (common - median)))
