import numpy as np
import pandas as pd
import pytest
import torch

import samekind
from samekind.methods.registry import make_method

FEATURES = np.repeat(np.eye(2), 10, axis=0) + np.random.default_rng(0).normal(0, 0.1, (20, 2))
LABELS = [0] * 10 + [1] * 10


@pytest.mark.parametrize("container", [list, np.array, torch.tensor, pd.Series])
def test_labels_come_back_as_they_were_given(container):
    labels = [10 if label else 9 for label in LABELS]
    model = samekind.learn(FEATURES, container(labels))
    assert model.classes == [9, 10]
    assert model.suggested_labels == labels


@pytest.mark.parametrize("missing", [None, "", float("nan"), -1, pd.NA])
def test_each_way_to_leave_a_label_out_means_unlabelled(missing):
    model = samekind.learn(FEATURES, [missing] + ["cup"] * 9 + ["pen"] * 10)
    assert model.classes == ["cup", "pen"]
    assert model.suggested_labels[0] == "cup"


def test_without_labels_the_space_still_ranks_by_look():
    model = samekind.learn(FEATURES, [None] * 20)
    vectors = model.embed(FEATURES)
    assert set(np.argsort(-vectors @ vectors[0])[:10]) == set(range(10))
    assert model.suggested_labels == [None] * 20


def test_labels_are_never_judged_if_each_class_has_one_item():
    for features in np.random.default_rng(0).normal(3, 1, (10, 6, 96)):
        assert samekind.learn(features, range(6)).estimated_noise is None


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"features": FEATURES[:, 0]}, r"shape \(20,\)"),
        ({"features": np.where(np.arange(20)[:, None] == 4, np.nan, FEATURES)}, "Row 4"),
        ({"features": [["a"]] * 20}, "table of numbers"),
        ({"labels": LABELS[1:]}, "labels must hold 20"),
        ({"labels": np.eye(2)[LABELS]}, "labels must hold 20"),
        ({"reviewed": [3, 4]}, "mask of 20"),
        ({"seed": -1}, "seed is -1"),
        ({"method": "best"}, "consensus, roda, rono, ce, none"),
        ({"settings": {"landmark": 9}}, "It has: landmarks, class_names"),
        ({"settings": {"landmarks": "many"}}, "whole number"),
        ({"settings": {"landmarks": 2.5}}, "whole number"),
        ({"settings": {"join_shots": "maybe"}}, "true or false"),
        ({"features": np.ones((5001, 1)), "labels": range(5001)}, "5,001 classes"),
    ],
)
def test_bad_input_is_named(change, message):
    with pytest.raises(samekind.InputError, match=message):
        samekind.learn(**{"features": FEATURES, "labels": LABELS} | change)


def test_settings_are_read_from_text():
    method = make_method("roda", {"alignment": "False", "theta": "0.5", "k": "3", "ranking": "features"})
    assert (method.alignment, method.theta, method.k, method.ranking) == (False, 0.5, 3, "features")


def test_none_ranks_by_the_features_as_they_are():
    vectors = samekind.learn(FEATURES, LABELS, method="none").embed(FEATURES)
    np.testing.assert_allclose(vectors, FEATURES / np.linalg.norm(FEATURES, axis=1, keepdims=True), atol=1e-6)


def test_a_query_s_domain_is_inferred_even_if_some_fitted_items_had_none(make_world):
    features, truth, domains = make_world().draw(20)
    model = samekind.learn(features, truth, [None if domain == 0 else domain for domain in domains])
    named = domains > 0
    np.testing.assert_allclose(model.embed(features[named]), model.embed(features[named], domains[named]))
