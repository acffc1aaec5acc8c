"""What the neural methods share: the head's inputs, and the schedule."""

from dataclasses import replace

import numpy as np
import pytest

from samekind.methods.baselines.cross_entropy import CrossEntropy
from samekind.methods.neural import Supervision
from samekind.methods.roda import RoDA
from samekind.methods.samples import Samples
from samekind.training.learner import Learner


def uneven(count, classes=3):
    """Samples of 200 columns whose spreads fall from 10 to 1, with the class in the third."""
    labels = np.arange(count) % classes
    features = np.random.default_rng(0).normal(size=(count, 200)) * np.geomspace(10, 1, 200)
    features[:, 2] += 80 * labels
    features = (features - features.mean(axis=0)).astype(np.float32)
    return Samples(features, labels, 0 * labels, np.arange(count), labels < 0, classes, 1)


def test_without_centring_a_domain_keeps_its_offset():
    samples = replace(uneven(60), domains=np.arange(60) % 2, domain_count=2)
    samples.features[1::2] += 20
    centred, plain = (CrossEntropy(epochs=1, centre=centre).fit(samples).space for centre in (True, False))
    assert centred.centring.offsets.any()
    assert not plain.centring.offsets.any()


def test_the_learning_rate_falls_along_half_a_cosine(monkeypatch):
    rates = []
    monkeypatch.setattr(Learner, "set_learning_rate", lambda learner, rate: rates.append(rate))
    RoDA(epochs=3, warm_up_epochs=1, learning_rate=0.004, two_peers=False).fit(uneven(30))
    assert rates == pytest.approx([0.004, 0.003, 0.001])


def test_an_object_s_shots_in_one_domain_count_once_toward_a_batch():
    samples = replace(uneven(8), objects=np.arange(8) // 4, domain_count=2)
    assert Supervision.of(samples).items_in(128) == 128
    assert Supervision.of(replace(samples, domains=np.arange(8) % 2)).items_in(128) == 256
