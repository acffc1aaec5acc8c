"""What sets each of RoDA's comparison methods apart."""

import math
from functools import cache

import numpy as np
import pytest
import torch
from scipy.spatial.distance import jensenshannon
from torch.nn.functional import cross_entropy, kl_div, normalize, one_hot

import samekind
from samekind.methods.baselines.noisy_labels import robust_dividemix
from samekind.methods.baselines.noisy_labels.disc import Selection
from samekind.methods.baselines.noisy_labels.dividemix import DivideMix, mixmatch_loss
from samekind.methods.baselines.noisy_labels.longremix import CoreSet, LongReMix
from samekind.methods.baselines.noisy_labels.nce import NCE
from samekind.methods.baselines.noisy_labels.peers import paired_batches
from samekind.methods.baselines.noisy_labels.robust_dividemix import RobustDivideMix, perturbed_labels
from samekind.methods.baselines.noisy_labels.robust_losses import gce_loss, mae_loss
from samekind.methods.baselines.noisy_labels.small_loss import (
    co_teaching_loss,
    estimated_noise,
    jocor_losses,
    smallest_losses,
)
from samekind.methods.registry import COMPARED_WITH_RODA
from samekind.training.network import Outputs


def test_mae_is_the_l1_distance_and_sums_alike_over_the_labels():
    logits, labels = torch.randn(5, 4), torch.tensor([0, 1, 2, 3, 0])
    torch.testing.assert_close(mae_loss(logits, labels), (logits.softmax(1) - one_hot(labels)).abs().sum(1))
    assert sum(mae_loss(logits, torch.full((5,), k)) for k in range(4)).tolist() == pytest.approx([6] * 5)


def test_gce_runs_from_cross_entropy_to_half_the_mae():
    logits, labels = torch.randn(5, 4).double(), torch.tensor([0, 1, 2, 3, 0])
    torch.testing.assert_close(
        gce_loss(logits, labels, 1e-8), cross_entropy(logits, labels, reduction="none"), atol=1e-5, rtol=0
    )
    torch.testing.assert_close(gce_loss(logits, labels, 1), mae_loss(logits, labels) / 2)


def test_the_smallest_losses_are_kept_with_any_reviewed_label_and_never_none():
    losses, nobody = torch.tensor([3.0, 1, 9, 2, 5]), torch.zeros(5, dtype=torch.bool)
    assert smallest_losses(losses, 0.5, nobody).tolist() == [1, 3]
    assert smallest_losses(losses, 0.5, losses == 9).tolist() == [2, 1]
    assert smallest_losses(losses, 1, nobody).tolist() == [1]


def test_each_co_teacher_learns_what_the_other_finds_easy():
    first = torch.tensor([[3.0, 0], [0, 3]], requires_grad=True)
    second = torch.tensor([[0.0, 3], [3, 0]], requires_grad=True)
    co_teaching_loss(first, second, torch.tensor([0, 0]), 0.5, torch.tensor([False, False])).backward()
    assert (first.grad.any(dim=1).tolist(), second.grad.any(dim=1).tolist()) == ([False, True], [True, False])


def test_jocor_s_loss_and_gradients_are_those_of_both_divergences():
    logits, labels = torch.randn(2, 6, 3, requires_grad=True), torch.arange(6) % 3
    a, b = logits.log_softmax(dim=2)
    both_ways = sum(kl_div(*two, reduction="none", log_target=True).sum(1) for two in ((a, b), (b, a)))
    wanted = 0.7 * sum(cross_entropy(one, labels, reduction="none") for one in logits) + 0.3 * both_ways
    found = jocor_losses(*logits, labels, 0.3)
    torch.testing.assert_close(found, wanted)
    torch.testing.assert_close(*(torch.autograd.grad(loss.sum(), logits) for loss in (found, wanted)))


@pytest.mark.parametrize("rate", [0, 0.3, 0.6])
def test_the_noise_rate_is_estimated(make_world, supervise, rate):
    features, truth, domains = (world := make_world()).draw(60)
    labels = world.spoil(truth, rate)
    estimate = estimated_noise(torch.from_numpy(features), supervise(labels, domains))
    assert estimate == pytest.approx(np.mean(labels != truth), abs=0.03)


@pytest.mark.parametrize("method", [DivideMix(), RobustDivideMix()])
def test_the_mixture_trusts_small_losses_and_reviews_but_no_missing_label(method, supervise):
    given = supervise([0] * 30 + [1] * 20 + [-1], reviewed=[49])
    probabilities = method.divide(torch.tensor([3.0, 0]) + 0.3 * torch.randn(51, 2), given, epoch=9)
    assert (probabilities > 0.5).tolist() == [True] * 30 + [False] * 19 + [True, False]


def test_dividemix_s_targets_and_loss_by_hand():
    refined = DivideMix().refine_labels(torch.tensor([0]), torch.tensor([0.5]), torch.tensor([[0.2, 0.8]]))
    assert refined[0].tolist() == pytest.approx([0.36 / 0.52, 0.16 / 0.52])
    probabilities, targets = torch.tensor([[0.8, 0.2], [0.4, 0.6]]), torch.eye(2)
    prior = 0.5 * math.log(0.5 / 0.6) + 0.5 * math.log(0.5 / 0.4)
    assert mixmatch_loss(probabilities.log(), targets, 1, 25).item() == pytest.approx(
        -math.log(0.8) + 25 * 0.16 + prior
    )


def test_the_shorter_set_is_cycled_evenly():
    clean = torch.arange(50) < 40
    rows, others = map(torch.cat, zip(*paired_batches(clean, ~clean, 40, 8), strict=True))
    assert (sorted(rows.tolist()), others.bincount()[40:].tolist()) == ([*range(40)], [4] * 10)


def test_robust_dividemix_perturbs_the_labels_of_its_first_division_alone(supervise, monkeypatch):
    logits = torch.tensor([[0.9, 0.099, 0.001], [0.5, 0.3, 0.2]]).log()
    # 1 − 0.2·ln 0.9 = 1.02 loses to −0.2·ln 0.001 = 1.38.
    assert perturbed_labels(logits, torch.eye(3)[[0, 0]], 0.2).tolist() == [2, 0]
    seen = []
    monkeypatch.setattr(
        robust_dividemix, "clean_probabilities", lambda _, labels, *rest: seen.append(labels.tolist())
    )
    for epoch in (5, 6):
        RobustDivideMix().divide(logits, supervise([0, 2]), epoch)
    assert seen == [[2, 2], [0, 2]]


def test_a_mixture_that_does_not_converge_leaves_the_last_division(supervise):
    logits, given, earlier = torch.randn(200, 3), supervise(torch.arange(200) % 3), torch.rand(200)
    assert RobustDivideMix(mixture_iterations=1).divide(logits, given, 9, earlier) is earlier
    assert RobustDivideMix(mixture_iterations=1000).divide(logits, given, 9, earlier) is not earlier


def test_the_core_is_the_largest_set_that_stayed_clean_for_the_whole_window():
    core = CoreSet(3, window=2)
    epochs = [([1, 1, 1], False), ([1, 0, 1], False), ([1, 1, 1], True), ([0, 1, 0], True)]
    steady = [core(torch.tensor([clean] * 2).bool(), counts)[0].int().tolist() for clean, counts in epochs]
    assert steady == [[1, 1, 1], [1, 0, 1], [1, 0, 1], [0, 1, 0]]
    assert core.members.tolist() == [True, False, True]


def test_longremix_s_second_stage_trusts_the_core_over_epochs_of_full_length(make_world, monkeypatch):
    features, truth, domains = (world := make_world()).draw(20)
    calls, train_epoch = [], LongReMix._train_epoch
    monkeypatch.setattr(
        LongReMix, "_train_epoch", lambda self, *given: calls.append(given[4:]) or train_epoch(self, *given)
    )
    settings = {"epochs": 3, "warm_up_epochs": 2}
    samekind.learn(features, world.spoil(truth, 0.3), domains, method="longremix", settings=settings)
    (_, steady), (probabilities, _, length) = calls
    assert 0 < steady[0].sum() < length == 120
    assert (probabilities[:, steady[0]] == 1).all()


def test_nce_weighs_a_label_by_the_divergence_from_its_neighbours_predictions(supervise):
    outputs, given = (
        Outputs(normalize(torch.randn(30, 4)), 2 * torch.randn(30, 3)),
        supervise(torch.arange(30) % 3),
    )
    nearest = (outputs.features @ outputs.features.T).argsort(descending=True)[:, 1:6]
    probabilities = outputs.logits.softmax(dim=1)
    v = np.array(
        [
            np.mean([jensenshannon(given.one_hot()[i], probabilities[j], 2) ** 2 for j in nearest[i]])
            for i in range(30)
        ]
    )
    np.testing.assert_allclose(NCE(k=5, tau=0.55).verify(outputs, given), (1 - v) * (v < 0.55), atol=1e-5)


def test_nce_relabels_only_where_the_clean_neighbours_agree_with_the_prediction(supervise):
    truth = torch.arange(300) % 2
    logits, labels, p_clean = 12.0 * one_hot(truth), truth.clone(), torch.ones(300)
    labels[:2], p_clean[:2], logits[1] = 1 - truth[:2], 0, 0
    outputs = Outputs(normalize(one_hot(truth) + 0.1 * torch.randn(300, 2)), logits)
    assert NCE().correct(outputs, supervise(labels), p_clean).tolist() == [0] + [-1] * 299
    assert (NCE().correct(outputs, supervise(labels), p_clean * (torch.arange(300) < 200)) == -1).all()


def test_disc_sorts_by_each_item_s_own_thresholds_and_then_moves_them(supervise):
    selection = Selection(supervise([0, 0, 0, 0, 1]), momentum=0.9)
    selection.thresholds.fill_(0.4)
    of_label = torch.tensor([[0.9, 0.9, 0.02, 0.3, 0.1], [0.9, 0.2, 0.04, 0.3, 0.1]])
    selection.update(torch.stack([of_label, 1 - of_label], dim=2))
    assert (selection.clean.int().tolist(), selection.hard.int().tolist()) == (
        [1, 0, 0, 0, 1],
        [0, 1, 0, 0, 0],
    )
    assert selection.labels.tolist() == [0, 0, 1, -1, 1]
    assert selection.thresholds[:, 1].tolist() == pytest.approx([0.36 + 0.09, 0.36 + 0.08])


@pytest.fixture(scope="module")
def memorised(make_world):
    """The share of the wrong labels that a method's classifier repeats."""
    features, truth, domains = (world := make_world(width=200, spread=1.5)).draw(40)
    labels = world.spoil(truth, 0.4)

    @cache
    def memorised(name):
        space = samekind.learn(features, labels, domains, method=name).space
        return (space.probabilities(features, domains).argmax(axis=1) == labels)[labels != truth].mean()

    return memorised


@pytest.mark.parametrize("method", COMPARED_WITH_RODA)
def test_each_memorises_fewer_wrong_labels_than_cross_entropy(memorised, method):
    assert memorised(method) < memorised("ce") - 0.1
