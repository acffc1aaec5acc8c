import pytest
import torch

from samekind.training.seeding import seeded


def draw(seed):
    with seeded(seed):
        return torch.rand(3).tolist()


def test_the_seed_decides_what_is_drawn():
    assert draw(1) == draw(1) != draw(2)


def test_the_callers_state_comes_back_even_after_an_interruption():
    before = torch.get_rng_state()
    with pytest.raises(KeyboardInterrupt), seeded(12345):
        raise KeyboardInterrupt
    assert torch.get_rng_state().equal(before)
