"""Pages, groups, matches, and queries of several parts."""

import numpy as np
import pytest
from PIL import Image

import samekind
from samekind.demo import draw


def drawn(thing, seed, folder):
    draw(thing, "sketch", np.random.default_rng(seed)).save(path := folder / f"{thing}{seed}.png")
    return path


@pytest.mark.parametrize("options", [{"item": 1}, {"item": 1, "group": "object"}, {"text": "red"}])
@pytest.mark.parametrize("k", [1, 3, 5])
def test_pages_make_up_the_whole_ranking_and_the_last_says_so(stock, options, k):
    whole = stock.search(k=99, **options).hits
    pages = [stock.search(k=k, offset=offset, **options) for offset in range(0, len(whole), k)]
    assert [hit for page in pages for hit in page] == whole
    assert [page.more for page in pages] == [True] * (len(pages) - 1) + [False]
    assert stock.search(offset=99, **options).hits == []


def test_each_domain_is_paged_on_its_own(library):
    first = library.search(item=1, k=4, each_domain=True).hits
    second = library.search(item=1, k=2, offset=2, each_domain=True)
    assert (second.hits, second.more) == (first[2:4] + first[6:8] + first[10:12], True)


def test_a_group_of_labels_is_shown_by_its_best_item_that_is_not_misfiled(library, synthetic, tmp_path):
    fish = drawn("fish", 5, tmp_path)
    every = library.search(fish, k=200).hits
    assert any(hit.flagged for hit in every[:18])
    best = {}
    for hit in every:
        if not hit.flagged:
            best.setdefault(hit.label, hit)
    grouped = library.search(fish, k=200, group="label").hits
    assert grouped == list(best.values())
    assert [hit.label for hit in grouped if synthetic[1][hit.path] == "fish"] == ["fish"]


@pytest.mark.parametrize("by", ["class", "look"])
def test_the_matches_are_the_items_of_the_query_s_class_however_filed(library, synthetic, tmp_path, by):
    results = library.search(drawn("fish", 5, tmp_path), k=200, by=by)
    assert results.label == "fish"
    assert {hit.path for hit in results.matches} == {
        p for p, thing in synthetic[1].items() if thing == "fish"
    }
    assert {hit.matched_by for hit in results.matches} == {"class"}


def test_where_the_class_is_absent_there_are_hits_but_no_matches(stock):
    results = stock.search(item=stock.search(text="red")[0].id, label="blue")
    assert (results.confident, results.label, len(results), results.matches) == (True, "red", 5, [])


def test_a_query_like_no_class_is_taken_for_none(library):
    results = library.search(np.random.default_rng(0).integers(256, size=(224, 224, 3), dtype=np.uint8))
    assert (results.label, results.matches) == (None, [])


def test_a_resaved_picture_is_a_copy_of_its_original_alone(library, tmp_path):
    original = library.search(text="fish", in_domain="painting")[0]
    with Image.open(original.path) as image:
        image.convert("RGB").save(tmp_path / "resaved.jpg", quality=95)
    hits = library.search(tmp_path / "resaved.jpg", k=200)
    assert [hit.id for hit in hits if hit.matched_by == "copy"] == [original.id]


def test_the_label_is_the_class_s_present_name_and_matches_follow_reviews(painted, decide, paint, tmp_path):
    painted.rename("red", "crimson")
    decide(painted, {"red/0.png": "blue", "blue/0.png": "crimson"})
    results = painted.search(paint(tmp_path / "new.png", seed=9), k=20)
    assert results.label == "crimson"
    assert [hit.path.parent.name for hit in results.matches if hit.path.stem == "0"] == ["blue"]


def test_several_examples_rank_by_their_mean_vector(library, tmp_path):
    files = [drawn("fish", 5, tmp_path), drawn("fish", 6, tmp_path)]
    results = library.search([files[0], files[1].read_bytes()], item=3, k=20)
    vectors = library.embed([*files, library.item(3).path]).vectors
    mean = vectors.sum(axis=0) / np.linalg.norm(vectors.sum(axis=0))
    expected = library.embed([hit.path for hit in results]).vectors @ mean
    assert [hit.score for hit in results] == pytest.approx(expected, abs=1e-4)
    assert results.label == "fish"


def test_an_example_given_twice_ranks_by_look_as_it_does_once(library):
    once, twice = (library.search(item=ids, by="look") for ids in ([5], [5, 5]))
    assert [hit.score for hit in twice] == pytest.approx([hit.score for hit in once], abs=1e-5)


def test_words_reorder_the_hits_of_a_picture(library, synthetic, tmp_path):
    fish = drawn("fish", 5, tmp_path)
    alone = {hit.id: hit.score for hit in library.search(fish, k=200)}
    words = {hit.id: hit.score for hit in library.search(text="a yellow thing", k=200)}
    both = library.search(fish, text="a yellow thing")
    assert [hit.score for hit in both] == pytest.approx(
        [alone[h.id] + 4 * words[h.id] for h in both], abs=1e-4
    )
    assert {synthetic[1][hit.path] for hit in both} == {"fish"}
    named = library.search(fish, text="boat")
    assert (named.label, {synthetic[1][hit.path] for hit in named}) == ("boat", {"boat"})


def test_words_beside_a_picture_are_not_ignored_without_a_text_tower(stock):
    with pytest.raises(samekind.InputError, match="no text tower"):
        stock.search(item=1, text="striped")
