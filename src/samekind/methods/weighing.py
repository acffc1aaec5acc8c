"""Weighs an encoder's blocks by how well each predicts the labels out of fold, and fuses them.

1. Each block b gets leave-one-out kernel ridge scores s_b, standardised to mean 0 and deviation 1. A block
   whose scores do not predict the labels better than chance gets no weight.
2. Stacking finds the v ≥ 0 with which softmax(Σ v_b·s_b + v_0·log(class sizes)) best predicts the labels,
   under uniform noise of unknown rate. Block b is scaled by sqrt(v_b), so that its share of a cosine is its
   share of the logits.
3. Unless that predicts the labels significantly better than the default weights do, those stand. So where
   every block tells the classes apart, the main model still leads, which suits unusual queries best.

Of all blocks' principal axes, those with the most weighted variance are kept, so that the cost of a fit and
the size of a vector do not grow with the number of blocks. Each part of the features is weighed by itself: a
picture model's blocks, and then those of a shape's geometry.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import linalg

from samekind.arrays import Floats, Ints, blocks, spans, unit, widened
from samekind.encoders.blocks import Block
from samekind.encoders.cache import large_zeros
from samekind.methods.consensus import priors
from samekind.methods.consensus.block_weights import block_scores, stack
from samekind.methods.consensus.stacking import Stacking
from samekind.methods.consensus.votes import Votes
from samekind.methods.samples import Samples
from samekind.methods.spaces import Centring
from samekind.methods.spaces.fusion import Fusion
from samekind.methods.statistics import clearly_better, ranks_in_groups

FUSED_WIDTH = 1280
"""The default main model's own width, so that the extra blocks make no vector longer."""
LEAST_MAIN_WEIGHT = 0.4
"""The main model keeps this much weight, since class names, new classes and new domains rely on it."""

_LATER_FUSED_WIDTH = 512
"""The most axes of a later part. Histograms of geometry have little variance beyond them."""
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


@dataclass(frozen=True)
class Weighing:
    """The weighing of each of the leading parts of the features."""

    parts: list["_PartWeighing"]

    @classmethod
    def fit(
        cls, samples: Samples, layout: Sequence[Sequence[Block]], use_labels: bool, seed: int
    ) -> "Weighing":
        """Weigh the blocks of each part in `layout`. A kind with few labels has the default weights."""
        random = np.random.default_rng(seed)
        return cls([_PartWeighing.fit(samples, *part, use_labels, random) for part in enumerate(layout)])

    @property
    def fusion(self) -> Fusion:
        """The fusion of the first part, which leads on to those of the others."""
        fusion = self.parts[-1].fusion
        for part in reversed(self.parts[:-1]):
            fusion = replace(part.fusion, next=fusion)
        return fusion

    def fuse(self, samples: Samples) -> Samples:
        """The samples with their blocks fused, and their class names and altered copies to match."""
        fusion = self.fusion
        parts = (*(int(part.fusion.kept.sum()) for part in self.parts), *samples.parts[len(self.parts) :])
        features = large_zeros(len(samples), sum(parts))
        for block in blocks(*samples.features.shape):
            features[block] = fusion.apply(samples.features[block])
        words = samples.class_words
        if words is not None:
            words = widened(fusion.project_words(words[:, : fusion.widths[0]]), sum(parts))
        scales = np.hstack([part.column_scales() for part in self.parts])
        scales = np.pad(scales, ((0, 0), (0, sum(parts) - scales.shape[1])), constant_values=1)
        altered = samples.altered
        if altered is not None:
            altered = altered._replace(features=fusion.apply(altered.features))
        return replace(
            samples, features=features, parts=parts, class_words=words, column_scales=scales, altered=altered
        )

    def block_weights(self) -> dict[str, float]:
        """Each block's weight in its part of the space, by name."""
        return {
            block.name: round(weight, 4)
            for part in self.parts
            for block, weight in zip(part.layout, part.fusion.weights.tolist(), strict=True)
        }


@dataclass(frozen=True)
class _PartWeighing:
    """The fusion of one part's blocks, and the weights that each kind of item has earned.

    All kinds share one space, where each block has its largest weight in any kind with enough labels.
    """

    layout: Sequence[Block]
    fusion: Fusion
    by_kind: Floats
    """(kinds, blocks)."""

    @classmethod
    def fit(
        cls,
        samples: Samples,
        part: int,
        layout: Sequence[Block],
        use_labels: bool,
        random: np.random.Generator,
    ) -> "_PartWeighing":
        widths = np.array([block.width for block in layout])
        if len(layout) == 1:  # there is nothing to weigh, and the features stay as they are
            identity, ones = np.eye(widths[0], dtype=np.float32), np.ones(1, np.float32)
            fusion = Fusion(widths, np.zeros(widths[0], np.float32), ones, widths, identity)
            return cls(layout, fusion, np.ones((len(samples.kinds), 1), np.float32))
        has_blocks, columns = samples.kinds.held[samples.item_kinds, part], samples.kinds.spans[part]
        some_rows = np.sort(random.permutation(np.flatnonzero(has_blocks))[:_ENOUGH_FOR_AXES])
        some = samples.features[some_rows, columns]
        means, variances, axes = zip(*(_principal_axes(some[:, span]) for span in spans(widths)), strict=True)

        def fusion_of(weights: Floats, kept: Ints) -> Fusion:
            table = np.zeros((widths.sum(), kept.max()), np.float32)
            for span, own, count in zip(spans(widths), axes, kept, strict=True):
                table[span, :count] = own[:, :count]
            return Fusion(widths, np.concatenate(means), weights, kept, table)

        defaults = np.array([block.default_weight for block in layout], np.float32)
        by_kind = np.tile(defaults, (len(samples.kinds), 1))
        unweighted = fusion_of(np.ones_like(defaults), np.minimum(widths, _COMPONENTS))
        weighed = []
        for kind in np.unique(samples.item_kinds[has_blocks]):
            rows = np.flatnonzero(samples.labelled & (samples.item_kinds == kind))
            if use_labels and len(rows) >= priors.FEWEST_TO_WEIGH:
                drawn = samples.subset(_rows_to_weigh(samples, rows, random))
                drawn = replace(drawn, features=drawn.features[:, columns])
                by_kind[kind] = _earned_weights(drawn, unweighted, defaults)
                weighed.append(kind)
        if part == 0:
            by_kind[:, 0] = np.maximum(by_kind[:, 0], LEAST_MAIN_WEIGHT)
        shared = by_kind[weighed].max(axis=0) if weighed else defaults
        kept = _axes_kept(variances, shared, FUSED_WIDTH if part == 0 else _LATER_FUSED_WIDTH)
        return cls(layout, fusion_of(shared, kept), by_kind)

    def column_scales(self) -> Floats:
        """(kinds, fused columns): the factors that turn the shared weights into each kind's own."""
        is_kept = self.fusion.kept > 0
        ratios = unit(self.by_kind[:, is_kept]) / unit(self.fusion.weights[is_kept])
        return np.repeat(ratios, self.fusion.kept[is_kept], axis=1)


def _axes_kept(variances: Sequence[Floats], weights: Floats, count: int) -> Ints:
    """How many of each block's axes are among the `count` with the most weighted variance."""
    floored = [own + _VARIANCE_FLOOR * own.mean() + 1e-12 for own in variances]
    owners = np.repeat(np.arange(len(weights)), [len(own) for own in variances])
    ranked = np.argsort(-(weights[owners] ** 2) * np.concatenate(floored), kind="stable")[:count]
    return np.where(weights > 0, np.bincount(owners[ranked], minlength=len(weights)), 0)


def _principal_axes(block: Floats) -> tuple[Floats, Floats, Floats]:
    """A block's mean, and the variances and axes of its centred unit rows, the widest first."""
    rows = unit(block)
    # The pseudo-count keeps a lone item from being centred to nothing.
    mean = rows.sum(axis=0) / (len(rows) + 1)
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
    reduced = unweighted.apply(samples.features)
    samples = replace(
        samples, features=reduced, parts=tuple(unweighted.kept), labels=labels, class_count=len(classes)
    )
    centred, votes = Centring.fit(samples).apply(reduced, samples.domains), Votes.count(samples)
    scores = block_scores(centred, samples.kinds.spans, samples.objects, votes, _COMPONENTS, _LANDMARKS)
    scores -= scores.mean(axis=1, keepdims=True)
    scores /= scores.std(axis=(1, 2), keepdims=True) + np.float32(1e-6)
    shares = votes.shares()
    log_sizes = np.log1p(np.maximum(shares.sum(axis=0) - shares, 0))

    def stacked(some: Floats) -> Stacking:
        return stack(np.concatenate([some, log_sizes[None]]), votes)

    is_useful = np.array([stacked(own[None]).beats_chance() for own in scores])
    if not is_useful.any():
        return defaults
    weights = defaults * is_useful
    by_default = stacked(np.tensordot(unit(weights) ** 2, scores, axes=1)[None])
    earned = stacked(scores[is_useful])
    if clearly_better(earned.log_evidence, by_default.log_evidence) and earned.weights[:-1].any():
        weights[is_useful] = np.sqrt(earned.weights[:-1])
    if not weights.any():
        return defaults
    weights /= weights.max()
    return np.where(weights < _LEAST_WEIGHT, 0, weights)
