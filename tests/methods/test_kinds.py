"""Items of several kinds, whose features differ in width or share only some columns."""

import numpy as np
import pytest

import samekind
from samekind.evaluation import score_retrieval
from samekind.methods.capabilities import capabilities_of
from samekind.methods.registry import METHODS, method_class
from samekind.methods.spaces import load_space, save_space

LEARNING = [name for name in METHODS if name != "none"]
# These need all their default epochs. Without pairs, DSCMR also needs a higher rate to align the kinds.
SLOW_TO_LEARN = {"dcca": {}, "dccae": {}, "dscmr": {"learning_rate": 3e-3}}

# The least mAP across the kinds, with shared objects and without. A method that needs pairs has no second
# floor. Chance is 0.23. The margins allow for other CPUs, whose rounding the training magnifies.
FLOORS = {
    "consensus": (0.95, 0.94),  # reaches 0.97 and 0.97
    "roda": (0.90, 0.90),  # reaches 0.94 and 0.94
    "rono": (0.89, 0.90),  # reaches 0.94 and 0.95
    "ce": (0.87, 0.87),  # reaches 0.91 and 0.91
    "mae": (0.88, 0.88),  # reaches 0.92 and 0.92
    "gce": (0.89, 0.89),  # reaches 0.93 and 0.94
    "co-teaching": (0.89, 0.89),  # reaches 0.94 and 0.94
    "jocor": (0.90, 0.90),  # reaches 0.94 and 0.94
    "dividemix": (0.87, 0.87),  # reaches 0.92 and 0.92
    "nce": (0.89, 0.89),  # reaches 0.94 and 0.94
    "longremix": (0.89, 0.90),  # reaches 0.93 and 0.94
    "disc": (0.86, 0.85),  # reaches 0.90 and 0.90
    "robust-dividemix": (0.82, 0.82),  # reaches 0.87 and 0.86
    "cca": (0.61, None),  # reaches 0.63
    "dcca": (0.60, None),  # reaches 0.66
    "dccae": (0.60, None),  # reaches 0.67
    "dgcpn": (0.86, None),  # reaches 0.92
    "ucch": (0.83, None),  # reaches 0.89
    "gma": (0.73, 0.73),  # reaches 0.75 and 0.75
    "mvda": (0.73, 0.73),  # reaches 0.75 and 0.75
    "agah": (0.86, 0.84),  # reaches 0.92 and 0.90
    "dadh": (0.85, 0.85),  # reaches 0.92 and 0.91
    "dagnn": (0.83, 0.84),  # reaches 0.88 and 0.89
    "algcn": (0.83, 0.84),  # reaches 0.88 and 0.88
    "dscmr": (0.87, 0.80),  # reaches 0.93 and 0.89
    "mrl": (0.81, 0.79),  # reaches 0.86 and 0.84
    "clf": (0.68, 0.68),  # reaches 0.72 and 0.72
    "clf-mae": (0.68, 0.68),  # reaches 0.72 and 0.72
}


class Things:
    """Objects with a class and variation of their own, which each of two unrelated encoders sees in part."""

    def __init__(self, classes=5, blur=(0.8, 0.8)):
        self.random, self.blur = np.random.default_rng(0), blur
        self.centres = 0.9 * self.random.normal(size=(classes, 16))
        self.encoders = [self.random.normal(size=(16, width)) / 4 for width in (40, 24)]

    def draw(self, sizes):
        """Each encoder's rows for the same objects, and the objects' classes."""
        truth = np.repeat(range(len(self.centres)), sizes)
        things = self.centres[truth] + 0.7 * self.random.normal(size=(len(truth), 16))
        views = [things @ encoder for encoder in self.encoders]
        return [
            v + b * self.random.normal(size=v.shape) for v, b in zip(views, self.blur, strict=True)
        ], truth

    def spoil(self, truth, rate, kind="sym"):
        classes = len(self.centres)
        steps = self.random.integers(1, classes, len(truth)) if kind == "sym" else 1
        return np.where(self.random.random(len(truth)) < rate, (truth + steps) % classes, truth)


def learn_pairs(views, labels, paired=True, **options):
    objects = [*range(len(labels))] * 2 if paired else None
    return samekind.learn([*views[0], *views[1]], [*labels, *labels], objects=objects, **options)


def map_cross(model, views, truth):
    vectors = model.embed([*views[0], *views[1]])
    domains = ["first"] * len(truth) + ["second"] * len(truth)
    return score_retrieval(vectors, np.tile(truth, 2).astype(str).tolist(), domains).map_cross


def own_object_first(model, views):
    first, second = map(model.embed, views)
    return np.mean((first @ second.T).argmax(axis=1) == np.arange(len(first)))


@pytest.mark.sweep
@pytest.mark.parametrize(
    ("method", "paired"),
    [(name, True) for name in LEARNING]
    + [(name, False) for name in LEARNING if not capabilities_of(method_class(name)).needs_pairs],
)
def test_features_of_unrelated_encoders_meet_in_one_space(method, paired, shortened, tmp_path):
    things, settings = Things(blur=(0.4, 0.4)), SLOW_TO_LEARN.get(method, shortened(method, 8))
    views, truth = things.draw(60)
    model = learn_pairs(views, things.spoil(truth, 0.2), paired, method=method, settings=settings)
    test = things.draw(20)
    with_pairs, without_pairs = FLOORS[method]
    assert map_cross(model, *test) > (with_pairs if paired else without_pairs)
    save_space(model.space, tmp_path / "space")
    rows = np.pad(test[0][0], ((0, 0), (0, 24))).astype(np.float32)
    loaded = load_space(tmp_path / "space").embed(rows, np.full(len(rows), -1))
    np.testing.assert_allclose(loaded, model.embed(test[0][0]), atol=1e-5)


def test_pairs_teach_an_item_to_find_its_own_object():
    things = Things(blur=(0.3, 0.3))
    views, truth = things.draw(60)
    test = things.draw(20)[0]
    assert own_object_first(learn_pairs(views, truth), test) > 0.5
    assert own_object_first(learn_pairs(views, truth, paired=False), test) < 0.15


def test_pairs_made_at_random_teach_nothing():
    things = Things()
    (first, _), truth = things.draw(60)
    second = things.draw(60)[0][1]
    order = things.random.permutation(len(truth))
    objects = [*range(len(truth)), *order]
    assert samekind.learn([*first, *second], [*truth, *truth], objects=objects).space.ranker.cca is None


def test_a_blurred_item_takes_its_class_from_its_clear_partner():
    things = Things(blur=(0.3, 4))
    views, truth = things.draw(60)
    labels = things.spoil(truth, 0.4)
    paired, apart = (
        np.mean(learn_pairs(views, labels, how).suggested_labels[len(truth) :] == truth)
        for how in (True, False)
    )
    assert paired > 0.9 > 0.8 > apart


def test_a_small_class_survives_a_large_one_s_systematic_mistakes():
    things = Things(blur=(0.5, 0.5))
    views, truth = things.draw([500, 60, 400, 80, 200])
    labels = things.spoil(truth, 0.4, "pair")
    assert np.mean(truth[labels == 1] == 0) > 0.75
    suggested = np.array(learn_pairs(views, labels).suggested_labels[: len(truth)])
    assert all(np.mean(suggested[truth == label] == label) > 0.9 for label in range(5))


@pytest.mark.parametrize("photos", [0, 1, 5, 20])
def test_a_kind_of_few_items_or_none_borrows_from_one_that_has_its_columns(photos):
    things = Things()
    (pictures, geometry), truth = things.draw(60)
    shift = 1.5 * things.random.normal(size=40)
    taken = things.random.permutation(len(truth))[:photos]
    features = np.vstack(
        [np.hstack([pictures, geometry]), np.pad(things.draw(60)[0][0][taken] + shift, ((0, 0), (0, 24)))]
    )
    labels, kinds = things.spoil(np.r_[truth, truth[taken]], 0.4), ["mesh"] * len(truth) + ["photo"] * photos
    (pictures, geometry), truth = things.draw(20)
    queries = things.draw(20)[0][0] + shift

    def precision(method):
        model = samekind.learn(features, labels, kinds=kinds, parts=[40, 24], method=method)
        scores = model.embed(queries) @ model.embed(np.hstack([pictures, geometry])).T
        return np.mean(truth[np.argsort(-scores)[:, :20]] == truth[:, None])

    assert precision("consensus") > precision("none") + 0.03


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"domains": ["shop"] * 4}, "'shop' holds several kinds"),
        ({"parts": [2, 3]}, "must divide up the width"),
        ({"features": np.eye(4), "parts": 4}, "must divide up the width"),
        ({"features": np.eye(4), "parts": [2.0, 2.0]}, "whole numbers"),
        ({"features": [[1, 0], [0, 1], [1, 1], [1]]}, "Only one row is 1 wide"),
        ({"class_words": lambda classes: np.ones((2, 1))}, "class_words must give"),
        ({"features": [np.ones(n) for n in range(1, 30)], "labels": [0] * 29}, "29 widths"),
    ],
)
def test_inconsistent_kinds_are_refused_with_the_reason(options, message):
    features = [[1, 0], [0, 1], [1, 0, 0], [0, 1, 0]]
    with pytest.raises(samekind.InputError, match=message):
        samekind.learn(**{"features": features, "labels": [0, 1, 0, 1]} | options)


def test_a_query_of_no_fitted_width_is_refused():
    model = samekind.learn([[1, 0], [0, 1], [1, 0, 0], [0, 1, 0]], [0, 1, 0, 1])
    with pytest.raises(samekind.InputError, match="5 wide, but those of the fit were 2 or 3"):
        model.embed(np.ones((1, 5)))


def test_a_kind_without_labels_is_linked_through_its_objects_or_said_not_to_be():
    things = Things()
    views, truth = things.draw(60)
    arguments = [*views[0], *views[1]], [*truth, *[None] * len(truth)]
    linked = samekind.learn(*arguments, objects=[*range(len(truth))] * 2)
    assert linked.caveat is None
    assert map_cross(linked, *things.draw(20)) > 0.75
    assert "shares neither columns nor objects" in samekind.learn(*arguments).caveat


def test_a_group_of_columns_that_no_item_fills_does_no_harm(make_world):
    features, truth, _ = make_world(domains=1).draw(10)
    assert not samekind.learn(np.pad(features, ((0, 0), (4, 0))), truth, parts=[4, 48]).flagged.any()
