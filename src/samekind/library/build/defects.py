"""Finding the pictures that are dark, overexposed, blurred, blank or tiny for their own domain."""

import numpy as np

from samekind.arrays import Bools, Floats, Ints
from samekind.encoders.pictures.measurement import PictureMeasurements, Statistics
from samekind.library.store.catalogue import DEFECTS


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
    """A mask of one domain's pictures for each defect."""
    blank = (pictures.contrast <= 8) & _is_low(pictures.contrast, 0.25, 0)
    dark = (pictures.highlights < 80) & _is_low(pictures.highlights, 0.4, 3) & ~blank
    washed = _is_low(255 - pictures.shadows, 0.5, 3)
    burnt = _is_low(1 - pictures.clipped, 0.5, 3)
    return {
        "dark": dark,
        "overexposed": (washed | burnt) & ~blank,
        "blurred": _is_low(pictures.sharpness, 0.5, 3) & ~blank,
        "blank": blank,
        "tiny": (pictures.side < 100) & _is_low(pictures.side, 0.34, 3),
    }


def _is_low(values: Floats, share: float, deviations: float) -> Bools:
    logs = np.log(np.maximum(values, 1e-3))
    median = np.median(logs)
    spread = 1.48 * np.median(np.abs(logs - median))
    return np.asarray(logs < median - max(-np.log(share), deviations * spread))
