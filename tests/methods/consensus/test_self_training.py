"""Classes that are learnt from their names, on synthetic items whose true classes are known."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import samekind
from samekind.arrays import unit
from samekind.methods.second_look import Sight

CLASSES = 6
TEXT_WIDTH = 32


class Pile:
    """Items whose first columns match the names' features weakly, and whose others part the classes well."""

    def __init__(self, sizes, seed=0):
        self.random = np.random.default_rng(seed)
        self.centres = self.random.normal(size=(CLASSES, 2 * TEXT_WIDTH))
        self.words = unit(
            0.2 * unit(self.centres[:, :TEXT_WIDTH]) + unit(self.random.normal(size=TEXT_WIDTH))
        )
        self.features, self.truth = self.draw(sizes)

    def draw(self, sizes):
        truth = np.repeat(np.arange(CLASSES), sizes)
        noise = self.random.normal(size=(len(truth), 2 * TEXT_WIDTH)) * np.repeat([2.2, 1.4], TEXT_WIDTH)
        return (self.centres[truth] + noise).astype(np.float32), truth

    def zero_shot(self):
        """Each item's class by the cosine to the names alone."""
        return (self.features[:, :TEXT_WIDTH] @ self.words.T).argmax(axis=1)

    def learn(self, labels=None, classes=range(CLASSES), **options):
        labels = np.full(len(self.truth), -1) if labels is None else labels
        options.setdefault("class_words", lambda names: self.words[names])
        return samekind.learn(self.features, labels, classes=classes, **options)


def accuracy(model, truth):
    return np.mean(model.suggested_labels == truth)


@pytest.mark.parametrize(
    ("sizes", "gain"), [(80, 0.05), ([100, 100, 100, 100, 0, 0], 0.05), ([400, 30, 30, 20, 20, 10], -0.01)]
)
def test_names_alone_beat_zero_shot_and_match_it_where_one_class_fills_the_pile(sizes, gain):
    pile = Pile(sizes)
    model = pile.learn()
    assert model.classes == list(range(CLASSES))
    assert accuracy(model, pile.truth) > np.mean(pile.zero_shot() == pile.truth) + gain
    assert model.estimated_noise is None
    assert not model.flagged.any()
    assert "learnt from their names" in model.caveat


def test_new_items_are_classified_about_as_well_as_the_fitted_ones():
    pile = Pile(80)
    model = pile.learn()
    features, truth = pile.draw(50)
    probabilities = model.space.probabilities(features, np.zeros(len(truth), int))
    assert np.mean(probabilities.argmax(axis=1) == truth) == pytest.approx(
        accuracy(model, pile.truth), abs=0.04
    )
    assert probabilities.max(axis=1).mean() == pytest.approx(model.beliefs.max(axis=1).mean(), abs=0.04)


def test_names_that_say_nothing_give_unsure_suggestions():
    pile = Pile(80)
    codes = unit(1 + 0.01 * pile.random.normal(size=pile.words.shape))
    assert pile.learn(class_words=lambda names: codes[names]).beliefs.max(axis=1).mean() < 0.35


def test_labels_of_some_classes_leave_the_others_to_their_names():
    pile = Pile(80)
    is_labelled = (pile.truth < 3) & (np.arange(len(pile.truth)) % 4 == 0)
    model = pile.learn(np.where(is_labelled, pile.truth, -1))
    assert np.mean((model.suggested_labels == pile.truth)[pile.truth >= 3]) > 0.9
    assert accuracy(model, pile.truth) > accuracy(pile.learn(), pile.truth) - 0.01


def test_labels_overrule_two_names_that_the_encoder_has_the_wrong_way_round():
    pile = Pile(80)
    pile.words = pile.words[[1, 0, 2, 3, 4, 5]]
    assert accuracy(pile.learn(), pile.truth) < 0.7
    is_labelled = np.arange(len(pile.truth)) % 5 == 0
    assert accuracy(pile.learn(np.where(is_labelled, pile.truth, -1), reviewed=is_labelled), pile.truth) > 0.9


def test_wrong_labels_are_still_flagged_beside_a_class_that_has_no_label():
    pile = Pile(80)
    labels = np.where(pile.truth < 5, pile.truth, -1)
    labels[:80:8] = 1
    model = pile.learn(labels)
    assert model.flagged[:80:8].sum() >= 8
    assert model.flagged.sum() <= 14
    assert np.mean(np.array(model.suggested_labels)[pile.truth == 5] == 5) > 0.8


def test_naming_the_classes_that_the_labels_have_changes_nothing():
    pile = Pile(30)
    assert np.array_equal(pile.learn(pile.truth).beliefs, pile.learn(pile.truth, classes=()).beliefs)


def test_an_object_has_one_suggestion_across_kinds():
    pile = Pile(40)
    geometry = pile.centres[pile.truth, :8] + pile.random.normal(size=(240, 8))
    features = np.block([[pile.features, np.zeros((240, 8))], [pile.draw(40)[0], geometry]])
    model = samekind.learn(
        features,
        [None] * 480,
        classes=range(CLASSES),
        objects=[*range(240)] * 2,
        kinds=["image"] * 240 + ["mesh"] * 240,
        parts=[2 * TEXT_WIDTH, 8],
        class_words=lambda names: pile.words[names],
    )
    assert model.suggested_labels[:240] == model.suggested_labels[240:]
    assert accuracy(model, np.tile(pile.truth, 2)) > 0.95


@pytest.mark.parametrize("has_words", [True, False])
def test_a_second_look_keeps_the_classes_that_have_no_label(has_words):
    pile = Pile(40)
    labels = np.where((pile.truth < 5) & (np.arange(240) % 2 == 0), pile.truth, -1)

    def look(rows, classes):
        return Sight(rows, pile.features[rows], (2 * TEXT_WIDTH,), pile.words if has_words else None)

    model = pile.learn(labels, second_look=look)
    assert np.mean(np.array(model.suggested_labels)[pile.truth == 5] == 5) > 0.6


@given(st.lists(st.integers(-1, 3), min_size=1, max_size=24), st.booleans())
def test_any_few_labels_give_probabilities_and_reviews_stand(labels, are_reviewed):
    pile = Pile(4)
    pile.features, labels = pile.features[: len(labels)], np.array(labels)
    model = pile.learn(labels, reviewed=np.full(len(labels), are_reviewed))
    assert model.beliefs.sum(axis=1) == pytest.approx(1, abs=1e-4)
    assert np.isfinite(model.embed(pile.features)).all()
    if are_reviewed:
        assert (model.suggested_labels == labels)[labels >= 0].all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"class_words": None}, "no text tower"),
        ({"class_words": lambda names: None}, "no text tower"),
        ({"method": "ce"}, "reads no names"),
        ({"settings": {"class_names": False}}, "reads no names"),
        ({"classes": "cat,dog"}, "must be a list of names"),
        ({"classes": ["cat", ""]}, "is empty"),
    ],
)
def test_classes_that_cannot_be_learnt_are_refused(options, message):
    with pytest.raises(samekind.InputError, match=message):
        Pile(2).learn(**options)
