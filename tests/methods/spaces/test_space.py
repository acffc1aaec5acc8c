import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from samekind.arrays import softmax, unit
from samekind.methods.kinds import Kinds
from samekind.methods.samples import Samples
from samekind.methods.spaces import Centring
from samekind.methods.spaces.space import blend
from samekind.methods.spaces.whitening import WithinClassWhitening, cosines_without_self


def centring_of(features, labels, domains):
    singles = np.arange(len(labels))
    return Centring.fit(
        Samples(features, labels, domains, singles, singles < 0, labels.max() + 1, domains.max() + 1)
    )


def test_with_the_same_classes_everywhere_an_offset_is_the_domain_s_mean(make_world):
    truth, domains = np.tile(range(6), 600), np.repeat(range(3), 1200)
    features = make_world().features(truth, domains)
    means = [unit(features[domains == domain]).mean(axis=0) for domain in range(3)]
    np.testing.assert_allclose(centring_of(features, truth, domains).offsets, means, atol=0.003)


def test_a_domain_of_one_class_gets_nearly_the_offset_that_it_would_have_with_all(make_world):
    truth, domains = np.tile(range(6), 600), np.repeat(range(3), 1200)
    features = make_world().features(truth, domains)
    kept = (domains < 2) | (truth == 0)
    whole, partial = (
        centring_of(features, truth, domains),
        centring_of(features[kept], truth[kept], domains[kept]),
    )
    error, error_of_mean = (
        np.linalg.norm((rows[2] - rows[0]) - (whole.offsets[2] - whole.offsets[0]))
        for rows in (partial.offsets, partial.means)
    )
    assert error < error_of_mean / 4


@given(seed=st.integers(0, 99))
def test_a_prototype_leaves_out_the_point_that_is_compared_with_it(seed):
    random = np.random.default_rng(seed)
    points, beliefs = unit(random.normal(size=(12, 5))), softmax(random.normal(size=(12, 3)))
    expected = [unit(np.delete(beliefs, i, 0).T @ np.delete(points, i, 0)) @ points[i] for i in range(12)]
    np.testing.assert_allclose(cosines_without_self(points, beliefs), expected, atol=0.01)


def test_the_metric_shrinks_only_what_varies_within_classes():
    random = np.random.default_rng(0)
    truth = np.repeat([0, 1], 200)
    centred = random.normal(0, 0.01, (400, 100)).astype(np.float32)
    centred[:, 0] += truth - 0.5
    centred[:, 1] += random.normal(0, 0.5, 400)
    kinds = Kinds.fit(centred, 0 * truth, [100], np.array([0]))
    likeness = WithinClassWhitening.fit(centred, np.eye(2, dtype=np.float32)[truth], 0 * truth, kinds)
    lengths = np.linalg.norm(likeness.metric, axis=1)
    assert lengths[0] == pytest.approx(1, abs=0.02)
    assert lengths[1] == pytest.approx((1 + 96 / 10) ** -0.5, abs=0.02)


def test_sure_items_rank_by_class_and_strange_ones_by_look():
    probabilities, looks = np.array([[1.0, 0], [1, 0], [0, 1]]), np.array([[1.0, 0], [0, 1], [1, 0]])
    sure, strange = blend(probabilities, looks, np.ones(3)), blend(probabilities, looks, np.zeros(3))
    assert sure @ sure[0] == pytest.approx([1, 0.97**2, 1 - 0.97**2])
    assert strange @ strange[0] == pytest.approx([1, 0, 1])
