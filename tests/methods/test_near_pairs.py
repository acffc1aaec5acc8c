"""The search for close signatures."""

import numpy as np

from samekind.arrays import unit
from samekind.methods.near_pairs import near_pairs

CHANGES_SIGN = np.arange(64) % 2 == 1


def with_copies():
    """9,000 pictures. The last 200 repeat the first: half as mirrored copies, and half as cropped ones."""
    random = np.random.default_rng(0)
    signatures = random.normal(size=(9000, 2, 64))
    signatures[-200:-100, 0] = np.where(CHANGES_SIGN, -1, 1) * signatures[:100, 0]
    signatures[-100:, 0] = signatures[100:200, 1]
    signatures[-200:] += random.normal(0, 0.1, (200, 2, 64))
    return unit(signatures)


def test_near_pairs_are_found_among_more_items_than_are_compared_at_once():
    assert near_pairs(with_copies(), CHANGES_SIGN, 0.95).tolist() == [[row, row + 8800] for row in range(200)]


def test_the_pairs_of_given_rows_are_found_whether_they_are_the_originals_or_the_copies():
    found = near_pairs(with_copies(), CHANGES_SIGN, 0.95, queries=np.array([3, 150, 500, 8804, 8990]))
    assert found.tolist() == [[3, 8803], [4, 8804], [150, 8950], [190, 8990]]


def test_many_copies_of_one_picture_give_few_pairs():
    signatures = unit(np.ones((1000, 2, 64)) + np.random.default_rng(0).normal(0, 0.01, (1000, 2, 64)))
    pairs = near_pairs(signatures, CHANGES_SIGN, 0.95)
    assert len(np.unique(pairs)) == 1000
    assert len(pairs) < 20 * 1000
