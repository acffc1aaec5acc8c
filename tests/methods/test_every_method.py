"""What holds for every method."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import samekind
from samekind.evaluation import score_audit
from samekind.methods.registry import METHODS
from samekind.methods.spaces import load_space, save_space


@pytest.fixture(scope="module", params=METHODS)
def fitted(request, make_world):
    world = make_world()
    features, truth, domains = world.draw(40)
    labels = world.spoil(truth, 0.2)
    labels[::20] = -1
    reviewed = np.arange(len(labels)) == np.flatnonzero((labels != truth) & (labels >= 0))[0]
    arguments = (features, labels, domains)
    options = {"reviewed": reviewed, "method": request.param, "seed": 3}
    return samekind.learn(*arguments, **options), truth, arguments, options


def test_wrong_labels_rank_first_in_the_audit(fitted):
    model, truth, (_, labels, _), options = fitted
    judged = (labels >= 0) & ~options["reviewed"]
    scores = score_audit((labels != truth)[judged], model.p_wrong[judged], model.flagged[judged])
    assert scores.average_precision > 0.9


def test_an_unflagged_label_is_its_own_suggestion_and_a_flagged_one_is_not(fitted):
    model, _, (_, labels, _), _ = fitted
    assert np.array_equal(
        (np.array(model.suggested_labels) != labels)[labels >= 0], model.flagged[labels >= 0]
    )


def test_an_unlabelled_item_is_not_doubted_and_gets_its_class(fitted):
    model, truth, (_, labels, _), _ = fitted
    assert not model.p_wrong[labels < 0].any()
    assert np.mean((np.array(model.suggested_labels) == truth)[labels < 0]) > 0.9


def test_a_reviewed_label_stands_however_wrong_it_looks(fitted):
    model, _, _, options = fitted
    assert model.p_wrong[options["reviewed"]] < 1e-9


def test_an_item_finds_itself_first(fitted):
    model, _, (features, _, domains), _ = fitted
    vectors = model.embed(features, domains)
    assert vectors.dtype == np.float32
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    assert np.array_equal((vectors @ vectors.T).argmax(axis=1), np.arange(len(vectors)))


def test_a_vector_depends_neither_on_its_batch_nor_on_naming_an_obvious_domain(fitted):
    model, _, (features, _, domains), _ = fitted
    np.testing.assert_allclose(model.embed(features[7:8])[0], model.embed(features, domains)[7], atol=1e-5)


def test_the_same_seed_gives_the_same_fit(fitted):
    model, _, arguments, options = fitted
    np.testing.assert_allclose(samekind.learn(*arguments, **options).beliefs, model.beliefs, atol=1e-5)


def test_a_saved_space_gives_the_same_vectors(fitted, tmp_path):
    model, _, (features, _, domains), _ = fitted
    save_space(model.space, tmp_path / "space")
    loaded = load_space(tmp_path / "space")
    np.testing.assert_allclose(loaded.embed(features, domains), model.embed(features, domains), atol=1e-5)
    assert np.array_equal(loaded.is_familiar(features, domains), model.space.is_familiar(features, domains))


ITEMS = st.lists(
    st.tuples(*(st.integers(low, 3) for low in (0, -1, 0, -1)), st.booleans()), min_size=1, max_size=14
)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.filterwarnings("error::RuntimeWarning")
@given(items=ITEMS, width=st.sampled_from([1, 2, 30]), copies=st.booleans())
def test_any_tiny_collection_gives_unit_vectors_and_probabilities(method, items, width, copies):
    looks, labels, domains, objects, reviewed = zip(*items, strict=True)
    random = np.random.default_rng(0)
    features = random.normal(size=(4, width))[list(looks)]
    features += 0 if copies else random.normal(0, 0.3, features.shape)
    settings = {"roda": {"epochs": 2, "warm_up_epochs": 1}, "ce": {"epochs": 1}}.get(method)
    model = samekind.learn(
        features, labels, domains, objects=objects, reviewed=reviewed, method=method, settings=settings
    )
    assert ((model.p_wrong >= 0) & (model.p_wrong <= 1)).all()
    np.testing.assert_allclose(np.linalg.norm(model.embed(features, domains), axis=1), 1, atol=1e-4)
