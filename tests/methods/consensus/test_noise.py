"""The model of label noise: instance-dependent noise, the transition matrix, and verdicts on later items."""

import numpy as np
import pytest
from scipy.special import expit, logit

import samekind
from samekind.arrays import softmax
from samekind.evaluation import score_audit
from samekind.methods.consensus.noise_rate import InstanceNoise
from samekind.methods.noise import NoiseModel


def labelled_by_people(world, each, blur):
    """People are misled by some of what misleads the encoder, and name the class that they think they see."""
    features, truth, _ = world.draw(each)
    quirks = features - world.offsets[0] - world.centres[truth]
    seen = world.centres[truth] + 0.4 * quirks + blur * world.random.normal(size=features.shape)
    labels = np.linalg.norm(seen[:, None] - world.centres, axis=2).argmin(axis=1)
    return features, labels, truth


@pytest.mark.parametrize(("classes", "each", "blur"), [(10, 200, 2.0), (10, 200, 3.0), (40, 60, 2.0)])
def test_instance_dependent_errors_are_counted_and_flagged(make_world, classes, each, blur):
    world = make_world(classes=classes, domains=1, spread=1.5)
    features, labels, truth = labelled_by_people(world, each, blur)
    model, wrong = samekind.learn(features, labels), labels != truth
    assert model.estimated_noise == pytest.approx(wrong.mean(), abs=0.05)
    assert model.noise_range[0] <= wrong.mean() <= model.noise_range[1]
    assert score_audit(wrong, model.p_wrong, model.flagged).f1 > 0.75


@pytest.mark.parametrize(
    ("probability", "cap", "expected"), [(0, 1, 0.1), (1, 1, 0.3), (0.5, 1, 0.2), (1, 0.15, 0.15)]
)
def test_the_rate_is_a_capped_mixture_and_the_mean_of_p_wrong(probability, cap, expected):
    """The transition matrix says 0.1 and the instance-dependent model says 0.3."""
    noise = InstanceNoise(probability, rate=0.3, cap=cap, logit_scale=1, disagreement=0.4, p_extrapolated=0)
    u, v = logit([0.01, 0.04, 0.25]), logit([0.1, 0.3, 0.9])
    a, b, c = noise.coefficients(u, v)
    assert noise.noise_rate(u) == pytest.approx(expected)
    assert expit(a * u + b * v + c).mean() == pytest.approx(expected, abs=1e-3)


def test_a_weak_encoder_s_own_mistakes_are_not_put_down_to_the_labels(make_world):
    features, truth, _ = make_world(classes=20, domains=1, spread=3).draw(100)
    model = samekind.learn(features, truth)
    assert model.flagged.mean() < 0.005
    assert model.noise_range[0] == 0


def test_a_model_shows_where_the_mistakes_go_and_which_scorers_it_relied_on(make_world):
    world = make_world(classes=4)
    features, truth, domains = world.draw(200)
    labels = np.where((truth == 1) & (np.arange(800) % 4 == 0), 3, truth)
    codes = world.random.normal(size=world.centres.shape)
    model = samekind.learn(features, labels, domains, class_words=lambda _: codes)
    expected = np.eye(4)
    expected[1] = [0, 0.75, 0, 0.25]
    np.testing.assert_allclose(model.transition, expected, atol=0.01)
    weights = model.scorer_weights
    assert weights["neighbours"] + weights["prototypes"] > 2 * weights["class names"]


def test_a_block_of_features_that_says_nothing_does_not_outweigh_one_that_does(make_world):
    world = make_world(domains=1, spread=2, width=24)
    features, truth, _ = world.draw(100)
    labels, others = world.spoil(truth, 0.3), world.random.normal(size=(600, 72))
    alone = np.mean(samekind.learn(features, labels).suggested_labels == truth)
    joined = samekind.learn(np.hstack([features, others]), labels, parts=[24] * 4)
    assert np.mean(joined.suggested_labels == truth) > alone - 0.02


def test_later_items_are_judged_as_the_fit_s_own_were(make_world, tmp_path):
    world = make_world(classes=10, domains=1, spread=1.5)
    model = samekind.learn(*labelled_by_people(world, 200, 3.0)[:2])
    model.noise.save(tmp_path / "noise")
    features, labels, truth = labelled_by_people(world, 50, 3.0)
    pred_probs, rows = model.space.probabilities(features, 0 * labels), np.arange(500)
    p_wrong = 1 - NoiseModel.load(tmp_path / "noise").judge(pred_probs, labels, rows)[rows, labels]
    assert p_wrong.mean() == pytest.approx(np.mean(labels != truth), abs=0.05)
    assert score_audit(labels != truth, p_wrong, p_wrong > 0.5).f1 > 0.75


@pytest.mark.parametrize("rate", [0, 0.5])
def test_later_labels_may_be_better_or_worse_than_the_fit_s(make_world, rate):
    world = make_world()
    noise = NoiseModel.from_counts(np.full((6, 6), 4, np.float32) + 76 * np.eye(6, dtype=np.float32))
    truth, rows = np.arange(600) % 6, np.arange(600)
    # Between Gaussian classes at this distance, these logits are the calibrated ones.
    pred_probs = softmax(3 * (3 * np.eye(6)[truth] + world.random.normal(size=(600, 6))).astype(np.float32))
    labels = world.spoil(truth, rate)
    p_wrong = 1 - noise.judge(pred_probs, labels, rows)[rows, labels]
    assert p_wrong.mean() == pytest.approx(np.mean(labels != truth), abs=0.03)


def test_mistakes_that_all_stay_within_families_of_many_classes_are_counted(make_world):
    world = make_world(classes=150, domains=1, spread=0.5)
    world.centres = world.centres[::5].repeat(5, axis=0) + 0.3 * world.random.normal(size=(150, world.width))
    features, truth, _ = world.draw(20)
    sibling = truth - truth % 5 + (truth + world.random.integers(1, 5, 3000)) % 5
    labels = np.where(world.random.random(3000) < 0.2, sibling, truth)
    model = samekind.learn(features, labels, settings={"landmarks": 256})
    assert model.estimated_noise == pytest.approx(np.mean(labels != truth), abs=0.04)
