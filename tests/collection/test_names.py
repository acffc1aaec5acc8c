import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samekind.collection import name_key


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Chair", "chair "),
        ("Alarm_Clock", "alarm clock"),
        ("alarm-clock", "alarm  clock"),
        ("alarm - clock", "alarm\u00a0clock"),
        ("caf\u00e9", "CAFE\u0301"),
        ("M3-10", "m3_10"),
        ("Fasteners / Bolts", "fasteners/bolts"),
    ],
)
def test_spellings_of_one_name_share_a_key(one, other):
    assert name_key(one) == name_key(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("007", "7"),
        ("C++", "C"),
        ("C--", "C"),
        ("1.0", "1"),
        ("-5", "5"),
        ("offset_-5", "offset_5"),
        ("A+", "A-"),
        ("A-", "A"),
        ("A- grade", "A grade"),
        ("1-2", "12"),
        ("pâte", "pâté"),
        ("Maße", "Masse"),
        ("_", "-"),
    ],
)
def test_names_that_mean_different_things_keep_different_keys(one, other):
    assert name_key(one) != name_key(other)


@settings(derandomize=True, max_examples=60)
@given(st.lists(st.text("abcéñüж7", min_size=1), min_size=1, max_size=4), st.sampled_from(["_", "-", "  "]))
def test_case_separators_and_normal_form_never_change_a_key(words, separator):
    respelled = unicodedata.normalize("NFD", separator.join(words).upper())
    assert name_key(f" {respelled} ") == name_key(" ".join(words))


def test_full_width_letters_are_the_same_name():
    assert name_key("Ａ－１７") == name_key("a-17")
