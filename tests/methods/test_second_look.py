import numpy as np
import pytest

import samekind
from samekind.methods.second_look import Sight


@pytest.fixture
def audits(make_world):
    """Fits on two shots of each object: by a weak encoder alone, and with a second look by a strong one."""
    weak, strong = make_world(spread=3.5), make_world(spread=0.7, width=30, seed=1)
    objects = np.arange(1200) // 2
    truth, domains = objects % 6, np.arange(1200) % 3
    labels, better = weak.spoil(truth[::2], 0.4)[objects], strong.features(truth, domains)
    arguments, asked = (weak.features(truth, domains), labels, domains), []

    def encode(rows, classes):
        asked.extend(rows.tolist())
        return Sight(rows[2:], better[rows[2:]], (30,), None)  # the first two cannot be read

    options = {"objects": objects, "reviewed": objects < 5}
    first = samekind.learn(*arguments, **options)
    return first, samekind.learn(*arguments, **options, second_look=encode), truth, np.array(asked)


def test_it_corrects_most_wrong_suggestions_by_encoding_whole_objects_and_under_half(audits):
    first, second, truth, asked = audits
    before, after = ((model.suggested_labels != truth)[10:].sum() for model in (first, second))
    assert after < before / 2
    assert 300 <= len(asked) < 600
    assert np.array_equal(asked[::2] + 1, asked[1::2])
    assert not second.p_wrong[:10].any()
    untouched = np.setdiff1d(np.arange(1200), asked[2:])
    assert np.array_equal(first.beliefs[untouched], second.beliefs[untouched])
