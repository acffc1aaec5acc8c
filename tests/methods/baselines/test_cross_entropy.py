from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import pytest

from samekind.errors import InputError
from samekind.methods.baselines.cross_entropy import CrossEntropy
from samekind.methods.samples import ABSENT, Samples
from samekind.progress import Progress

TRUTH = np.arange(150) % 3


def samples_with(labels):
    rng = np.random.default_rng(0)
    features = (rng.normal(size=(3, 32))[TRUTH] + 0.7 * rng.normal(size=(150, 32))).astype(np.float32)
    return Samples(features, labels, np.arange(150) % 2, np.arange(150), np.zeros(150, bool), 3, 2)


def test_it_learns_the_classes_and_suggests_them_for_unlabelled_items():
    learned = CrossEntropy().fit(samples_with(np.where(np.arange(150) < 60, ABSENT, TRUTH)))
    assert learned.beliefs.argmax(axis=1).tolist() == TRUTH.tolist()
    np.testing.assert_allclose(learned.beliefs.sum(axis=1), 1, atol=1e-5)


def test_it_doubts_the_wrong_labels_most_but_never_a_reviewed_one():
    labels = (TRUTH + (np.arange(150) < 10)) % 3
    learned = CrossEntropy().fit(replace(samples_with(labels), reviewed=np.arange(150) == 0))
    in_given = learned.beliefs[np.arange(150), labels]
    assert in_given[0] == 1
    assert sorted(np.argsort(in_given)[:9]) == list(range(1, 10))


def test_progress_advances_once_per_epoch_to_its_total():
    class Recorder(Progress):
        @contextmanager
        def task(self, name, steps):
            self.steps, self.finished = steps, []
            yield self.finished.append

    progress = Recorder()
    CrossEntropy(epochs=3).fit(samples_with(TRUTH), progress=progress)
    assert (progress.steps, progress.finished) == (3, [1, 1, 1])


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("epochs", 0),
        ("batch_size", 1),
        ("learning_rate", 0),
        ("weight_decay", -1),
        ("feature_dropout", 1),
        ("ranking", "best"),
    ],
)
def test_a_setting_out_of_range_is_refused_by_name(name, value):
    with pytest.raises(InputError, match=f"setting {name} is {value!r}. It must be"):
        CrossEntropy(**{name: value})
