"""Weighs an encoder's blocks by how well each predicts the labels out of fold, and fuses them.

Each block b gets leave-one-out kernel ridge scores s_b, scaled by the root of its default weight d_b.
Stacking finds the v ≥ 0 with which softmax(Σ v_b·√d_b·s_b) best predicts the labels under uniform noise of
unknown rate. Its L2 penalty on v leaves the defaults to decide between blocks that predict equally well.
Block b is then scaled by sqrt(v_b·√d_b), so that its share of a cosine is its share of the scores.

Of all blocks' principal axes, those with the most weighted variance are kept, so that the cost of a fit and
the size of a vector do not grow with the number of blocks.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import linalg

from samekind.arrays import Floats, Ints, blocks, spans, unit
from samekind.encoders.blocks import Block
from samekind.encoders.cache import large_zeros
from samekind.methods.consensus import priors
from samekind.methods.consensus.block_weights import block_scores, stack
from samekind.methods.consensus.votes import Votes
from samekind.methods.samples import Samples
from samekind.methods.spaces import Centring
from samekind.methods.spaces.fusion import Fusion
from samekind.methods.statistics import ranks_in_groups

FUSED_WIDTH = 1024
LEAST_MAIN_WEIGHT = 0.4
"""The main model keeps this much weight, since class names, new classes and new domains rely on it."""

_LEAST_WEIGHT = 0.1
"""A block that earns less would make up under 1% of a cosine, and gets none."""
_ENOUGH_FOR_AXES = 10_000
_ENOUGH_TO_WEIGH = 3_000
_ENOUGH_OF_A_CLASS = 20
"""Where there are many classes, the weighing takes some of them with this many items each."""
_COMPONENTS = 128
_LANDMARKS = 512
_VARIANCE_FLOOR = 0.1
"""Every axis counts with this share of its block's mean variance more, since few items leave most at none."""


def fit_fusion(samples: Samples, layout: Sequence[Block], use_labels: bool, seed: int) -> Fusion:
    """Fit the fusion of the blocks that make up the samples' first part.

    Items with later parts, which are 3D items, get weights of their own.
    """
    random = np.random.default_rng(seed)
    widths = np.array([block.width for block in layout])
    some = samples.features[np.sort(random.permutation(len(samples))[:_ENOUGH_FOR_AXES])]
    means, variances, axes = zip(*(_principal_axes(some[:, span]) for span in spans(widths)), strict=True)

    def fusion_of(weights: Floats, kept: Ints) -> Fusion:
        table = np.zeros((widths.sum(), kept.max()), np.float32)
        for span, own, count in zip(spans(widths), axes, kept, strict=True):
            table[span, :count] = own[:, :count]
        return Fusion(widths, np.concatenate(means), weights, kept, table)

    weights = np.array([[block.default_weight for block in layout]] * 2, np.float32)
    has_later_parts = samples.has_later_parts
    unweighted = fusion_of(np.ones_like(weights), np.minimum(widths, _COMPONENTS))
    for group in range(2 if use_labels and samples.class_count > 1 else 0):
        rows = _rows_to_weigh(samples, np.flatnonzero(samples.labelled & (has_later_parts == group)), random)
        if len(rows) >= priors.FEWEST_TO_WEIGH:
            weights[group] = _earned_weights(samples.subset(rows), unweighted, weights[group])

    present = weights[np.unique(has_later_parts).astype(int)].max(axis=0)
    merits = [
        w**2 * (own + _VARIANCE_FLOOR * own.mean() + 1e-12) for w, own in zip(present, variances, strict=True)
    ]
    ranked = np.argsort(-np.concatenate(merits), kind="stable")[:FUSED_WIDTH]
    kept = np.bincount(np.repeat(np.arange(len(widths)), widths)[ranked], minlength=len(widths))
    return fusion_of(weights, np.where(present > 0, kept, 0))


def fuse(samples: Samples, fusion: Fusion) -> Samples:
    """The samples with their first part fused."""
    parts = (int(fusion.kept.sum()), *samples.parts[1:])
    features = large_zeros(len(samples), sum(parts))
    for block in blocks(*samples.features.shape):
        features[block] = fusion.apply(samples.features[block])
    return replace(samples, features=features, parts=parts)


def _principal_axes(block: Floats) -> tuple[Floats, Floats, Floats]:
    """A block's mean, and the variances and axes of its centred unit rows, the widest first."""
    rows = unit(block)
    mean = rows.sum(axis=0) / (
        len(rows) + 1
    )  # the pseudo-count keeps a lone item from being centred to nothing
    centred = unit(rows - mean)
    variances, axes = linalg.eigh(centred.T @ centred / len(rows), driver="evd")
    return mean, np.maximum(variances[::-1], 0), axes[:, ::-1]


def _rows_to_weigh(samples: Samples, rows: Ints, random: np.random.Generator) -> Ints:
    """A random sample of the rows, in which a class is either absent or has enough items to be predicted."""
    labels = samples.labels[rows]
    per_class = max(_ENOUGH_OF_A_CLASS, _ENOUGH_TO_WEIGH // samples.class_count)
    turns = ranks_in_groups(labels, random.random(len(rows))) // per_class
    chosen = np.lexsort((random.permutation(samples.class_count)[labels], turns))[:_ENOUGH_TO_WEIGH]
    return np.asarray(random.permutation(rows[chosen]))


def _earned_weights(samples: Samples, unweighted: Fusion, defaults: Floats) -> Floats:
    """The blocks' weights, of which the largest is 1, or the defaults if no block predicts the labels."""
    classes, labels = np.unique(samples.labels, return_inverse=True)
    if len(classes) < 2:
        return defaults
    reduced = unweighted.apply(samples.features)[:, : unweighted.kept.sum()]
    samples = replace(
        samples, features=reduced, parts=tuple(unweighted.kept), labels=labels, class_count=len(classes)
    )
    centred, votes = Centring.fit(samples).apply(reduced, samples.domains), Votes.count(samples)
    scores = block_scores(centred, samples.kinds.spans, samples.objects, votes, _COMPONENTS, _LANDMARKS)
    stacking = stack(np.sqrt(defaults)[:, None, None] * scores, votes)
    if not stacking.beats_chance():
        return defaults
    weights = np.sqrt(stacking.weights * np.sqrt(defaults))
    weights /= weights.max()
    weights[0] = max(weights[0], LEAST_MAIN_WEIGHT)
    return np.where(weights < _LEAST_WEIGHT, 0, weights)
