"""Simulated collections whose wrong labels are known, and simulated people who review them."""

from dataclasses import dataclass

import numpy as np
import pytest

import samekind
from samekind.methods.calibration import Calibration, Evidence, coverage, spot_check_order

ITEMS = 3000
SEEDS = range(6)


@dataclass
class Simulated:
    """A fit that puts the share of wrong labels at 20%, and whose log odds are too low by `shift`."""

    seed: int
    shift: float

    def __post_init__(self):
        self.random = np.random.default_rng(self.seed)
        logits = self.random.normal(-2.5, 2.5, ITEMS)
        self.p_wrong = 1 / (1 + np.exp(-logits))
        self.wrong = self.random.random(ITEMS) < 1 / (1 + np.exp(-logits - self.shift))
        self.spot_checks = spot_check_order(np.arange(1, ITEMS + 1), self.p_wrong)
        self.by_p_wrong = np.argsort(-self.p_wrong)

    def after(self, rows):
        """The share wrong among the other labels: in truth, by the fit, recalibrated, and its range."""
        reviewed = np.isin(np.arange(ITEMS), rows)
        shares = coverage(reviewed, self.spot_checks, self.by_p_wrong)
        evidence = Evidence(self.p_wrong[reviewed], self.wrong[reviewed], shares, np.flatnonzero(reviewed))
        calibration, rest = Calibration.prior(1.0).given(evidence), self.p_wrong[~reviewed]
        estimate = calibration.apply(rest).mean()
        low, high = calibration.noise_range(rest, np.arange(len(rest)), len(rest), estimate)
        return self.wrong[~reviewed].mean(), rest.mean(), estimate, low, high


def outcomes(shift, choose, seeds=SEEDS):
    worlds = (Simulated(seed, shift) for seed in seeds)
    return np.transpose([world.after(choose(world)) for world in worlds])


def test_without_reviews_the_fit_s_probabilities_stand_exactly():
    p_wrong = np.array([0, 1e-12, 0.3, 1])
    nothing = Evidence(np.empty(0), np.empty(0, bool), np.empty(0), np.empty(0, int))
    assert Calibration.prior(1.0).given(nothing).apply(p_wrong).tolist() == p_wrong.tolist()


@pytest.mark.parametrize("shift", [-1.5, 1.5])
def test_fifty_spot_checks_move_a_wrong_estimate_to_about_the_truth(shift):
    truth, fitted, estimate, low, high = outcomes(shift, lambda world: world.spot_checks[:50], range(20))
    assert np.abs(fitted - truth).mean() > 0.1
    assert np.abs(estimate - truth).mean() < 0.05
    assert ((low <= truth) & (truth <= high)).mean() >= 0.8
    assert (high - low).mean() < 0.2


ONE_SIDED = {
    "a spot check's wrong rows": lambda world: world.spot_checks[:50][world.wrong[world.spot_checks[:50]]],
    "a spot check's right rows": lambda world: world.spot_checks[:50][~world.wrong[world.spot_checks[:50]]],
    "an audit's wrong rows": lambda world: world.by_p_wrong[:300][world.wrong[world.by_p_wrong[:300]]],
    "mistakes seen in passing": lambda world: world.random.choice(np.flatnonzero(world.wrong), 100),
    "the audit's own mistakes": lambda world: np.flatnonzero(world.wrong != (world.p_wrong > 0.5))[::3],
}


@pytest.mark.parametrize("marked", ONE_SIDED)
def test_reviews_that_were_chosen_by_their_outcome_leave_the_estimate_alone(marked):
    truth, fitted, estimate, low, high = outcomes(0, ONE_SIDED[marked])
    assert abs((estimate - fitted).mean()) < 0.03
    assert ((low <= truth) & (truth <= high)).all()


def test_mistakes_seen_in_passing_do_not_bias_a_spot_check():
    seen = ONE_SIDED["mistakes seen in passing"]
    truth, _, estimate, _, _ = outcomes(1.5, lambda world: world.spot_checks[:50])
    truth_too, _, estimate_too, _, _ = outcomes(1.5, lambda world: [*world.spot_checks[:50], *seen(world)])
    assert estimate_too - truth_too == pytest.approx(estimate - truth, abs=0.025)


def test_working_through_the_hundred_most_doubtful_counts():
    truth, fitted, estimate, _, _ = outcomes(-2, lambda world: world.by_p_wrong[:100])
    assert np.abs(estimate - truth).mean() < np.abs(fitted - truth).mean() / 2


def test_copies_of_one_object_count_as_one_review():
    def after(count):
        copies = Evidence(np.full(count, 0.2), np.ones(count, bool), np.ones(count), np.zeros(count, int))
        return Calibration.prior(1.0).given(copies).apply(np.array([0.2]))

    assert after(30) == pytest.approx(after(1))


@pytest.mark.parametrize(("shots", "expected"), [(1, (0.29, 0.31)), (100, (0.22, 0.38))])
def test_for_a_calibrated_fit_the_range_is_the_binomial_one(shots, expected):
    """0.3 ± 1.645·sqrt(0.3·0.7 / objects), rounded outward to half a percent."""
    found = Calibration.prior(0).noise_range(np.full(10_000, 0.3), np.arange(10_000) // shots, 10_000, 0.3)
    assert found == pytest.approx(expected)


def test_recalibration_keeps_the_order_of_even_the_surest_verdicts():
    checks = Evidence(np.full(50, 0.1), np.arange(50) < 20, np.ones(50), np.arange(50))
    p_wrong = np.array([0, 1e-9, 1e-6, 0.5, 1 - 1e-6, 1 - 1e-9, 1])
    assert (np.diff(Calibration.prior(1.0).given(checks).apply(p_wrong)) > 0).all()


def test_the_spot_check_order_favours_uncertain_items_and_does_not_depend_on_the_other_items():
    ids = np.arange(1, 100_001)
    p_wrong = np.where(ids % 2, 0.5, 0)
    drawn = ids[spot_check_order(ids, p_wrong)]
    assert (drawn[:2000] % 2).mean() == pytest.approx(0.6 / 0.7, abs=0.03)
    assert ids[::3][spot_check_order(ids[::3], p_wrong[::3])].tolist() == drawn[drawn % 3 == 1].tolist()


def test_coverage_is_that_of_the_prefix_worked_through_in_the_better_order():
    order = np.arange(100)
    assert coverage(order < 20, order[::-1], order).tolist() == [1] * 20
    assert coverage((order < 20) & (order != 5), order).tolist() == [19 / 20] * 19
    assert coverage((order < 20) | (order == 83), order).tolist() == [1] * 20 + [21 / 84]
    assert coverage(order < 2, order).tolist() == [0.2, 0.2]


def test_a_model_has_a_range_around_its_estimate_unless_it_was_not_judged(make_world):
    world = make_world()
    features, truth, domains = world.draw(40)
    model = samekind.learn(features, world.spoil(truth, 0.2), domains, method="none")
    assert 0 < model.noise_range[0] <= model.estimated_noise <= model.noise_range[1] < 1
    assert (model.scorer_weights, model.indistinguishable) == ({}, [])
    assert samekind.learn(features, [None] * len(truth)).noise_range is None
