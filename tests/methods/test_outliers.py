import numpy as np
import pytest

import samekind
from samekind.arrays import one_hot, unit
from samekind.methods import outliers
from samekind.methods.spaces.whitening import nearest_if_new


@pytest.fixture(scope="module")
def fitted(make_world):
    """A space of two blocks, and its items' features, domains and classes."""
    features, truth, domains = make_world(classes=5, domains=1, width=400).draw(60)
    space = samekind.learn(features, truth, blocks=[("main", 300, 1.0), ("extra", 100, 0.5)]).space
    return space, features, domains, truth


def test_the_similarities_are_those_of_whitening_every_feature(fitted, monkeypatch):
    space, features, domains, truth = fitted
    found, similarities = [], outliers._similarities
    monkeypatch.setattr(outliers, "_similarities", lambda *a: found.append(similarities(*a)) or found[-1])
    outliers.find_outliers(space, features, domains, truth, truth >= 0)
    centred, kinds = space.centred_with_kinds(features, domains)
    centred = space.without_blocks(centred, slice(1, None))
    cosines = nearest_if_new(space.whitening.metric, centred, one_hot(truth, 5), kinds)
    fusion = space.fusion
    first = unit(unit(features[:, :300]) - fusion.means[:300])
    cosines *= np.linalg.norm(first @ fusion.axes[:300, : fusion.kept[0]], axis=1)
    np.testing.assert_allclose(found[0], cosines / np.median(cosines), atol=0.002)


def test_labelled_test_items_define_no_class_however_many_are_alike(fitted):
    space, features, domains, truth = fitted
    random = np.random.default_rng(1)
    strangers = features.mean(axis=0) + 3 * random.normal(size=400) + random.normal(size=(100, 400))
    features = np.vstack([features, strangers], dtype=np.float32)
    domains, classes = np.pad(domains, (0, 100)), np.pad(truth, (0, 100))
    found = outliers.find_outliers(space, features, domains, classes, classes >= 0, test_items=100)
    assert found.tolist() == [False] * 300 + [True] * 100
    assert not outliers.find_outliers(space, features, domains, classes, classes >= 0)[300:].any()
