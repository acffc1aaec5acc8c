import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch import tensor
from torch.testing import assert_close

from samekind.methods.roda.alignment import CentreAlignment, acca_loss
from samekind.training.seeding import seeded


def test_eq13_has_one_centre_of_zeros_per_domain_and_class():
    assert CentreAlignment(domain_count=2, class_count=3, width=4).centres.equal(torch.zeros(2, 3, 4))


@settings(derandomize=True, deadline=None, max_examples=30)
@given(seed=st.integers(0, 999), count=st.integers(1, 20), alpha=st.floats(0, 0.99))
def test_eq14_matches_updating_one_sample_at_a_time_across_batches(seed, count, alpha):
    with seeded(seed):
        features, weights = torch.randn(count, 4), torch.rand(count)
        classes, domains = torch.randint(3, (count,)), torch.randint(2, (count,))
    expected = torch.zeros(2, 3, 4)
    for f, t, d, w in zip(features, classes, domains, weights, strict=True):
        expected[d, t] = alpha * expected[d, t] + (1 - alpha) * f * w
    alignment = CentreAlignment(2, 3, 4, alpha)
    for rows in torch.arange(count).split(8):
        alignment(features[rows], classes[rows], domains[rows], weights[rows])
    assert_close(alignment.centres, expected)


CENTRES = tensor([[[1.0, 2], [0, 0]], [[2.0, 0], [3, 4]], [[1.0, 3], [9, 9]]])


@pytest.mark.parametrize(
    ("known", "expected"),
    [
        pytest.param([[1, 1], [1, 1]], (3 + 7) / 2, id="two domains"),
        pytest.param([[1, 0], [1, 1]], 3, id="a class missing from one"),
        pytest.param([[1, 1], [1, 1], [1, 0]], ((3 + 7) / 2 + 1 + 4) / 3, id="mean over pairs"),
        pytest.param([[1, 0], [1, 1], [0, 1]], (3 + 11) / 2, id="a pair that shares no class"),
        pytest.param([[1, 1]], 0, id="one domain"),
    ],
)
def test_eq15_matches_a_hand_calculation(known, expected):
    assert acca_loss(CENTRES[: len(known)], tensor(known).bool()) == pytest.approx(expected)


def test_only_the_current_batch_receives_a_gradient():
    alignment = CentreAlignment(domain_count=2, class_count=1, width=2, alpha=0.75)
    earlier, current = tensor([[1.0, 0]], requires_grad=True), tensor([[0, 1.0]], requires_grad=True)
    assert alignment(earlier, tensor([0]), tensor([0]), tensor([1.0])) == 0
    alignment(current, tensor([0]), tensor([1]), tensor([0.5])).backward()
    assert earlier.grad is None
    assert current.grad.tolist() == [[-0.25 * 0.5, 0.25 * 0.5]]
