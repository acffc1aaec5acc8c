from dataclasses import replace

import numpy as np
import pytest

import samekind
from samekind.arrays import one_hot, unit
from samekind.methods.spaces import open_set


def around(centres, counts, random, spread=0.06):
    classes = np.repeat(np.arange(len(centres)), counts)
    return centres[classes] + random.normal(0, spread, (len(classes), centres.shape[1])), classes


def accepted(model, features):
    return model.space.is_familiar(features.astype(np.float32), np.zeros(len(features), int)).mean()


def test_a_sibling_of_several_classes_is_none_of_them():
    random = np.random.default_rng(0)
    families, own = unit(random.normal(size=(4, 128))), unit(random.normal(size=(20, 128)))
    centres = unit(np.repeat(families, 5, axis=0) + 0.6 * own)
    is_fitted = np.arange(20) % 5 > 0
    model = samekind.learn(*around(centres[is_fitted], 30, random))
    assert accepted(model, around(centres[is_fitted], 20, random)[0]) > 0.85
    assert accepted(model, around(centres[~is_fitted], 50, random)[0]) < 0.15


@pytest.mark.parametrize("counts", [[1] * 12, [200] * 6 + [1, 1, 2, 2, 3, 3]])
def test_a_class_of_very_few_items_is_recognised_and_strangers_are_not(counts):
    random = np.random.default_rng(0)
    centres = unit(random.normal(size=(24, 512)))
    model = samekind.learn(*around(centres[:12], counts, random, 0.05))
    assert accepted(model, around(centres[6:12], 20, random, 0.05)[0]) > 0.8
    assert accepted(model, around(centres[12:], 20, random, 0.05)[0]) < 0.1


def test_bursts_among_the_fitted_items_do_not_make_new_shots_strangers():
    random = np.random.default_rng(0)
    centres = unit(random.normal(size=(10, 256)))
    scenes, classes = around(centres, 6, random, 0.08)
    model = samekind.learn(around(scenes, 5, random, 0.02)[0], np.repeat(classes, 5))
    assert accepted(model, around(centres, 30, random, 0.08)[0]) > 0.8


def test_a_probe_scores_as_in_a_regression_that_was_fitted_without_its_neighbours():
    random = np.random.default_rng(0)
    points, targets = unit(random.normal(size=(40, 8))), one_hot(np.arange(40) % 3, 3)
    cosines = points @ points.T
    gram = open_set._kernel(cosines) + 0.1 * np.eye(40)
    inverse = np.linalg.inv(gram)
    same_object, classmates = np.eye(40, dtype=bool)[:1], np.array([12])
    scores = open_set._scores_as_if_new(cosines[:1], same_object, classmates, inverse, inverse @ targets)
    rest = np.argsort(-cosines[0])[4:]
    expected = gram[0, rest] @ np.linalg.solve(gram[np.ix_(rest, rest)], targets[rest])
    assert scores[0] == pytest.approx(expected, abs=1e-4)


def test_a_space_without_the_classifier_goes_by_its_prototypes():
    random = np.random.default_rng(0)
    centres = unit(random.normal(size=(8, 128)))
    model = samekind.learn(*around(centres[:4], 40, random))
    model = replace(model, space=replace(model.space, open_set=None))
    assert accepted(model, around(centres[:4], 200, random)[0]) > 0.8
    assert accepted(model, around(centres[4:], 30, random)[0]) < 0.1


def test_every_class_is_recognised_where_classes_outnumber_the_landmarks(monkeypatch):
    monkeypatch.setattr(open_set, "_LANDMARKS", (6, 8))
    random = np.random.default_rng(0)
    centres = unit(random.normal(size=(12, 512)))
    features, classes = around(centres, 2, random, 0.02)
    model = samekind.learn(features, classes, ["photo", "sketch"] * 12)
    assert accepted(model, around(centres, 5, random, 0.02)[0]) == 1
