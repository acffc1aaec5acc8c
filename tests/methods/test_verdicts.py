import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from samekind.methods.verdicts import flag_threshold


@given(st.lists(st.floats(0, 1), min_size=1, max_size=30))
def test_no_threshold_from_a_third_up_flags_with_a_higher_expected_f1(doubts):
    p_wrong = np.array(doubts)

    def expected_f1(threshold):
        flagged = p_wrong > threshold
        return 2 * p_wrong[flagged].sum() / (flagged.sum() + p_wrong.sum() + 1e-12)

    best = max(expected_f1(threshold) for threshold in [1 / 3, *p_wrong[p_wrong > 1 / 3]])
    assert 1 / 3 <= flag_threshold(p_wrong) <= 1 / 2
    assert expected_f1(flag_threshold(p_wrong)) == pytest.approx(best)
