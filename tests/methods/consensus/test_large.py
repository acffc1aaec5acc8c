"""The fit as it runs on large collections, with its sizes brought down to what a test can afford."""

import numpy as np
import pytest

import samekind
from samekind import arrays
from samekind.bench.speed.synthetic import made_up
from samekind.evaluation import score_audit, score_retrieval
from samekind.methods import outliers
from samekind.methods.consensus import kernel_ridge, priors


@pytest.fixture(autouse=True)
def as_if_large(monkeypatch):
    monkeypatch.setattr(priors, "HELD_OUT_RANGE", (300, 300))
    monkeypatch.setattr(priors, "PILOT_OBJECTS", 1500)
    monkeypatch.setattr(priors, "MOST_UNLABELLED", 300)
    monkeypatch.setattr(kernel_ridge, "_MOST_KEPT_CELLS", 0)
    monkeypatch.setattr("samekind.arrays.CELLS_PER_BLOCK", 400_000)
    monkeypatch.setattr("samekind.methods.spaces.space._ENOUGH_OBJECTS", 500)


@pytest.mark.parametrize(("kind", "rate"), [("sym", 0), ("sym", 0.2), ("sym", 0.7), ("pair", 0.4)])
def test_wrong_labels_are_corrected_and_new_items_find_their_class(make_world, kind, rate):
    world = make_world(classes=8, spread=1.2)
    features, truth, domains = world.draw(250)
    labels = world.spoil(truth, rate, kind)
    labels[::10] = -1
    model = samekind.learn(features, labels, domains)
    assert np.mean(model.suggested_labels == truth) > 0.98
    assert model.estimated_noise == pytest.approx(rate, abs=0.03)
    features, truth, domains = world.draw(20)
    assert score_retrieval(model.embed(features), truth.tolist(), domains.tolist()).map_cross > 0.95


def test_labels_that_have_nothing_to_do_with_the_features_stand(make_world):
    features, _, domains = make_world().draw(400)
    model = samekind.learn(features, np.random.default_rng(0).integers(6, size=len(features)), domains)
    assert (model.estimated_noise, model.flagged.any()) == (None, False)


def test_reviews_and_classes_of_one_item_are_kept(make_world):
    world = make_world(classes=8)
    features, truth, domains = world.draw([400] * 6 + [1, 1])
    labels, reviewed = truth.copy(), np.arange(len(truth)) == 0
    labels[:2] = 3
    model = samekind.learn(features, labels, domains, reviewed=reviewed)
    assert np.flatnonzero(model.flagged).tolist() == [1]


def test_two_kinds_meet_through_objects_whose_shared_label_is_wrong(make_world):
    pictures, meshes = make_world(spread=1.5), make_world(spread=1.5, width=20, seed=1)
    truth = np.repeat(np.arange(6), 200)
    rows = [row for world in (pictures, meshes) for row in world.features(truth, 0 * truth)]
    objects, labels = np.tile(np.arange(len(truth)), 2), np.tile(pictures.spoil(truth, 0.4), 2)
    model = samekind.learn(rows, labels, objects=objects)
    assert np.mean(model.suggested_labels == np.tile(truth, 2)) > 0.98
    kinds = np.repeat(["picture", "mesh"], len(truth)).tolist()
    assert score_retrieval(model.embed(rows), np.tile(truth, 2).tolist(), kinds).map_cross > 0.9


def test_a_large_class_keeps_its_items_though_its_errors_swell_the_rare_labels():
    data = made_up(6000, 60, long_tailed=True)
    model, wrong = samekind.learn(data.features, data.labels, data.domains), data.labels != data.truth
    assert score_audit(wrong, model.p_wrong, model.flagged).average_precision > 0.9
    assert model.flagged[~wrong].mean() < 0.03


def test_large_classes_do_not_take_the_new_items_of_small_ones():
    data, new = made_up(5000, 50, long_tailed=True), made_up(2000, 50, seed=1)
    model = samekind.learn(data.features, data.labels, data.domains)
    assert np.mean(model.predict(new.features, new.domains).labels == new.truth) > 0.58


def test_a_small_class_in_a_large_collection_has_its_wrong_labels_flagged(make_world):
    features, truth, domains = make_world(classes=2, spread=2.5).draw([20_000, 200])
    labels = truth.copy()
    labels[:200] = 1
    assert samekind.learn(features, labels, domains, settings={"landmarks": 256}).flagged[:200].mean() > 0.85


@pytest.mark.parametrize("seed", range(3))
def test_a_few_labels_among_many_items_are_all_used(make_world, seed):
    features, truth, domains = make_world(classes=3).draw(1000)
    labels, objects = np.full(3000, -1), np.full(3000, -1)
    labels[::100], labels[1:15], objects[:15] = truth[::100], 2, 7
    labels[0] = 2
    model = samekind.learn(features, labels, domains, objects=objects, seed=seed)
    assert np.flatnonzero(model.flagged).tolist() == list(range(15))
    assert np.mean(model.suggested_labels == truth) > 0.99


def test_outliers_are_found_in_blocks_too(make_world, monkeypatch):
    monkeypatch.setattr(outliers, "_MOST_WHITENED", 1000)
    monkeypatch.setattr(arrays, "CELLS_PER_BLOCK", 100_000)
    world = make_world(width=200, domains=1)
    features, truth, domains = world.draw(400)
    features[[5, 2000]] = world.offsets[0] + world.random.normal(size=(2, 200))
    space = samekind.learn(features, truth).space
    found = outliers.find_outliers(space, features, domains, truth, truth >= 0)
    assert np.flatnonzero(found).tolist() == [5, 2000]


def test_classes_that_the_encoder_confuses_do_not_pass_for_mislabelled(make_world):
    world = make_world(classes=12)
    world.centres[1::2] = world.centres[::2] + 0.3 * world.random.normal(size=(6, world.width))
    features, truth, domains = world.draw(300)
    assert samekind.learn(features, truth, domains).flagged.mean() < 0.005
