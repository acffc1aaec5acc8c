"""Methods that are written outside the package, as the manual tells people to write them."""

import re
import sys
from pathlib import Path

import numpy as np
import pytest

import samekind
from samekind.methods.spaces import load_space, save_space

# Outside methods were copied from `baselines/untrained.py`, so its imports and calls must go on working. This
# one inherits nothing and declares no capabilities.
LIKE_UNTRAINED = """
from dataclasses import dataclass

import numpy as np

from samekind.arrays import Floats, blocks, normalised
from samekind.methods.method import Learned
from samekind.methods.samples import Samples
from samekind.methods.spaces import Centring, Ranking, Space
from samekind.progress import SILENT, Progress


@dataclass(frozen=True)
class Voting:
    centre: bool = False

    def fit(self, samples: Samples, seed: int = 0, progress: Progress = SILENT) -> Learned:
        centring = Centring.fit(samples)
        beliefs = samples.one_hot()
        if samples.class_count > 1:
            votes = _votes(centring.apply(samples.features, samples.domains), samples, progress)
            beliefs = samples.with_reviews(votes**3)
        beliefs = normalised(beliefs)
        ranking: Ranking = "centred" if self.centre else "encoder"
        return Learned(Space.fit(samples, beliefs, centring, None, ranking), beliefs)


def _votes(centred: Floats, samples: Samples, progress: Progress) -> Floats:
    votes, voters = samples.one_hot(), np.flatnonzero(samples.labelled)
    with progress.task("Comparing neighbours", len(samples)) as advance:
        for block in blocks(len(samples), len(voters)):
            similarities = centred[block] @ centred[voters].T
            similarities[samples.objects[block, None] == samples.objects[voters]] = -np.inf
            votes[block] += samples.one_hot()[voters[np.argsort(-similarities)[:, :10]]].sum(axis=1)
            advance(block.stop - block.start)
    return votes
"""


@pytest.fixture
def write_module(tmp_path, monkeypatch):
    """Write the module `outside` into the current folder."""
    monkeypatch.chdir(tmp_path)
    yield (tmp_path / "outside.py").write_text
    sys.modules.pop("outside", None)


def assert_repairs_labels_and_saves(world, folder, **options):
    features, truth, domains = world.draw(30)
    model = samekind.learn(features, world.spoil(truth, 0.2), domains, **options)
    assert np.mean(model.suggested_labels == truth) > 0.95
    save_space(model.space, folder / "space")
    loaded = load_space(folder / "space")
    np.testing.assert_allclose(loaded.embed(features, domains), model.embed(features, domains), atol=1e-5)
    assert np.mean(loaded.probabilities(features, domains).argmax(axis=1) == truth) > 0.9


@pytest.mark.parametrize("centre", ["false", "true"])
def test_a_method_without_a_network_fits(write_module, make_world, tmp_path, centre):
    write_module(LIKE_UNTRAINED)
    assert_repairs_labels_and_saves(
        make_world(), tmp_path, method="outside:Voting", settings={"centre": centre}
    )


def test_the_manual_s_neural_method_fits_and_inherits_the_checks(write_module, make_world, tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "extending.md").read_text(encoding="utf-8")
    write_module(re.search(r"```python\n(# gce\.py\n.*?)```", manual, re.DOTALL)[1], encoding="utf-8")
    assert_repairs_labels_and_saves(make_world(), tmp_path, method="outside:GCE", settings={"q": "0.5"})
    with pytest.raises(samekind.InputError, match="The setting epochs is 0"):
        samekind.learn(np.eye(2), [0, 1], method="outside:GCE", settings={"epochs": 0})


def test_a_dataclass_without_fit_is_no_method():
    with pytest.raises(samekind.InputError, match="is not a method"):
        samekind.learn(np.eye(2), [0, 1], method="samekind.methods.settings:Range")
