"""Each closed form against the slow calculation that it stands for."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.kernel_ridge import KernelRidge

from samekind.arrays import softmax, unit
from samekind.methods.consensus.hearing import Hearing, deal_folds
from samekind.methods.consensus.judges import Judges, principal_projection
from samekind.methods.consensus.leanings import fit_leanings
from samekind.methods.consensus.mistakes import scattered_mistakes, systematic_mistakes
from samekind.methods.consensus.neighbours import RIDGE, NeighbourRegression
from samekind.methods.consensus.panel import LabelLikelihood, Panel
from samekind.methods.consensus.votes import Votes
from samekind.methods.samples import Samples
from samekind.methods.spaces.kernel import nearness


def votes_for(labels, objects=None, classes=3):
    labels = np.array(labels)
    objects = np.arange(len(labels)) if objects is None else np.array(objects)
    domains = np.zeros_like(labels)
    return Votes.count(
        Samples(np.ones((len(labels), 1)), labels, domains, objects, domains > 0, classes, 1), objects
    )


def random_rows(random, *shape):
    return random.normal(size=shape).astype(np.float32)


def test_a_label_that_an_object_s_items_share_counts_once():
    votes = votes_for([2, 2, 2, 2, 0, 1, -1], objects=[0, 0, 0, 0, 0, 1, 2])
    assert votes.per_object(votes.given).tolist() == [[0.25, 0, 1], [0, 1, 0], [0, 0, 0]]


@given(sizes=st.lists(st.integers(1, 4), min_size=2, max_size=8), seed=st.integers(0, 99))
def test_the_neighbours_score_is_a_kernel_ridge_refitted_without_the_object(sizes, seed):
    random = np.random.default_rng(seed)
    objects = random.permutation(np.repeat(range(len(sizes)), sizes))
    points, beliefs = unit(random_rows(random, len(objects), 20)), softmax(random_rows(random, len(sizes), 3))
    scores = NeighbourRegression(points, objects, landmarks=points).scores(beliefs)
    for number in range(len(sizes)):
        rest = objects != number
        peer = KernelRidge(alpha=RIDGE, kernel="rbf", gamma=0.5)
        peer.fit(points[rest], beliefs[objects[rest]], sample_weight=1 / np.array(sizes)[objects[rest]])
        np.testing.assert_allclose(scores[number], peer.predict(points[~rest]).mean(axis=0), atol=3e-3)


def test_an_object_with_more_items_than_there_are_landmarks_is_left_out_too():
    random = np.random.default_rng(0)
    objects = np.array([*range(10), *[10] * 30])
    points, beliefs = unit(random_rows(random, 40, 5)), softmax(random_rows(random, 11, 3))
    landmarks = points[:4]
    without = NeighbourRegression(points[:10], objects[:10], landmarks).landmark_weights(beliefs[:10])
    np.testing.assert_allclose(
        NeighbourRegression(points, objects, landmarks).scores(beliefs)[10],
        (nearness(points[10:], landmarks) @ without).mean(axis=0),
        atol=1e-4,
    )


def test_the_stored_classifier_is_the_panel_s_verdict_on_an_item_that_it_has_not_seen():
    random = np.random.default_rng(0)
    centred, words = unit(random_rows(random, 30, 10)), random_rows(random, 3, 10)
    beliefs = softmax(3 * random_rows(random, 30, 3))
    judges = Judges(centred, principal_projection(centred, 256), np.arange(30), np.arange(1, 20), words)
    weights = np.array([0.3, 0.5, 0.7, 0.9], dtype=np.float32)
    beliefs[0] = 0
    scores = judges.scores(beliefs)[:, 0]
    evening = -np.log(beliefs.sum(axis=0) + beliefs.sum() / 3)
    classifier = judges.classifier(weights * [0, 1, 1, 1], beliefs)
    np.testing.assert_allclose(
        classifier.probabilities(centred[:1])[0], softmax(weights[1:] @ scores[1:] + evening), atol=1e-3
    )
    # An item with no beliefs still pulls the regression toward zero, unless it is taught its own score.
    beliefs[0] = scores[0] / 10
    evening = -np.log(beliefs.sum(axis=0) + beliefs.sum() / 3)
    classifier = judges.classifier(weights * [1, 0, 0, 0], beliefs)
    np.testing.assert_allclose(
        classifier.probabilities(centred[:1])[0], softmax(weights[0] * scores[0] + evening), atol=1e-3
    )


def test_mistakes_are_counted_where_they_go():
    truth = np.repeat(range(3), 3000)
    labels = np.where((truth == 0) & (np.arange(9000) % 4 == 0), 2, truth)
    votes, beliefs = votes_for(labels), np.eye(3, dtype=np.float32)[truth]
    looks = softmax(8 * beliefs + random_rows(np.random.default_rng(0), 9000, 3))
    expected = [[0, 0, 1 / 3], [0, 0, 0], [0, 0, 0]]
    np.testing.assert_allclose(systematic_mistakes(votes, beliefs, looks).odds, expected, atol=0.04)
    assert scattered_mistakes(votes, beliefs).odds.sum(axis=1) == pytest.approx([1 / 11] * 3, abs=1e-3)


@given(seed=st.integers(0, 99))
def test_the_gradient_of_the_labels_likelihood_matches_finite_differences(seed):
    random = np.random.default_rng(seed)
    votes = votes_for(random.integers(3, size=40), objects=np.arange(40) // 2)
    lure = softmax(random_rows(random, 20, 3))
    mistakes = systematic_mistakes(votes, lure[votes.objects], lure[votes.objects])
    floor = np.full((20, 3), 0.01, dtype=np.float32)
    likelihood = LabelLikelihood(
        random_rows(random, 2, 20, 3), np.array([1, 0]), floor, votes, mistakes, lure
    )
    at = random.uniform([0.5, 0.5, -2, 0.05], [2, 2, 0, 0.25])
    slopes = [
        (likelihood.loss(at + step)[0] - likelihood.loss(at - step)[0]) / 0.01 for step in 0.005 * np.eye(4)
    ]
    np.testing.assert_allclose(likelihood.loss(at)[1], slopes, atol=1e-3)


def test_no_label_comes_back_to_its_own_object_through_the_neighbours():
    """On features that are pure noise, any agreement between the looks and the labels is an echo."""
    random = np.random.default_rng(0)
    centred, labels = unit(random_rows(random, 600, 200)), random.integers(3, size=600)
    votes = votes_for(labels)
    judges = Judges(centred, principal_projection(centred, 256), np.arange(600), np.arange(600), None)
    hearing = Hearing(votes, judges, deal_folds(votes, random), systematic=False)
    for _ in range(3):
        hearing.hold_round()
        assert np.mean(hearing.panel.looks.argmax(axis=1) == labels) < 0.4


@pytest.mark.parametrize("shift", [-2, 0, 2])
def test_noisy_labels_move_a_border_back_to_where_it_belongs(shift):
    random = np.random.default_rng(0)
    logits = 3 * random_rows(random, 20_000, 3)
    truth = (logits + random.gumbel(size=logits.shape)).argmax(axis=1)
    chances = np.full((3, 3), 0.25, dtype=np.float32) + 0.25 * np.eye(3, dtype=np.float32)
    labels = (np.log(chances[truth]) + random.gumbel(size=logits.shape)).argmax(axis=1)
    looks = softmax(logits + np.float32([shift, 0, 0]))
    leanings = fit_leanings(Panel(None, looks, None, np.log(chances[labels]), None), np.bincount(labels))
    assert leanings[1:] - leanings[0] == pytest.approx([shift, shift], abs=0.35)
