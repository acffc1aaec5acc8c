import numpy as np
import pytest
from PIL import Image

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
