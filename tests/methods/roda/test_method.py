from dataclasses import astuple, fields, replace
from functools import cache
from hashlib import sha256

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch import nn

from samekind.errors import InputError
from samekind.methods.baselines.cross_entropy import CrossEntropy
from samekind.methods.neural import Supervision
from samekind.methods.roda import RoDA, losses
from samekind.methods.samples import ABSENT, Samples
from samekind.training.inputs import CachedFeatures
from samekind.training.learner import Learner
from samekind.training.network import Network
from samekind.training.schedule import Schedule
from samekind.training.seeding import seeded

SHORT = RoDA(epochs=4, warm_up_epochs=2)


def clusters(count=240, classes=4, domains=2, noise=0.0):
    """Samples whose first `noise` share has a wrong label, and the true classes."""
    rng = np.random.default_rng(0)
    truth, domain = np.arange(count) % classes, np.arange(count) // classes % domains
    centres = (
        rng.normal(size=(classes, 48))[truth] + 0.5 * rng.normal(size=(domains, classes, 48))[domain, truth]
    )
    features = (centres + 0.8 * rng.normal(size=(count, 48))).astype(np.float32)
    labels = (truth + rng.integers(1, classes, count) * (np.arange(count) < noise * count)) % classes
    return Samples(features, labels, domain, np.arange(count), np.zeros(count, bool), classes, domains), truth


def flagged(learned, samples):
    return learned.beliefs[np.arange(len(samples)), samples.labels] < 0.5


@pytest.mark.parametrize(("classes", "domains"), [(2, 1), (4, 2), (5, 3)])
def test_wrong_labels_are_flagged_and_repaired(classes, domains):
    samples, truth = clusters(classes=classes, domains=domains, noise=0.3)
    learned = RoDA().fit(samples)
    assert np.mean(flagged(learned, samples) == (samples.labels != truth)) > 0.95
    assert np.mean(learned.beliefs.argmax(axis=1) == truth) > 0.95


def test_its_features_find_the_class_in_another_domain_where_cross_entropy_is_misled():
    samples, truth = clusters(noise=0.4)

    def precision(method):
        vectors = method(ranking="features").fit(samples).space.embed(samples.features, samples.domains)
        queries, gallery = samples.domains == 0, samples.domains == 1
        nearest = np.argsort(-vectors[queries] @ vectors[gallery].T)[:, :30]
        return np.mean(truth[gallery][nearest] == truth[queries, None])

    assert precision(RoDA) > max(0.95, precision(CrossEntropy) + 0.1)


def test_twenty_items_are_enough_to_learn_from():
    samples, truth = clusters(count=20, classes=3)
    learned = RoDA().fit(samples)
    probabilities = learned.space.probabilities(samples.features, samples.domains)
    assert probabilities[np.arange(20), truth].min() > 0.9
    assert not flagged(learned, samples).any()


def test_unlabelled_items_get_their_class_even_in_a_domain_without_any_label():
    samples, truth = clusters()
    hidden = (samples.domains == 1) | (np.arange(240) < 40)
    learned = SHORT.fit(replace(samples, labels=np.where(hidden, ABSENT, truth)))
    assert np.mean(learned.beliefs.argmax(axis=1)[hidden] == truth[hidden]) > 0.95


def test_right_labels_survive_a_lone_example_a_missing_class_and_a_tiny_domain():
    samples, truth = clusters(classes=5, domains=3)
    kept = (samples.domains == 0) | ((samples.domains == 1) & (truth != 0)) | (np.arange(240) < 13)
    kept &= (truth != 4) | (np.arange(240) == 4)
    per_item = ("features", "labels", "domains", "reviewed")
    samples = replace(
        samples, objects=np.arange(kept.sum()), **{name: getattr(samples, name)[kept] for name in per_item}
    )
    assert not flagged(RoDA().fit(samples), samples).any()


def test_five_shots_of_a_mislabelled_object_are_all_flagged():
    samples, _ = clusters()
    shots = np.arange(5) * 8
    samples.features[shots], samples.labels[shots], samples.objects[shots] = samples.features[0], 1, 0
    assert np.flatnonzero(flagged(RoDA().fit(samples), samples)).tolist() == shots.tolist()


@settings(derandomize=True, deadline=None, max_examples=20)
@given(
    items=st.lists(st.tuples(st.integers(ABSENT, 3), st.integers(0, 2), st.integers(0, 5)), max_size=12),
    relabelling=st.booleans(),
)
def test_any_small_collection_gives_distributions_and_unit_features(items, relabelling):
    labels, domains, objects = np.array([(0, 0, 0), (1, 0, 1), *items]).T
    domains, objects = (np.unique(numbers, return_inverse=True)[1] for numbers in (domains, objects))
    features = np.random.default_rng(0).normal(size=(len(labels), 5)).astype(np.float32)
    samples = Samples(features, labels, domains, objects, np.zeros(len(labels), bool), 4, domains.max() + 1)
    learned = replace(SHORT, relabelling=relabelling, ranking="features").fit(samples)
    assert (learned.beliefs >= 0).all()
    np.testing.assert_allclose(learned.beliefs.sum(axis=1), 1, atol=1e-5)
    vectors = learned.space.embed(np.eye(5, dtype=np.float32), np.full(5, ABSENT))
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)


def weights(method, seed=0):
    heads = method.fit(clusters(count=60, classes=6, noise=0.6)[0], seed).space.classifier
    *layers, readout = astuple(heads)
    return sha256(b"".join(array.tobytes() for array in (*layers, *readout))).hexdigest()


remembered_weights = cache(weights)


def test_the_seed_alone_decides_the_result_and_torchs_own_state_is_untouched():
    before = torch.get_rng_state()
    first = weights(SHORT, seed=1)
    assert torch.get_rng_state().equal(before)
    torch.rand(1)
    assert weights(SHORT, seed=1) == first != weights(SHORT, seed=2)


# So few items are not whitened, and the ranking is made after the training.
@pytest.mark.parametrize("name", [f.name for f in fields(RoDA) if f.name != "ranking"])
def test_every_setting_and_switch_changes_what_is_learnt(name):
    usual = getattr(SHORT, name)
    other = {bool: not usual, int: 3, float: 0.95}[type(usual)]
    assert weights(replace(SHORT, **{name: other})) != remembered_weights(SHORT)


def test_rightly_relabelled_samples_end_with_nearly_full_weight(monkeypatch):
    """With many classes, flat labels would cap the weight by their entropy alone."""

    def last_weights(**settings):
        seen.clear()
        RoDA(**settings).fit(samples)
        return torch.cat(seen)

    def record(method, peer, targets, given, epoch, outputs, rows):
        new_labels = targets.new_labels[rows]
        is_right = ~targets.clean[rows] & (new_labels.argmax(dim=1) == torch.tensor(truth)[rows])
        if epoch == method.epochs:
            seen.append(losses.adaptive_weight(outputs.logits, new_labels, method.beta)[is_right])
        return loss(method, peer, targets, given, epoch, outputs, rows)

    samples, truth = clusters(count=400, classes=20, noise=0.4)
    seen, loss = [], RoDA._loss
    monkeypatch.setattr(RoDA, "_loss", record)
    sharp = last_weights()
    assert len(sharp) > 2 * 140  # each peer has 160 wrong labels
    assert sharp.mean() > 0.8
    assert last_weights(relabelling_temperature=1.0).mean() < 0.05


def test_balanced_batches_draw_alike_from_each_domain_s_clean_and_noisy_items(monkeypatch):
    def record(method, peer, targets, given, epoch, outputs, rows):
        counts.append((2 * given.domains[rows] + targets.clean[rows]).bincount().tolist())
        return loss(method, peer, targets, given, epoch, outputs, rows)

    samples, _ = clusters(domains=1, noise=0.3)
    samples = replace(samples, domains=(np.arange(240) % 5 == 0).astype(np.int64), domain_count=2)
    counts, loss = [], RoDA._loss
    monkeypatch.setattr(RoDA, "_loss", record)
    RoDA(epochs=5, batch_size=40, balance_batches=True).fit(samples)
    assert counts == [[10, 10, 10, 10]] * 12


def test_with_every_part_switched_off_it_is_cross_entropy():
    bare = replace(SHORT, two_peers=False, division=False, relabelling=False, alignment=False)
    samples, _ = clusters(count=60, noise=0.4)
    methods = replace(bare, cosine_decay=False), CrossEntropy(epochs=4, weight_decay=bare.weight_decay)
    ours, plain = (method.fit(samples).space.classifier for method in methods)
    np.testing.assert_allclose(ours.readout.class_weight, plain.readout.class_weight, atol=1e-5)


def test_alignment_draws_a_classs_features_together_across_domains():
    samples, truth = clusters()

    def gap(alignment):
        space = RoDA(epochs=10, ranking="features", alignment=alignment).fit(samples).space
        vectors = space.embed(samples.features, samples.domains)
        means = [[vectors[(truth == c) & (samples.domains == d)].mean(0) for c in range(4)] for d in (0, 1)]
        return np.linalg.norm(np.subtract(*means))

    assert gap(alignment=True) < 0.7 * gap(alignment=False)


def clean_rows_and_beliefs(samples, monkeypatch):
    """One division by two stubborn peers: the first predicts class 0 for everything, the second class 1."""

    def always_predicting(label):
        network = Network(nn.Identity(), width=48, class_count=2)
        nn.init.zeros_(network.classifier.weight)
        network.classifier.bias.data = 9 * torch.eye(2)[label]
        return network

    def record(learner, inputs, chosen, loss):
        trained_on[learner.network] = np.flatnonzero(chosen.numpy()).tolist()

    networks, trained_on = [always_predicting(0), always_predicting(1)], {}
    monkeypatch.setattr(Learner, "train_epoch", record)
    trained = RoDA(epochs=1, warm_up=False, relabelling=False).train(
        iter(networks).__next__,
        CachedFeatures(torch.tensor(samples.features), dropout=0),
        Supervision.of(samples),
        Schedule(),
    )
    return [trained_on[network] for network in networks], trained.beliefs


def test_each_peer_trains_on_the_others_division(monkeypatch):
    samples, _ = clusters(count=6, classes=2)
    assert clean_rows_and_beliefs(samples, monkeypatch)[0] == [[1, 3, 5], [0, 2, 4]]


def test_a_reviewed_label_is_always_clean_and_an_unlabelled_item_never(monkeypatch):
    samples, _ = clusters(count=6, classes=2)
    samples.reviewed[0], samples.labels[5] = True, ABSENT
    clean_rows, beliefs = clean_rows_and_beliefs(samples, monkeypatch)
    assert clean_rows == [[0, 1, 3], [0, 2, 4]]
    assert beliefs[0].tolist() == [1, 0]


def test_a_convolutional_backbone_trains_end_to_end_through_the_same_code(make_pictures):
    def new_network():
        layers = nn.Conv2d(1, 16, 3), nn.BatchNorm2d(16), nn.ReLU(), nn.AdaptiveAvgPool2d(1), nn.Flatten()
        return Network(nn.Sequential(*layers), width=16, class_count=3)

    def note_filters(epoch, networks):
        filters[epoch] = networks[0].extractor[0].weight.detach().clone()

    samples, truth = clusters(count=120, classes=3, noise=0.3)
    y, x = torch.meshgrid(torch.arange(8), torch.arange(8), indexing="ij")
    stripes_and_checks = torch.stack([y, x, x + y]) % 2 - 0.5
    brightness = 0.5 * torch.tensor(samples.domains)[:, None, None]
    filters = {}
    with seeded(0):
        pixels = stripes_and_checks[truth] + brightness + 0.2 * torch.randn(120, 8, 8)
        pictures = make_pictures(pixels[:, None])
        method = RoDA(epochs=16, warm_up_epochs=8, learning_rate=0.02)
        trained = method.train(new_network, pictures, Supervision.of(samples), Schedule(note_filters))
    assert list(filters) == list(range(1, 17))
    assert not filters[8].equal(filters[16])
    assert np.mean(trained.beliefs.argmax(dim=1).numpy() == truth) > 0.95
    for network in trained.networks:
        assert np.mean(network.predict(pictures, 64).logits.argmax(dim=1).numpy() == truth) > 0.95


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("epochs", 0),
        ("warm_up_epochs", 20),
        ("k", 0),
        ("theta", 1.5),
        ("gamma", 0),
        ("alpha", 1),
        ("beta", -1),
        ("alignment_weight", float("inf")),
        ("division_temperature", 0),
        ("relabelling_temperature", float("nan")),
    ],
)
def test_a_setting_out_of_range_is_refused_by_name(name, value):
    with pytest.raises(InputError, match=f"setting {name} is {value}. It must be"):
        RoDA(**{name: value})
