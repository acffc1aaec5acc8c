import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samekind.collection import find_name, loose_key, name_key

CODES = [
    ("A", "a"),
    ("Ж", "ж"),
    ("letters/A", "letters/a"),
    ("letter_A", "letter_a"),
    ("Letter A", "Letter a"),
    ("aB3x", "Ab3X"),
    ("AB3X", "ab3x"),
    ("xKq", "XkQ"),
    ("part aB3x", "part Ab3X"),
    ("10-12", "10_12"),
    ("10-12", "10 12"),
    ("age 10-12", "age 10_12"),
    ("M3-10", "m3_10"),
]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Chair", "chair "),
        ("Alarm_Clock", "alarm clock"),
        ("alarm-clock", "alarm  clock"),
        ("alarm - clock", "alarm\u00a0clock"),
        ("caf\u00e9", "CAFE\u0301"),
        ("MP3_Player", "mp3 player"),
        ("3D-Printer", "3d_printer"),
        ("T-Shirt", "t_shirt"),
        ("TV", "tv"),
        ("iPhone", "iphone"),
        ("AlarmClock", "alarmclock"),
        ("Vitamin_C", "vitamin c"),
        ("Women's", "women's"),
        ("Class1", "class1"),
        ("SKU-17", "sku_17"),
        ("Size_10-12", "size 10-12"),
        ("木_椅", "木 椅"),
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
        *CODES,
    ],
)
def test_names_that_mean_different_things_keep_different_keys(one, other):
    assert name_key(one) != name_key(other)


@settings(derandomize=True, max_examples=60)
@given(st.lists(st.text("abcéñüж7", min_size=1), min_size=1, max_size=4), st.sampled_from(["_", "-", "  "]))
def test_case_separators_and_normal_form_never_change_a_key(words, separator):
    respelled = unicodedata.normalize("NFD", separator.join(words).upper())
    assert loose_key(f" {respelled} ") == loose_key(" ".join(words))


@settings(derandomize=True, max_examples=60)
@given(
    st.lists(st.text("abcéñüж", min_size=2), min_size=1, max_size=4),
    st.sampled_from(["_", "-", "  ", " - "]),
    st.sampled_from([str.upper, str.title]),
)
def test_all_spellings_of_words_have_the_key_of_their_plain_form(words, separator, recase):
    respelled = unicodedata.normalize("NFD", recase(separator.join(words)))
    assert name_key(f" {respelled} ") == " ".join(words)


@pytest.mark.parametrize(("one", "other"), CODES)
def test_codes_that_are_two_classes_are_one_title_or_stem(one, other):
    assert loose_key(one) == loose_key(other)


def test_a_code_may_be_typed_in_another_case_unless_that_is_ambiguous():
    names = ["A", "a", "M3", "aB3x", "Ab3X"]
    assert [find_name(typed, names) for typed in ("A", "a", "m3", "ab3x", "b")] == [
        "A",
        "a",
        "M3",
        None,
        None,
    ]


def test_folders_and_labels_that_are_codes_stay_classes_of_their_own(read_tree):
    labels = ["A", "a", "aB3x", "Ab3X", "10-12", "10_12"]
    rows = "".join(f"{number}.jpg,{label}\n" for number, label in enumerate(labels))
    files = {f"{number}.jpg": None for number in range(len(labels))} | {"m.csv": "path,label\n" + rows}
    assert [item.label for item in read_tree(files, ["m.csv"]).items] == labels
    # In two domains, since some file systems cannot hold both in one folder.
    collection = read_tree(["t/x/A/1.jpg", "t/y/a/1.jpg", "t/x/Cat/1.jpg", "t/y/cat/1.jpg"], ["t"])
    assert [item.label for item in collection.items] == ["A", "Cat", "a", "Cat"]
    assert "3 classes" in collection.notes[0]


def test_full_width_letters_are_the_same_name():
    assert name_key("Ａ－１７") == name_key("A-17")
    assert loose_key("Ａ－１７") == loose_key("a-17")
