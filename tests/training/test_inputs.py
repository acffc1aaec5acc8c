import pytest
import torch

from samekind.training.inputs import CachedFeatures
from samekind.training.seeding import seeded


def test_the_weak_view_drops_features_and_scales_up_the_rest():
    inputs = CachedFeatures(torch.full((100, 100), 3.0), dropout=0.25)
    with seeded(0):
        view = inputs.weak(torch.arange(100))
    assert view.unique().tolist() == [0, 4]
    assert (view == 0).float().mean() == pytest.approx(0.25, abs=0.02)


def test_the_plain_view_is_the_rows_unaltered_even_after_a_weak_one():
    inputs = CachedFeatures(torch.tensor([[1.0, 2], [3, 4], [5, 6]]), dropout=0.9)
    inputs.weak(torch.arange(3))
    assert inputs.plain(torch.tensor([2, 0])).tolist() == [[5, 6], [1, 2]]
