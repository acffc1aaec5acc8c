"""Each closed form against the slow calculation that it stands for."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import kernel_ridge

from samekind.arrays import softmax, unit
from samekind.methods.consensus import priors
from samekind.methods.consensus.class_bias import fit_class_bias
from samekind.methods.consensus.em import CrossFittedEM, assign_folds
from samekind.methods.consensus.kernel_ridge import KernelRidge
from samekind.methods.consensus.scorers import Scorers
from samekind.methods.consensus.stacking import LabelLikelihood
from samekind.methods.consensus.subsets import Subset
from samekind.methods.consensus.transition import VoteStats, estimate_transition
from samekind.methods.consensus.votes import Votes
from samekind.methods.samples import Samples
from samekind.methods.spaces import Centring
from samekind.methods.spaces.kernel import rbf_kernel


def votes_for(labels, objects=None, classes=3):
    labels = np.array(labels)
    objects = np.arange(len(labels)) if objects is None else np.array(objects)
    domains = np.zeros_like(labels)
    return Votes.count(Samples(np.ones((len(labels), 1)), labels, domains, objects, domains > 0, classes, 1))


def random_rows(random, *shape):
    return random.normal(size=shape).astype(np.float32)


def scorers_for(features, landmarks, classes=3, words=None):
    """The scorers of one kind, whose items are each an object, and the features as they see them."""
    rows = np.arange(len(features))
    samples = Samples(features, rows % classes, 0 * rows, rows, rows < 0, classes, 1, words)
    centring = Centring.fit(samples)
    subset = Subset(samples, centring, 0, rows, np.ones(features.shape[1], np.float32))
    return Scorers([subset], rows[::-1], landmarks), centring.apply(features, samples.domains)


def fitted_scores(scorers, targets):
    """The scores, as (scorers, objects, classes), after a fit to these targets."""
    batch = scorers.batch(np.arange(len(targets)))
    scorers.accumulate(batch, targets[:, None])
    scorers.fit()
    return scorers.scores(batch, targets[:, None])[:, :, 0]


def left_out_scores(ridge, targets):
    objects = np.arange(len(targets))
    rows = ridge.rows(objects)
    return ridge.leave_one_out(objects, rows @ ridge.solve(rows.T @ targets), targets)


def stats_of(votes, pred_probs, posterior):
    stats = VoteStats(len(votes))
    stats.record(votes, pred_probs, posterior)
    return stats


def test_a_label_that_an_object_s_items_share_counts_once():
    votes = votes_for([2, 2, 2, 2, 0, 1, -1], objects=[0, 0, 0, 0, 0, 1, 2])
    assert votes.per_object(votes.one_hot).tolist() == [[0.25, 0, 1], [0, 1, 0], [0, 0, 0]]


@given(count=st.integers(2, 12), seed=st.integers(0, 99))
def test_the_neighbours_score_is_a_kernel_ridge_refitted_without_the_item(count, seed):
    random = np.random.default_rng(seed)
    points, targets = unit(random_rows(random, count, 20)), softmax(random_rows(random, count, 3))
    scores = left_out_scores(KernelRidge(points, np.arange(count), landmarks=points), targets)
    for number in range(count):
        rest = np.arange(count) != number
        peer = kernel_ridge.KernelRidge(alpha=priors.RIDGE, kernel="rbf", gamma=0.5)
        expected = peer.fit(points[rest], targets[rest]).predict(points[~rest])[0]
        np.testing.assert_allclose(scores[number], expected, atol=3e-3)


@given(sizes=st.lists(st.integers(1, 4), min_size=2, max_size=8), seed=st.integers(0, 99))
def test_an_object_s_target_has_no_part_in_its_own_score(sizes, seed):
    random = np.random.default_rng(seed)
    objects = random.permutation(np.repeat(range(len(sizes)), sizes))
    points, targets = unit(random_rows(random, len(objects), 20)), softmax(random_rows(random, len(sizes), 3))
    ridge = KernelRidge(points, objects, landmarks=points)
    scores = left_out_scores(ridge, targets)
    # With its own score as its target, an object adds nothing to a weighted regression on the items.
    for number in range(len(sizes)):
        peer = kernel_ridge.KernelRidge(alpha=priors.RIDGE, kernel="rbf", gamma=0.5)
        as_scored = np.where((objects == number)[:, None], scores[number], targets[objects])
        peer.fit(points, as_scored, sample_weight=1 / np.array(sizes)[objects])
        expected = peer.predict(points[objects == number]).mean(axis=0)
        np.testing.assert_allclose(scores[number], expected, atol=3e-3)


def test_an_object_with_more_items_than_there_are_landmarks_is_left_out_too():
    random = np.random.default_rng(0)
    objects = np.array([*range(10), *[10] * 30])
    points, targets = unit(random_rows(random, 11, 5))[objects], softmax(random_rows(random, 11, 3))
    landmarks = points[:4]
    without = KernelRidge(points[:10], objects[:10], landmarks)
    coefficients = without.solve(without.rows(np.arange(10)).T @ targets[:10])
    np.testing.assert_allclose(
        left_out_scores(KernelRidge(points, objects, landmarks), targets)[10],
        (rbf_kernel(points[10:], landmarks) @ coefficients).mean(axis=0),
        atol=1e-4,
    )


def test_scores_do_not_depend_on_how_the_objects_are_cut_into_batches(monkeypatch):
    random = np.random.default_rng(0)
    features, targets = random_rows(random, 50, 10), softmax(3 * random_rows(random, 50, 3))
    whole = fitted_scores(scorers_for(features, 20)[0], targets)
    monkeypatch.setattr("samekind.methods.consensus.kernel_ridge._MOST_KEPT_CELLS", 0)
    scorers, parts = scorers_for(features, 20)[0], np.array_split(np.arange(50), 4)
    for objects in parts:
        scorers.accumulate(scorers.batch(objects), targets[objects, None])
    scorers.fit()
    batched = [scorers.scores(scorers.batch(objects), targets[objects, None])[:, :, 0] for objects in parts]
    np.testing.assert_allclose(np.concatenate(batched, axis=1), whole, atol=1e-3)


def test_the_stored_classifier_scores_an_item_as_the_fit_did_without_it(monkeypatch):
    monkeypatch.setattr(priors, "QUERY_WEIGHT_SHIFT", (0, 0, 0, 0))
    monkeypatch.setattr(priors, "QUERY_EQUALISING", 0)
    random = np.random.default_rng(0)
    features, words = random_rows(random, 30, 10), random_rows(random, 3, 10)
    scorers, centred = scorers_for(features, 19, words=words)
    targets, weights = softmax(3 * random_rows(random, 30, 3)), np.float32([0.3, 0.5, 0.7, 0.9])

    def probabilities(weights):
        fitted_scores(scorers, targets)
        classifier = scorers.kinds[0].classifier(np.float32(weights), targets[:, None], np.arange(30))
        return classifier.probabilities(centred[:1])[0]

    targets[0] = 0
    scores = fitted_scores(scorers, targets)[:, 0]
    np.testing.assert_allclose(
        probabilities(weights * [0, 1, 1, 1]), softmax(weights[1:] @ scores[1:]), atol=1e-3
    )
    # An item with no target still pulls the regression toward zero, unless its target is its own score.
    targets[0] = scores[0] / priors.SCORE_SCALE
    np.testing.assert_allclose(
        probabilities(weights * [1, 0, 0, 0]), softmax(weights[0] * scores[0]), atol=1e-3
    )


def test_every_label_is_spread_evenly_over_the_folds():
    labels = np.repeat([0, 1, 2, -1], [50, 10, 5, 7])
    folds = assign_folds(votes_for(labels), np.random.default_rng(0))
    assert [np.bincount(folds[labels == label]).tolist() for label in range(3)] == [
        [10] * 5,
        [2] * 5,
        [1] * 5,
    ]
    assert (folds[labels == -1] == -1).all()


def test_the_transition_matrix_counts_errors_where_they_go():
    truth = np.repeat(range(3), 3000)
    labels = np.where((truth == 0) & (np.arange(9000) % 4 == 0), 2, truth)
    votes, beliefs = votes_for(labels), np.eye(3, dtype=np.float32)[truth]
    pred_probs = softmax(8 * beliefs + random_rows(np.random.default_rng(0), 9000, 3))
    stats, expected = stats_of(votes, pred_probs, beliefs), [[0, 0, 1 / 3], [0, 0, 0], [0, 0, 0]]
    conditional = estimate_transition(votes, stats, similarity=np.eye(3))
    np.testing.assert_allclose(conditional.odds, expected, atol=0.04)
    independent = estimate_transition(votes, stats, similarity=None)
    assert independent.class_odds == pytest.approx([1 / 11] * 3, abs=1e-3)


@given(seed=st.integers(0, 99))
def test_the_gradient_of_the_labels_likelihood_matches_finite_differences(seed):
    random = np.random.default_rng(seed)
    votes = votes_for(random.integers(3, size=40), objects=np.arange(40) // 2)
    posterior = softmax(random_rows(random, 20, 3))
    transition = estimate_transition(votes, stats_of(votes, posterior, posterior), similarity=np.eye(3))
    floor = np.full((20, 3), 0.01, dtype=np.float32)
    likelihood = LabelLikelihood(random_rows(random, 2, 20, 3), np.array([1, 0]), floor, votes, transition)
    at = random.uniform([0.5, 0.5, -2], [2, 2, 0])
    slopes = [
        (likelihood.loss(at + step)[0] - likelihood.loss(at - step)[0]) / 0.01 for step in 0.005 * np.eye(3)
    ]
    np.testing.assert_allclose(likelihood.loss(at)[1], slopes, atol=1e-3)


def test_no_label_leaks_into_its_own_object_s_score_through_the_neighbours():
    """On features that are pure noise, any agreement between the scores and the labels is leakage."""
    random = np.random.default_rng(0)
    features, labels = random_rows(random, 600, 200), random.integers(3, size=600)
    votes, no_reviews = votes_for(labels), votes_for(np.full(600, -1))
    em = CrossFittedEM(votes, no_reviews, scorers_for(features, 600)[0], assign_folds(votes, random), False)
    agreements = []
    em.run(3, lambda _: agreements.append(np.mean(em.stacking.pred_probs.argmax(axis=1) == labels)))
    assert len(agreements) == 3
    assert max(agreements) < 0.4


@pytest.mark.parametrize("shift", [-2, 0, 2])
def test_the_class_bias_undoes_a_shift_of_the_logits_despite_noisy_labels(shift):
    random = np.random.default_rng(0)
    logits = 3 * random_rows(random, 20_000, 3)
    truth = (logits + random.gumbel(size=logits.shape)).argmax(axis=1)
    chances = np.full((3, 3), 0.25, dtype=np.float32) + 0.25 * np.eye(3, dtype=np.float32)
    labels = (np.log(chances[truth]) + random.gumbel(size=logits.shape)).argmax(axis=1)
    pred_probs = softmax(logits + np.float32([shift, 0, 0]))
    bias = fit_class_bias(pred_probs, np.log(chances[labels]), votes_for(labels))
    assert bias[1:] - bias[0] == pytest.approx([shift, shift], abs=0.35)


@pytest.mark.parametrize("spread", [0, 0.01, 0.3])
def test_kernel_ridge_fits_thousands_of_points_on_a_circle(spread):
    random = np.random.default_rng(0)
    truth = random.integers(0, 2, 3000)
    angles = 3 * truth + random.normal(0, spread, 3000)
    points, targets = np.float32([np.cos(angles), np.sin(angles)]).T, np.eye(2, dtype=np.float32)[truth]
    ridge, everything = KernelRidge(points, np.arange(3000), points[:512]), np.arange(3000)
    rows = ridge.rows(everything)
    scores = ridge.leave_one_out(everything, rows @ ridge.solve(rows.T @ targets), targets)
    assert np.abs(scores - targets).mean() < 0.02
