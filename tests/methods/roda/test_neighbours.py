import math

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch.nn.functional import normalize
from torch.overrides import TorchFunctionMode

from samekind import arrays
from samekind.methods.roda import neighbours
from samekind.methods.roda.neighbours import NO_NEIGHBOUR, nearest_neighbours
from samekind.training.seeding import seeded


def among_all(features, k):
    everyone = torch.ones(len(features), dtype=torch.bool)
    return nearest_neighbours(features, torch.arange(len(features)), everyone, everyone, k)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(seed=st.integers(0, 999), count=st.integers(1, 25), k=st.integers(1, 8), cells=st.integers(1, 200))
def test_eq3_matches_a_literal_search_whatever_the_block_size(seed, count, k, cells):
    with seeded(seed):
        features = normalize(torch.randn(count, 4, dtype=torch.float64))
        objects = torch.randint(count, (count,))
        pool = torch.rand(count) < 0.8
        queries = pool & (torch.rand(count) < 0.8)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(arrays, "CELLS_PER_BLOCK", cells)
        found = nearest_neighbours(features, objects, queries, pool, k)
    for i in range(count):
        others = [j for j in range(count) if queries[i] and pool[j] and objects[j] != objects[i]]
        distances = {j: math.dist(features[i].tolist(), features[j].tolist()) for j in others}
        assert found[i].tolist() == (sorted(others, key=distances.get) + [NO_NEIGHBOUR] * k)[:k]


def test_a_sample_is_never_its_own_neighbour_even_among_copies(monkeypatch):
    monkeypatch.setattr(arrays, "CELLS_PER_BLOCK", 12)
    found = among_all(normalize(torch.ones(6, 3)), k=5)
    assert [sorted(row) for row in found.tolist()] == [[j for j in range(6) if j != i] for i in range(6)]


def test_no_tensor_comes_near_n_by_n(monkeypatch):
    sizes = []

    class RecordSizes(TorchFunctionMode):
        def __torch_function__(self, function, types, args=(), kwargs=None):
            result = function(*args, **(kwargs or {}))
            if isinstance(result, torch.Tensor):
                sizes.append(result.numel())
            return result

    monkeypatch.setattr(arrays, "CELLS_PER_BLOCK", 5000)
    with seeded(0), RecordSizes():
        among_all(normalize(torch.randn(500, 4)), k=3)
    assert max(sizes) == 5000


def test_a_pool_past_the_exact_limit_still_yields_neighbours_of_the_same_class(monkeypatch):
    classes = torch.arange(800) % 20
    with seeded(0):
        features = normalize(torch.randn(20, 32)[classes] + 0.4 * torch.randn(800, 32))
        exact = among_all(features, k=5)
        monkeypatch.setattr(neighbours, "EXACT_LIMIT", 200)
        found = among_all(features, k=5)
    assert not found.equal(exact)
    assert ((found != NO_NEIGHBOUR) & (found != torch.arange(800)[:, None])).all()
    assert (classes[found] == classes[:, None]).float().mean() > 0.9
