import pytest

import samekind


@pytest.mark.parametrize(
    ("text", "expected", "column", "value"),
    [
        ("AB-17", "r0 r1", "object", "AB-17"),
        (" ab17", "r0 r1", "object", "AB-17"),
        ("\uff21\uff22 170", "r2", "object", "AB-170"),
        ("007", "r0", "code", "007"),
        ("tall jug", "r3 r2", "title", "tall jug"),
        ("creme MUG", "r0 r1", "title", "Crème mug large"),
        ("bowl", "b0", "title", "Bowl"),
        ("4.50", "r0", "price", "4.50"),
        ("blue/3.png", "b3", "file name", "3.png"),
        ("red\\3.PNG", "r3", "file name", "3.png"),
    ],
)
def test_a_typed_name_finds_its_items_without_a_text_tower(stock, short, text, expected, column, value):
    results = stock.search(text=text)
    assert (results.confident, results.label, short(results.matches)) == (True, None, expected)
    first = results[0]
    assert (first.matched_by, first.matched_column, first.matched_value) == ("name", column, value)


@pytest.mark.parametrize("text", ["AB-18", "AB-1700", "450", "gone.png"])
def test_a_code_that_is_one_character_off_is_not_here(stock, text):
    results = stock.search(text=text)
    assert (results.confident, results.hits) == (False, [])


def test_without_a_text_tower_a_class_is_found_and_other_words_are_refused(stock, short):
    results = stock.search(text="Red")
    assert (results.label, short(results.matches)) == ("red", "r0 r1 r2 r3 r4 r5")
    with pytest.raises(samekind.InputError, match=r'matches "mug".*no text tower'):
        stock.search(text="mug")


def test_a_class_that_is_a_code_is_found_without_its_separator(painted, short):
    painted.rename("red", "AB-17")
    results = painted.search(text="ab17")
    assert (results.confident, results.label, short(results.matches)) == (True, "AB-17", "r0 r1 r2 r3 r4 r5")


def test_names_obey_filters_and_groups(stock, short):
    assert short(stock.search(text="AB-17", where="code=7")) == "r1"
    assert short(stock.search(text="AB-17", group="object")) == "r0"


def test_a_limited_search_tells_nothing_of_folders(stock):
    right, wrong = (stock.search(text=f"{folder}/3.png", only_columns=[]).hits for folder in ("red", "x"))
    assert right == wrong
    assert len(right) == 2


def test_a_named_item_comes_first_with_the_score_of_its_meaning(synthetic, tmp_path):
    truth = synthetic[1]
    odd = next(path for path, thing in truth.items() if thing == "fish")
    rows = [f"{path},{thing},{'Sailing-Ship' if path == odd else thing}" for path, thing in truth.items()]
    (tmp_path / "stock.csv").write_text("\n".join(["path,label,note", *rows]))
    with samekind.fit(tmp_path / "stock.csv", tmp_path / "library") as library:
        named = library.search(text="sailing ship", k=200)
        plain = library.search(text="sailing ship", k=200, only_columns=[])
        assert (named[0].path, named[0].matched_column, named.label) == (odd, "note", "boat")
        assert {truth[hit.path] for hit in [*named.hits[1:9], *plain.hits[:8]]} == {"boat"}
        assert {h.id: h.score for h in named} == pytest.approx({h.id: h.score for h in plain}, abs=1e-5)
        unknown = library.search(text="ZX-9041")
        assert (unknown.confident, unknown.matches, len(unknown)) == (False, [], 10)


def test_a_class_s_name_in_a_column_does_not_bring_up_a_misfiled_item(colours, paint, fit, tmp_path):
    paint(colours / "blue" / "6.png", (200, 30, 30), seed=6)
    rows = [f"{path},{path.parent.name},{path.parent.name}" for path in colours.glob("*/*.png")]
    (tmp_path / "stock.csv").write_text("\n".join(["path,label,shelf", *rows]))
    with fit(tmp_path / "stock.csv", tmp_path / "library") as library:
        assert sorted(hit.path.stem for hit in library.search(text="blue")) == list("012345")


def test_a_hidden_column_is_not_shown_in_place_of_the_file_s_name(colours, fit, tmp_path):
    rows = [f"{path},{path.parent.name},SECRET,4" for path in colours.glob("*/*.png")]
    (tmp_path / "stock.csv").write_text("\n".join(["photo,label,file name,price", *rows]))
    with fit(tmp_path / "stock.csv", tmp_path / "library", columns={"path": "photo"}) as library:
        hit = library.search(text="3.png", only_columns={"price"})[0]
    assert (hit.matched_column, hit.matched_value, hit.columns) == ("file name", "3.png", {"price": "4"})
