"""Collections with one item of each class."""

import numpy as np
import pytest

import samekind
from samekind.arrays import unit
from samekind.methods.samples import AlteredCopies

CLASSES = 40
WIDTH = 128


class Catalogue:
    """One item of each class. Other shots of it vary widely along a few axes, as backgrounds do."""

    def __init__(self):
        self.random = np.random.default_rng(0)
        self.items = self.random.normal(size=(CLASSES, WIDTH))
        self.backgrounds = self.random.normal(size=(6, WIDTH))
        self.words = unit(self.items + 2.5 * self.random.normal(size=self.items.shape))
        self.truth = np.repeat(np.arange(CLASSES), 10)
        self.queries = self.shots(self.truth)

    def shots(self, rows):
        background = 1.5 * self.random.normal(size=(len(rows), 6)) @ self.backgrounds
        return self.items[rows] + background + self.random.normal(size=(len(rows), WIDTH))

    def altered_copies(self, rows):
        return AlteredCopies(np.repeat(rows, 5), self.shots(np.repeat(rows, 5)))

    def learn(self, words, **options):
        return samekind.learn(self.items, range(CLASSES), class_words=lambda names: words, **options)

    def right_first(self, model):
        return np.mean((model.embed(self.queries) @ model.embed(self.items).T).argmax(axis=1) == self.truth)


def test_altered_copies_teach_the_search_to_ignore_what_varies():
    catalogue = Catalogue()
    plain = catalogue.right_first(catalogue.learn(catalogue.words))
    model = catalogue.learn(catalogue.words, altered_copies=catalogue.altered_copies)
    assert catalogue.right_first(model) > plain + 0.15
    assert (model.embed(catalogue.items) @ model.embed(catalogue.items).T).argmax(
        axis=1
    ).tolist() == model.classes


def test_the_picture_decides_between_classes_of_one_name():
    catalogue = Catalogue()
    words = unit(catalogue.items[0::2] + catalogue.items[1::2]).repeat(2, axis=0)
    shots = catalogue.items + 0.5 * catalogue.random.normal(size=catalogue.items.shape)
    probabilities = catalogue.learn(words).space.probabilities(
        shots.astype(np.float32), np.zeros(CLASSES, int)
    )
    assert probabilities.diagonal().min() > 0.9


@pytest.mark.parametrize("seed", range(3))
def test_names_that_say_nothing_flag_no_label(seed):
    catalogue = Catalogue()
    catalogue.items = catalogue.items[:, :4] @ catalogue.backgrounds[:4] + 0.3 * catalogue.items
    codes = unit(np.random.default_rng(seed).normal(size=(CLASSES, WIDTH)))
    model = catalogue.learn(codes, altered_copies=catalogue.altered_copies)
    assert not model.flagged.any()


def test_no_copies_are_made_where_classes_have_several_items():
    catalogue, asked = Catalogue(), []
    samekind.learn(
        catalogue.queries,
        catalogue.truth,
        class_words=lambda names: catalogue.words,
        altered_copies=asked.append,
    )
    assert asked == []
