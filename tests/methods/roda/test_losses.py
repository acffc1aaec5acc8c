import math

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from samekind.methods.roda import losses

# Logits are shifted log-probabilities, so that a loss which forgot the softmax would fail.
LOGITS = torch.tensor([[0.5, 0.25, 0.25], [0.1, 0.1, 0.8]]).log() + 3
SOFT_LABELS = torch.tensor([[0.5, 0.5, 0], [0, 0, 1.0]])
CROSS_ENTROPIES = [1.5 * math.log(2), -math.log(0.8)]


@pytest.mark.parametrize("loss", [losses.warm_up_loss, losses.clean_loss], ids=["eq1", "eq6"])
def test_eq1_and_eq6_are_the_mean_negative_log_probability_of_the_label(loss):
    assert loss(LOGITS, torch.tensor([1, 2])) == pytest.approx(-(math.log(0.25) + math.log(0.8)) / 2)


def test_eq2_adds_lambda_times_the_alignment():
    assert losses.roda_loss(torch.tensor(2.0), torch.tensor(3.0), lambda_=0.5) == 3.5


def test_eq10_matches_a_hand_calculation():
    weights = losses.adaptive_weight(LOGITS, SOFT_LABELS, beta=2)
    assert weights.tolist() == pytest.approx([3 / (2 + 2**3), 3 / (2 + 1 / 0.8**2)])


def test_eq10_carries_no_gradient():
    assert not losses.adaptive_weight(LOGITS.clone().requires_grad_(), SOFT_LABELS, beta=2).requires_grad


@settings(derandomize=True, deadline=None, max_examples=40)
@given(margins=st.lists(st.integers(-200, 200), min_size=2, max_size=8), beta=st.floats(0.1, 8))
def test_eq10_rises_from_0_to_1_with_agreement(margins, beta):
    logits = torch.tensor([[margin, 0.0] for margin in [-1000, *sorted(margins), 1000]])
    weights = losses.adaptive_weight(logits, torch.tensor([[1.0, 0]] * len(logits)), beta).tolist()
    assert weights == sorted(weights)
    assert (weights[0], weights[-1]) == pytest.approx((0, 1))


def test_eq11_divides_by_the_number_of_samples_not_by_their_weight():
    loss = losses.relabelled_loss(LOGITS, SOFT_LABELS, torch.tensor([0.5, 0.25]))
    assert loss == pytest.approx((0.5 * CROSS_ENTROPIES[0] + 0.25 * CROSS_ENTROPIES[1]) / 2)


def test_eq12_weights_the_relabelled_loss_by_the_share_of_epochs_gone():
    assert losses.sdal_loss(torch.tensor(1.0), torch.tensor(8.0), epoch=5, max_epoch=20) == 3


def test_a_batch_without_clean_or_without_noisy_samples_adds_nothing():
    nothing = torch.zeros(0, 3)
    assert losses.clean_loss(nothing, torch.zeros(0, dtype=torch.long)) == 0
    assert losses.relabelled_loss(nothing, nothing, torch.zeros(0)) == 0
