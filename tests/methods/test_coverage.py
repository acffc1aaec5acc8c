import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from samekind.arrays import unit
from samekind.methods.coverage import greedy_cover, similarities


@given(st.integers(0, 1000))
def test_each_choice_is_the_open_item_that_a_literal_search_finds_best(seed):
    random = np.random.default_rng(seed)
    points = unit(random.normal(size=(30, 5)))
    similarity, uncertainty = similarities(points, points).astype(float), random.random(30)
    labelled, is_open = [0, 1], np.arange(30) > 4
    chosen = greedy_cover(similarity, uncertainty, similarity[labelled].max(axis=0), is_open, count=8)
    for _ in range(8):
        coverage = {row: similarity[[*labelled, row]].max(axis=0) @ uncertainty for row in range(5, 30)}
        labelled.append(max(coverage, key=coverage.get))
    assert chosen.tolist() == labelled[2:]
