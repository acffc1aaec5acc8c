import subprocess
import sys
from dataclasses import replace

import array_api_strict
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression

import samekind
from samekind.arrays import softmax, unit
from samekind.methods.kinds import Kinds
from samekind.methods.samples import Samples
from samekind.methods.spaces import Centring, Readout, Space, save_space
from samekind.methods.spaces.blend import Blend, BlendRanker
from samekind.methods.spaces.parts import KindRows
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
    whitening = WithinClassWhitening.fit(centred, np.eye(2, dtype=np.float32)[truth], 0 * truth, kinds)
    lengths = np.linalg.norm(whitening.metric, axis=1)
    assert lengths[0] == pytest.approx(1, abs=0.02)
    assert lengths[1] == pytest.approx((1 + 96 / 3) ** -0.5, abs=0.02)


def test_typical_items_rank_by_class_and_strange_ones_by_their_whitened_features():
    probabilities, whitened = np.array([[1.0, 0], [1, 0], [0, 1]]), np.array([[1.0, 0], [0, 1], [1, 0]])
    blend = Blend(class_weight=0.97).vectors
    typical, strange = blend(probabilities, whitened, np.ones(3)), blend(probabilities, whitened, np.zeros(3))
    assert typical @ typical[0] == pytest.approx([1, 0.97**2, 1 - 0.97**2])
    assert strange @ strange[0] == pytest.approx([1, 0, 1])


@pytest.fixture(scope="module")
def two_kinds():
    """The features and domains of 80 objects in four classes, each as a row of either kind, interleaved."""
    random, truth = np.random.default_rng(0), np.arange(160) // 2 % 4
    things = random.normal(size=(4, 12))[truth] + random.normal(size=(80, 12)).repeat(2, axis=0)
    features = (things + 0.1 * random.normal(size=things.shape)).astype(np.float32)
    domains = np.arange(160) % 2
    features[domains == 1, 8:] = 0

    def fit(method, **settings):
        options = {"objects": np.arange(160) // 2, "kinds": domains, "parts": [8, 4], "settings": settings}
        return samekind.learn(features, truth, domains, method=method, **options).space

    return features, domains, fit


def test_kinds_and_blocks_leave_each_item_its_own_vector_in_its_own_row(two_kinds, monkeypatch):
    features, domains, fit = two_kinds
    space = fit("consensus")
    singly = np.vstack([space.embed(features[[row]], domains[[row]]) for row in range(160)])
    monkeypatch.setattr("samekind.arrays.CELLS_PER_BLOCK", 30_000)  # seven rows at a time
    np.testing.assert_allclose(space.embed(features, domains), singly, atol=1e-5)
    assert space.embed(features[:0], domains[:0]).shape == (0, singly.shape[1])


@pytest.mark.parametrize(
    ("method", "settings"),
    [
        ("consensus", {}),
        ("none", {}),
        ("gma", {}),
        ("ce", {"epochs": 1}),
        ("agah", {"epochs": 1}),
    ],
)
def test_the_formulas_use_nothing_but_the_array_api_standard(two_kinds, method, settings):
    features, domains, fit = two_kinds
    space, features = fit(method, **settings), features[domains == 1]
    strict = array_api_strict.asarray(features)
    rows = KindRows(space.centring, strict, space.centring.nearest_domains(strict), kind=1)
    unknown = np.full(len(features), -1)
    np.testing.assert_allclose(
        np.from_dlpack(space.ranker.vectors(rows)), space.embed(features, unknown), atol=1e-5
    )
    np.testing.assert_allclose(
        np.from_dlpack(space.classifier.probabilities(rows)),
        space.probabilities(features, unknown),
        atol=1e-5,
    )


def test_any_classifier_can_be_blended_and_need_not_take_an_empty_batch(two_kinds):
    features, domains, fit = two_kinds
    plain = fit("none")
    regression = LogisticRegression().fit(plain.centring.apply(features, domains), np.arange(160) // 2 % 4)

    class Regression:
        def probabilities(self, rows):
            return regression.predict_proba(rows.centred)

    blended = BlendRanker(Blend(), Regression(), plain.whitening)
    space = Space.compose(plain.centring, "blend", Regression(), whitening=plain.whitening, blended=blended)
    expected = regression.predict(plain.centring.apply(features, domains))
    assert space.embed(features, domains)[:, :4].argmax(axis=1).tolist() == expected.tolist()


def test_a_readout_averages_the_softmax_of_each_peer_s_own_part():
    kinds, zeros = Kinds(np.array([1, 1]), np.ones((1, 2), bool), np.array([0])), np.zeros((1, 2), np.float32)
    readout = Readout(np.float32([[[1, 0]], [[0, 1]]]), np.zeros((2, 2), np.float32))
    space = Space.compose(Centring(kinds, zeros, zeros), "encoder", readout)
    probabilities = space.probabilities(np.log(np.float32([[3, 9]])), np.array([0]))
    assert probabilities[0] == pytest.approx([(3 / 4 + 1 / 10) / 2, (1 / 4 + 9 / 10) / 2])


@pytest.mark.parametrize("ranking", ["features", "blend", "best"])
def test_a_ranking_that_lacks_its_parts_is_refused(two_kinds, ranking):
    with pytest.raises(ValueError, match=f"The ranking '{ranking}' cannot be made"):
        Space.compose(two_kinds[2]("none").centring, ranking)


def test_a_classifier_that_the_file_cannot_hold_is_not_dropped_in_silence(two_kinds, tmp_path):
    with pytest.raises(TypeError, match="no place for a classifier of type object"):
        save_space(replace(two_kinds[2]("none"), classifier=object()), tmp_path / "space")


def test_a_saved_space_with_heads_embeds_without_torch(two_kinds, tmp_path):
    save_space(two_kinds[2]("ce", epochs=1), tmp_path / "space")
    program = """
import sys, numpy as np
from samekind.methods.spaces import load_space
load_space(sys.argv[1]).embed(np.ones((1, 12), np.float32), np.array([-1]))
print("torch" in sys.modules)
"""
    assert (
        subprocess.check_output([sys.executable, "-c", program, tmp_path / "space"], text=True) == "False\n"
    )


def test_the_prototypes_share_in_the_ranking_falls_as_classes_grow_and_a_network_keeps_it():
    def share(size, **options):
        features = np.eye(16)[:3].repeat(size, axis=0) + np.random.default_rng(0).normal(
            0, 0.1, (3 * size, 16)
        )
        return samekind.learn(
            features, np.arange(3).repeat(size), **options
        ).space.ranker.blend.prototype_share

    assert share(10) == pytest.approx(0.5)
    assert share(100) == pytest.approx(0.2)
    assert share(100, method="ce", settings={"epochs": 2}) == 0.5
