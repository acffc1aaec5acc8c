"""The order in which a person is asked about the unlabelled items: those that teach most come first.

The head of the queue is chosen by `methods.coverage`, from a pool of bounded size that is fixed for a
generation. Decisions since the fit count as labels, so working down the queue leaves the rest in order.
"""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from samekind.arrays import Floats, Ints
from samekind.library.store.generation import Generation
from samekind.library.store.snapshot import OpenGeneration, Snapshot
from samekind.library.store.stored_items import StoredItems
from samekind.methods.coverage import greedy_cover, similarities

_HEAD = 300
"""This many items are chosen by coverage. A refit is due well before a person has labelled them all."""

_POOL = 2_000
"""The head is chosen from this many items. The similarities among them take 16 MB."""

_MOST_COMPARED = 2_000
"""The pool is compared with this many of the sources' labelled items, and as many of the latest decisions."""

_LEAST_DOUBT = 1e-4
"""No suggestion counts as surer than this, so that every item can be drawn for the pool."""


class _Pool(NamedTuple):
    """What the queue needs of a generation."""

    by_doubt: Ints
    """The positions of all items that the sources leave unlabelled, least sure first and test items last."""
    positions: Ints
    points: Floats
    similarity: Floats
    weights: Floats
    """Each item's uncertainty, raised to stand for the items that were not drawn."""
    covered: Floats
    """Each item's largest similarity to an item that the sources label."""


_pools: WeakKeyDictionary[OpenGeneration, _Pool] = WeakKeyDictionary()
_decided: WeakKeyDictionary[OpenGeneration, dict[int, Floats]] = WeakKeyDictionary()
_orders: WeakKeyDictionary[Snapshot, Ints] = WeakKeyDictionary()


def unlabelled_order(snapshot: Snapshot) -> Ints:
    """The positions of the items that have neither a label nor a decision, in the order to ask about them.

    After the head come the other items, the least sure first, and then the test items, which teach nothing.
    """
    if None not in snapshot.items.stored.labels.spellings:
        return np.zeros(0, np.int64)
    if snapshot not in _orders:
        if snapshot.opened not in _pools:
            _pools[snapshot.opened] = _draw_pool(snapshot)
        _orders[snapshot] = _order(snapshot, _pools[snapshot.opened])
    return _orders[snapshot]


def _order(snapshot: Snapshot, pool: _Pool) -> Ints:
    items = snapshot.items
    waiting = pool.by_doubt[~items.reviewed[pool.by_doubt]]
    is_open = ~items.reviewed[pool.positions]
    if not is_open.any():
        return waiting
    decided = items.latest_reviewed[~items.stored.held_out[items.latest_reviewed]][:_MOST_COMPARED]
    covered = np.max([pool.covered, *_similarities_to_decided(snapshot, pool, decided)], axis=0)
    head = pool.positions[greedy_cover(pool.similarity, pool.weights, covered, is_open, _HEAD)]
    return np.concatenate([head, waiting[~np.isin(waiting, head)]])


def _similarities_to_decided(snapshot: Snapshot, pool: _Pool, decided: Ints) -> list[Floats]:
    """Each decided item's similarities to the pool. They are kept, so a decision adds only its own."""
    earlier = _decided.get(snapshot.opened, {})
    known = {position: earlier[position] for position in decided.tolist() if position in earlier}
    if new := [position for position in decided.tolist() if position not in known]:
        rows = similarities(_points(snapshot.generation, np.array(new)), pool.points)
        known.update({position: row.copy() for position, row in zip(new, rows, strict=True)})
    _decided[snapshot.opened] = known
    return list(known.values())


def _draw_pool(snapshot: Snapshot) -> _Pool:
    """Draw the pool by priority sampling, in which an item's chance grows with its uncertainty."""
    stored, generation = snapshot.items.stored, snapshot.opened.generation
    is_unlabelled = np.array([label is None for label in stored.labels.spellings])[stored.labels.codes]
    unlabelled = stored.shuffled[is_unlabelled[stored.shuffled]]
    uncertainty = _uncertainty(stored, unlabelled)
    is_test = stored.held_out[unlabelled]
    by_doubt = unlabelled[np.lexsort((-uncertainty, is_test))]

    candidates, uncertainty = unlabelled[~is_test], uncertainty[~is_test]
    priorities = uncertainty / (1 - np.random.default_rng(0).random(len(candidates)))
    ranked = np.argsort(-priorities, kind="stable")
    threshold = priorities[ranked[_POOL]] if len(ranked) > _POOL else 0
    drawn = ranked[:_POOL]
    weights = np.maximum(uncertainty[drawn], threshold).astype(np.float32)

    points = _points(generation, candidates[drawn])
    labelled = stored.shuffled[(~is_unlabelled & ~stored.held_out)[stored.shuffled]]
    covered = _covered_by(generation, points, labelled[:_MOST_COMPARED])
    return _Pool(by_doubt, candidates[drawn], points, similarities(points, points), weights, covered)


def _uncertainty(stored: StoredItems, positions: Ints) -> Floats:
    """The square root of the chance that each item's suggestion is wrong, or 1 where it has none.

    A fit is sure of some of its mistakes, such as a class that it has not met. The root gives those a turn.
    """
    doubt = np.ones(len(positions), np.float32)
    is_suggested = stored.has_alternative[positions]
    doubt[is_suggested] = 1 - stored.alternative_shares(positions[is_suggested])
    return np.sqrt(np.maximum(doubt, _LEAST_DOUBT))


def _covered_by(generation: Generation, points: Floats, positions: Ints) -> Floats:
    """Each point's largest similarity to the items at these positions, or 0 if there are none."""
    if not len(points):
        return np.zeros(0, np.float32)
    return np.asarray(similarities(points, _points(generation, positions)).max(axis=1, initial=0))


def _points(generation: Generation, positions: Ints) -> Floats:
    """The items' centred features. Their vectors would make all items with one suggestion seem alike."""
    arrays = generation.arrays
    return generation.space.centred_with_kinds(arrays.features[positions], arrays.domains[positions])[0]
