"""Synthetic features that behave like an encoder's: classes in look-alike families, seen in three domains."""

from dataclasses import dataclass

import numpy as np

from samekind.arrays import Floats, Ints, by_blocks, unit

WIDTH = 384
WRONG_SHARE = 0.2

_CLASSES_IN_A_FAMILY = 10
_DOMAINS = 3
_DECAY = 0.5
"""The spread along the n-th axis falls as n to this power, about as in CLIP's features."""

_SPREADS = {"family": 0.4, "class": 0.16, "style": 0.25, "domain": 0.5, "item": 1.0}
"""With these, a linear classifier is right about as often as on real photos."""
_STYLES = 4
"""Each class has this many clusters, so that it is not one Gaussian."""


@dataclass(frozen=True)
class Collection:
    features: Floats
    truth: Ints
    labels: Ints
    domains: Ints


def made_up(
    items: int, classes: int, *, long_tailed: bool = False, seed: int = 0, width: int = WIDTH
) -> Collection:
    """Draw synthetic items, of which a fifth are labelled as another class. Every seed has the same classes.

    With a long tail, class sizes follow Zipf's law and fall to an eighth of the mean, and a wrong label stays
    within the class's family.
    """
    world, random = np.random.default_rng(0), np.random.default_rng([1, seed])
    scales = unit(np.arange(1, width + 1, dtype=np.float32) ** -_DECAY)

    def points(generator: np.random.Generator, count: int, part: str) -> Floats:
        return generator.standard_normal((count, width), dtype=np.float32) * (_SPREADS[part] * scales)

    families = np.arange(classes) // _CLASSES_IN_A_FAMILY
    centres = points(world, families[-1] + 1, "family")[families] + points(world, classes, "class")
    styles = centres.repeat(_STYLES, axis=0) + points(world, classes * _STYLES, "style")
    offsets = points(world, _DOMAINS, "domain")
    shares = 1 / (world.permutation(classes) + 1) if long_tailed else np.ones(classes)

    truth = random.choice(classes, items, p=shares / shares.sum())
    domains = random.integers(_DOMAINS, size=items)
    style = truth * _STYLES + random.integers(_STYLES, size=items)
    features = by_blocks(
        items,
        width,
        lambda b: unit(styles[style[b]] + offsets[domains[b]] + points(random, b.stop - b.start, "item")),
    )
    among = _CLASSES_IN_A_FAMILY if long_tailed else classes
    wrong = truth - truth % among + (truth + random.integers(1, among, items)) % among
    return Collection(features, truth, np.where(random.random(items) < WRONG_SHARE, wrong, truth), domains)
