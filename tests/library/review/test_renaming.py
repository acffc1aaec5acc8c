"""Classes that are renamed or merged, in the sources or by `samekind rename`."""

import shutil
from pathlib import Path

import pytest

import samekind
from samekind.library.store.class_renames import infer_renames


def names_in(library):
    """Every class that the library would show or accept."""
    entries = library.audit().entries
    labels = {label for e in entries for label in (e.label, e.source_label, e.suggested_label)}
    return (labels | set(library.browse().classes)) - {None}


@pytest.mark.parametrize("refit", [False, True])
def test_a_folder_is_renamed_while_one_of_its_files_moves_elsewhere(
    painted, colours, decide, reviews_in, refit
):
    decide(painted, {"red/0.png": "red", "blue/0.png": "red"})
    (colours / "red").rename(colours / "crimson")
    (colours / "crimson" / "5.png").rename(colours / "blue" / "moved.png")
    assert painted.update(refit=refit).unfitted_classes == []
    assert reviews_in(painted) == {"crimson/0.png": "crimson", "blue/0.png": "crimson"}
    assert (names_in(painted), painted.audit().clashes) == ({"blue", "crimson"}, [])


@pytest.mark.parametrize(
    ("now", "name"),
    [
        ("nnnnnb", "n"),
        ("nb", "n"),
        ("nnnnnm", "n"),
        ("bbbbbn", "b"),
        ("nnnmmm", None),
        ("bbbb", None),
        ("nbbccc", None),
        ("nnnnna", None),
    ],
)
def test_a_class_is_renamed_by_where_most_of_its_items_went(now, name):
    """The class a's items now bear these labels, of which b and c were classes before."""
    renamed = infer_renames([("a", label) for label in now], "abc", {*now, "b", "c"})
    assert renamed == ({"a": name} if name else {})


def test_a_rename_shows_at_once_and_outlives_updates_and_fits(
    painted, colours, decide, reviews_in, run, fit, paint, tmp_path, rows_of
):
    decide(painted, {"red/0.png": "red", "blue/0.png": "red"})
    before = {entry.id: entry.p_wrong for entry in painted.audit().entries}
    assert "Renamed red to crimson: 7 items" in run("rename", painted.path, "RED", "crimson").stdout
    painted.refresh()
    assert {entry.id: entry.p_wrong for entry in painted.audit().entries} == before
    assert len(painted.search(colours / "red" / "0.png", label="crimson")) == 7
    paint(colours / "red" / "new.png", seed=99)
    for step in (painted.refresh, painted.update, lambda: fit(colours, painted.path), painted.update):
        step()
        painted.refresh()
        assert reviews_in(painted) == {"red/0.png": "crimson", "blue/0.png": "crimson"}
        assert (names_in(painted), painted.audit().clashes) == ({"blue", "crimson"}, [])
        painted.export(tmp_path / "out.csv", overwrite=True)
        rows = rows_of(tmp_path / "out.csv")
        assert {row["label"] for row in rows} == {"blue", "crimson"}
        assert sorted(row["samekind_review"] for row in rows)[-2:] == ["confirmed", "corrected"]


def test_a_merge_ends_the_doubts_between_the_two_classes(shop, decide):
    library, before = shop.library, shop.library.info().classes
    wrong = library.audit().flagged[0]
    old, new = wrong.label, wrong.suggested_label
    moved = next(e for e in library.audit().entries if e.label == old and not e.flagged)
    renamed = library.rename(old, new.upper())
    assert (renamed.new, renamed.items, renamed.merged) == (new, before[old], True)
    assert (library.item(wrong.id).flagged, library.item(wrong.id).p_wrong) == (False, 0)
    shutil.copy(moved.path, moved.path.with_name("added.png"))
    assert [(entry.label, entry.flagged) for entry in library.update().added] == [(new, False)]
    for _ in range(2):
        assert library.info().classes[new] == before[old] + before[new] + 1
        assert old not in names_in(library)
        assert all(entry.suggested_label != entry.label for entry in library.audit().flagged)
        library.update(refit=True)


@pytest.mark.parametrize("is_stored", [False, True])
def test_a_merge_is_undone_with_its_reviews(painted, decide, reviews_in, notes, is_stored):
    decide(painted, decided := {"red/0.png": "red", "blue/0.png": "red", "blue/1.png": "blue"})
    painted.rename("red", "blue")
    assert painted.info().classes == {"blue": 12}
    if is_stored:
        painted.update(refit=True)
    assert painted.undo_review() == 1
    assert ("`samekind update` restores" in notes.text) == is_stored
    if is_stored:
        painted.update()
    assert (reviews_in(painted), painted.info().classes) == (decided, {"blue": 5, "red": 7})


def test_two_classes_swap_names_and_the_sources_may_follow(painted, colours, decide, entry_of):
    decide(painted, {"red/0.png": "red"})
    id_ = entry_of(painted, "red/0.png").id
    for old, new in (("red", "spare"), ("blue", "red"), ("spare", "blue")):
        painted.rename(old, new)
    painted.update()
    labels = {entry.id: entry.label for entry in painted.audit().entries}
    assert (labels[id_], entry_of(painted, "blue/1.png").label) == ("blue", "red")
    for old, new in (("red", "spare"), ("blue", "red"), ("spare", "blue")):
        (colours / old).rename(colours / new)
    for _ in range(2):
        painted.update()
        assert {entry.id: entry.label for entry in painted.audit().entries} == labels


def test_the_old_name_is_free_once_the_sources_have_the_new(painted, colours, paint):
    painted.rename("red", "crimson")
    (colours / "red").rename(colours / "crimson")
    painted.update()
    paint(colours / "red" / "0.png", (255, 0, 0), 99)
    painted.update()
    assert painted.info().classes == {"blue": 6, "crimson": 6, "red": 1}


def test_a_rename_that_the_sources_have_taken_over_is_not_undone(painted, colours, decide):
    decide(painted, {"red/0.png": "red"})
    painted.rename("red", "crimson")
    (colours / "red").rename(colours / "crimson")
    painted.update()
    assert (painted.undo_review(), names_in(painted)) == (0, {"blue", "crimson"})


def test_a_rename_is_restored_with_the_reviews(painted, colours, fit, tmp_path):
    painted.rename("red", "crimson")
    again = fit(colours, tmp_path / "again")
    shutil.copy(painted.path / "reviews.sqlite", again.path)
    again.refresh()
    assert names_in(again) == {"blue", "crimson"}


def test_a_table_from_before_a_rename_brings_no_old_name_back(
    painted, tmp_path, rows_of, write_rows, reviews_in
):
    painted.audit().to_csv(sheet := tmp_path / "audit.csv")
    painted.rename("red", "crimson")
    typed = {"red/0.png": "keep", "lue/0.png": "red"}
    painted.review(
        write_rows(sheet, [row | {"decision": typed.get(row["path"][-9:])} for row in rows_of(sheet)])
    )
    assert reviews_in(painted) == {"red/0.png": "crimson", "blue/0.png": "crimson"}


def test_a_class_is_respelt_and_a_class_of_reviews_alone_is_renamed(painted, decide):
    decide(painted, {"red/0.png": "pink"}, new_classes=True)
    assert not painted.rename("red", "Red").merged
    painted.rename("pink", "rose")
    for _ in range(2):
        assert painted.info().classes == {"Red": 5, "blue": 6, "rose": 1}
        painted.update(refit=True)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [("rde", "pink", 'Did you mean "red"'), ("red", " ", "is empty"), ("red", "red", "already")],
)
def test_a_rename_that_makes_no_sense_is_refused(painted, old, new, message):
    with pytest.raises(samekind.InputError, match=message):
        painted.rename(old, new)
    assert painted.undo_review() == 0


@pytest.mark.parametrize("decides_meanwhile", [False, True])
def test_a_backup_from_before_a_merge_keeps_its_classes_apart(painted, decide, reviews_in, decides_meanwhile):
    decide(painted, {"red/0.png": "blue", "blue/0.png": "red"})
    backup = (painted.path / "reviews.sqlite").read_bytes()
    painted.rename("red", "blue")
    painted.update()
    (painted.path / "reviews.sqlite").write_bytes(backup)
    if decides_meanwhile:
        decide(painted, {"blue/1.png": None})
    painted.update()
    later = {"blue/1.png": None} if decides_meanwhile else {}
    assert reviews_in(painted) == {"red/0.png": "blue", "blue/0.png": "red"} | later


@pytest.mark.parametrize("is_older", [True, False])
def test_a_table_means_the_classes_that_had_its_names_when_it_was_written(
    painted, tmp_path, rows_of, write_rows, reviews_in, is_older
):
    painted.audit().to_csv(sheet := tmp_path / "audit.csv")
    painted.rename("red", "crimson")
    painted.rename("blue", "red")
    if not is_older:
        painted.audit().to_csv(sheet)
    first, second = ("red", "blue") if is_older else ("crimson", "red")
    typed = {("red", "0.png"): "keep", ("blue", "0.png"): "keep"}
    typed |= {("red", "1.png"): second, ("blue", "1.png"): first}
    rows = [row | {"decision": typed.get(Path(row["path"]).parts[-2:], "")} for row in rows_of(sheet)]
    painted.review(write_rows(sheet, rows))
    assert reviews_in(painted) == {
        "red/0.png": "crimson",
        "blue/0.png": "red",
        "red/1.png": "red",
        "blue/1.png": "crimson",
    }
