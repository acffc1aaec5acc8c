import numpy as np
import pytest
from PIL import Image

import samekind
from samekind.demo import draw


@pytest.fixture
def new_fish(tmp_path):
    draw("fish", "sketch", np.random.default_rng(5)).save(tmp_path / "fish.png")
    return tmp_path / "fish.png"


def test_a_new_sketch_finds_the_paintings_of_its_kind_however_they_were_filed(library, synthetic, new_fish):
    results = library.search(new_fish, in_domain="Painting", k=6)
    assert results.confident
    assert [(hit.domain, synthetic[1][hit.path]) for hit in results] == [("painting", "fish")] * 6


@pytest.mark.parametrize("by", ["class", "look"])
def test_every_file_finds_itself_first(library, synthetic, by):
    for path in synthetic[1]:
        (hit,) = library.search(path, k=1, by=by)
        assert (hit.path, hit.score) == (path, pytest.approx(1, abs=1e-4))


def test_a_file_comes_before_its_copies(colours, tmp_path, tiny_encoder):
    copy = colours / "red" / "copy.png"
    copy.write_bytes((colours / "red" / "0.png").read_bytes())
    library = samekind.fit(colours, tmp_path / "library", encoder=tiny_encoder)
    assert [hit.path.name for hit in library.search(copy, k=2)] == ["copy.png", "0.png"]


def test_scores_are_dot_products_of_the_vectors_that_embed_gives(library, new_fish):
    hits = library.search(new_fish, k=500).hits
    vectors = library.embed([new_fish, *(hit.path for hit in hits)]).vectors
    assert len(hits) == 108
    assert [hit.score for hit in hits] == pytest.approx(np.sort(vectors[1:] @ vectors[0])[::-1], abs=1e-5)


def test_a_picture_like_no_class_says_so_and_still_gets_hits(library, tmp_path):
    static = np.random.default_rng(0).integers(256, size=(224, 224, 3), dtype=np.uint8)
    Image.fromarray(static).save(tmp_path / "static.png")
    results = library.search(tmp_path / "static.png")
    assert (results.confident, len(results)) == (False, 10)


@pytest.mark.parametrize("text", ["Boat", "a sailing ship"])
def test_words_find_the_pictures(library, synthetic, text):
    results = library.search(text=text, k=10)
    assert results.confident
    assert {synthetic[1][hit.path] for hit in results} == {"boat"}


def test_words_about_no_class_say_so(library):
    assert not library.search(text="a bathtub").confident


def test_a_class_named_by_a_code_is_found_by_that_code(synthetic, tmp_path):
    truth = synthetic[1]
    codes = {thing: f"A-{number}" for number, thing in enumerate(sorted(set(truth.values())))}
    rows = [f"{path},{codes[thing]}" for path, thing in truth.items()]
    (tmp_path / "codes.csv").write_text("\n".join(["path,label", *rows]))
    library = samekind.fit(tmp_path / "codes.csv", tmp_path / "library")
    assert [truth[hit.path] for hit in library.search(text=codes["car"], k=18)] == ["car"] * 18


def test_hits_can_be_narrowed_to_a_label_and_to_one_per_object(colours, tmp_path, tiny_encoder):
    rows = [
        f"{c}/{n}.png,{c},{f'{c}{n // 2}' if n < 4 else ''},{n} EUR"
        for c in ("red", "blue")
        for n in range(6)
    ]
    (colours / "stock.csv").write_text("\n".join(["path,label,object,price", *rows]))
    library = samekind.fit(colours / "stock.csv", tmp_path / "library", encoder=tiny_encoder)
    hits = library.search(colours / "red" / "0.png", label="blue", group="object").hits
    assert sorted(hit.object or "" for hit in hits) == ["", "", "blue0", "blue1"]
    assert all(hit.columns == {"price": f"{hit.path.stem} EUR"} for hit in hits)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"text": "fish", "in_domain": "cad"}, "It has: icon, painting, sketch"),
        ({"text": "fish", "from_domain": "cad"}, 'no domain "cad"'),
        ({"text": "fish", "label": "cat"}, 'no class "cat"'),
        ({"text": " "}, "text is empty"),
        ({"text": "fish", "k": 0}, "at least 1"),
        ({"file": "gone.png"}, "gone.png cannot be read"),
        ({"file": __file__}, "not a picture"),
        ({}, "either a file or some text"),
    ],
)
def test_a_bad_query_is_named(library, options, message):
    with pytest.raises(samekind.InputError, match=message):
        library.search(**options)


def test_evaluate_scores_only_the_test_items_unless_told_otherwise(library, synthetic, tmp_path):
    rows = [
        f"{path},{thing},{path.parts[-3]},{'test' if number % 2 else 'train'}"
        for number, (path, thing) in enumerate(synthetic[1].items())
    ]
    (tmp_path / "truth.csv").write_text("\n".join(["path,label,domain,split", *rows]))
    evaluation = library.evaluate(tmp_path / "truth.csv")
    assert [pair.queries for pair in evaluation.pairs] == [18] * 9
    assert evaluation.map_cross > 0.95
    assert {pair.queries for pair in library.evaluate(tmp_path / "truth.csv", split="all").pairs} == {36}
