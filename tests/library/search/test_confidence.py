import numpy as np
import pytest
from PIL import Image

from samekind.encoders import Encoder

PHRASES = {"a small red automobile": "car", "a sailing ship": "boat", "a goldfish": "fish", "a bathtub": None}


@pytest.mark.parametrize(("text", "label"), [*PHRASES.items(), ("a photo", None), ("a violin", None)])
def test_words_are_taken_for_the_class_that_they_describe(library, text, label):
    results = library.search(text=text)
    assert (results.confident, results.label) == (label is not None, label)


def test_setting_items_aside_changes_no_answer(shop):
    static = shop.folder / "painting" / "car" / "static.png"
    Image.fromarray(np.random.default_rng(0).integers(256, size=(224, 224, 3), dtype=np.uint8)).save(static)
    (stray,) = shop.library.update().added
    boats = [entry.id for entry in shop.library.audit().entries if entry.suggested_label == "boat"][:5]

    def answers():
        by_item = [shop.library.search(item=id_).confident for id_ in (stray.id, *boats)]
        return by_item + [shop.library.search(text=text).confident for text in PHRASES]

    expected = [False] + [True] * 8 + [False]
    assert answers() == expected
    shop.library.decide(dict.fromkeys([stray.id, *boats]))
    assert answers() == expected


def test_the_unrelated_words_are_read_once_for_any_number_of_queries(shop, monkeypatch):
    counts, encode = [], Encoder.encode_text
    monkeypatch.setattr(Encoder, "encode_text", lambda *given: counts.append(len(given[1])) or encode(*given))
    for text in PHRASES:
        shop.library.search(text=text)
    assert sorted(counts) == [1] * len(PHRASES) + [64]
