"""Recognising the classes in files from a source that the fit lacks, such as phone photos of a catalogue.

Such a file is far from all fitted items, so the open-set classifier scores it low even for its own class. It
is accepted on a lower score if there is other evidence: that class's name describes the file, or a class's
prototype is near. Files from a fitted source get no such second test, since a class's name also describes
its look-alikes, which only the fitted items tell apart.

The constants were set on Office-31, grocery, furniture and ModelNet10's pictures, with the `fast` encoder.
"""

import math

import numpy as np

from samekind.arrays import Bools, Floats, Ints, spans, unit
from samekind.encoders.blocks import SelfSupervised
from samekind.library.search.background import TextScorer
from samekind.library.search.encoding import QueryFeatures, QueryReader
from samekind.library.store.generation import Generation
from samekind.library.store.snapshot import Snapshot
from samekind.methods.samples import ABSENT
from samekind.methods.spaces.parts import FusedItems

_LEAST_DISTANCE = 1.15
"""A file of a new source is this many times as far from its domain's mean as the domain's median item."""
_ITEMS_OF_A_DOMAIN = 256

_LEAST_NAME_SCORE = 3.4
"""The standard score that the class's name needs, for a file that is just short of the open-set threshold."""
_NAME_SCORE_OF_A_HALVING = 1.4
"""It needs this much more for each halving of the file's open-set margin."""

_LEAST_PROTOTYPE_COSINE = 0.25
_LEAST_MARGIN = 0.5
"""A file that is as near as that to a prototype needs only this open-set margin. That serves coded names."""

_BEHIND_BEST_NAME = 1.5
"""On either evidence, no other class's name may score more than this above that of the file's class."""


def known_from_new_source(
    snapshot: Snapshot, reader: QueryReader, query: QueryFeatures, fused: FusedItems, doubted: Bools
) -> Bools:
    """Which of the `doubted` files are from a source that the fit lacks, and seem to be of a class."""
    generation = snapshot.generation
    space, open_set, whitening = generation.space, generation.space.open_set, generation.space.whitening
    known = np.zeros_like(doubted)
    if open_set is None or whitening is None or not generation.record.fit.encoder.reads_words:
        return known
    rows = np.flatnonzero(doubted)
    rows = rows[_distances(snapshot, query.features[rows], query.domains[rows]) >= _LEAST_DISTANCE]
    if not len(rows):
        return known
    by_class = fused.apply(lambda own: open_set.margins(own.centred, space.kept_lengths(own)))[rows]
    classes, margins = by_class.argmax(axis=1), np.maximum(by_class.max(axis=1), 1e-6)
    cosines = fused.apply(lambda own: whitening.cosines(whitening.apply(own.centred), own.kind))[rows]
    known[rows] = (margins >= _LEAST_MARGIN) & (cosines.max(axis=1) >= _LEAST_PROTOTYPE_COSINE)
    if (names := space.class_words) is not None:
        scorer = TextScorer.of(query.features[rows, : names.shape[1]], reader.encoder)
        scores = scorer.scores(names)
        own_scores = scores[classes, np.arange(len(rows))]
        known[rows] |= own_scores >= _LEAST_NAME_SCORE - _NAME_SCORE_OF_A_HALVING * np.log2(margins)
        known[rows] &= own_scores >= scores.max(axis=0) - _BEHIND_BEST_NAME
    return known


def _distances(snapshot: Snapshot, features: Floats, domains: Ints) -> Floats:
    """How far each file is from its domain's mean, as a multiple of that domain's median item's distance.

    It is the geometric mean over the blocks that show a source. Only the open-set classifier's examples
    count, since unlabelled files and those that updates have added teach it nothing of their source.
    """
    arrays, blocks = snapshot.generation.arrays, _source_blocks(snapshot.generation)
    is_example = _is_example(snapshot)
    logarithms = np.zeros(len(features), dtype=np.float32)
    for domain in np.unique(domains):
        members, own = np.flatnonzero(is_example & (arrays.domains == domain)), domains == domain
        if not len(members):
            logarithms[own] = np.inf
            continue
        sample = arrays.features[members[:: math.ceil(len(members) / _ITEMS_OF_A_DOMAIN)]]
        for block in blocks:
            items = unit(sample[:, block])
            mean = items.mean(axis=0)
            typical = np.median(_log_distances(items, mean))
            logarithms[own] += _log_distances(unit(features[own, block]), mean) - typical
    return np.asarray(np.exp(logarithms / len(blocks)))


def _is_example(snapshot: Snapshot) -> Bools:
    """A mask of the fitted items that have a class. With `--classes`, all have one."""
    items = snapshot.items
    if snapshot.generation.record.fit.stated_classes:
        return items.stored.fitted
    has_class = (items.source_labels != ABSENT) | (items.reviewed & ~items.set_aside)
    return np.asarray(items.stored.fitted & has_class)


def _source_blocks(generation: Generation) -> list[slice]:
    """The columns of the encoder's blocks but DINOv2's, which a new source moves no more than a new class."""
    space = generation.space
    if space.fusion is None:
        return space.centring.kinds.spans[:1]
    blocks = generation.record.fit.encoder.blocks(int(space.fusion.widths.sum()))
    left_out = {block.name for block in SelfSupervised().blocks}
    named = zip(blocks, spans(space.fusion.widths), strict=False)  # an adapted block may follow
    return [columns for block, columns in named if block.name not in left_out]


def _log_distances(rows: Floats, mean: Floats) -> Floats:
    return np.asarray(np.log(np.maximum(np.linalg.norm(rows - mean, axis=1), 1e-6)))
