from dataclasses import replace

import numpy as np
import pytest
import torch

import samekind
from samekind.arrays import one_hot, softmax, unit
from samekind.methods.spaces import load_space, save_space
from samekind.methods.spaces.perceptron import Perceptron, gradients

SHARES = np.ones(1, np.float32)


def test_the_gradients_are_those_of_automatic_differentiation():
    random = np.random.default_rng(0)
    layers = [random.normal(size=shape) for shape in [(5, 7), (7,), (7, 3), (3,)]]
    inputs, targets = random.normal(size=(6, 5)), softmax(random.normal(size=(6, 3)))
    mask = 2.0 * random.integers(2, size=(6, 7))
    first, first_bias, second, second_bias = tensors = [torch.tensor(x, requires_grad=True) for x in layers]
    hidden = (torch.tensor(inputs) @ first + first_bias).relu() * torch.tensor(mask)
    torch.nn.functional.cross_entropy(hidden @ second + second_bias, torch.tensor(targets)).backward()
    for found, tensor in zip(gradients(layers, inputs, targets, mask), tensors, strict=True):
        np.testing.assert_allclose(found, tensor.grad.numpy(), atol=1e-6)


def test_it_learns_classes_that_no_plane_divides():
    random = np.random.default_rng(0)
    signs = random.choice([-1, 1], (600, 2))
    points = unit((signs.repeat(4, axis=1) + random.normal(0, 0.3, (600, 8))).astype(np.float32))
    truth = (signs[:, 0] == signs[:, 1]).astype(int)
    probabilities = Perceptron.fit(points[:400], one_hot(truth[:400], 2), SHARES).probabilities(points[400:])
    assert probabilities.dtype == np.float32
    assert np.mean(probabilities.argmax(axis=1) == truth[400:]) > 0.97


def test_features_that_are_all_zero_give_even_probabilities():
    zeros = np.zeros((20, 4), np.float32)
    probabilities = Perceptron.fit(zeros, one_hot(np.arange(20) % 2, 2), SHARES).probabilities(zeros[:1])
    assert probabilities[0] == pytest.approx([0.5, 0.5], abs=0.1)


@pytest.mark.parametrize(("size", "has_one"), [(4, False), (20, True)])
def test_a_blend_has_one_where_classes_are_large_enough_and_keeps_it_on_disk(size, has_one, tmp_path):
    features = np.eye(16)[:3].repeat(size, axis=0) + np.random.default_rng(0).normal(0, 0.3, (3 * size, 16))
    features, domains = features.astype(np.float32), np.zeros(3 * size, int)
    space = samekind.learn(features, np.arange(3).repeat(size)).space
    save_space(space, tmp_path / "space")
    loaded = load_space(tmp_path / "space")
    assert (loaded.ranker.perceptron is not None) == has_one
    np.testing.assert_array_equal(loaded.embed(features, domains), space.embed(features, domains))


@pytest.mark.parametrize("photos", [0, 5])
def test_it_has_no_say_in_a_kind_of_which_the_fit_has_few_items_or_none(photos):
    truth = np.arange(90) % 3
    meshes = np.tile(np.eye(3, 8)[truth], 2) + np.random.default_rng(0).normal(0, 0.2, (90, 16))
    features = meshes.astype(np.float32)
    features[:10, 8:] = 0  # a photo has no geometry
    rows = np.r_[:photos, 10:90]
    domains = ["photo"] * photos + ["cad"] * 80
    space = samekind.learn(features[rows], truth[rows], domains, parts=(8, 8)).space
    without = replace(space, ranker=replace(space.ranker, perceptron=None))
    changes = np.abs(space.embed(features, np.full(90, -1)) - without.embed(features, np.full(90, -1)))
    assert changes[:10].max() < 1e-6
    assert changes[10:].max() > 1e-3
