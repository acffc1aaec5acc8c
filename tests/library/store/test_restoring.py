"""A review belongs to its file's content and path, in whichever library its store lies."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
import trimesh
from PIL import Image

import samekind
from samekind.demo import build, write_mesh
from samekind.library.store.reviews import item_lookup
from samekind.library.store.reviews.signatures import pixel_signature

DECIDED = {"blue/3.png": "red", "red/1.png": "red", "red/4.png": None}


@pytest.fixture
def backup(painted, decide, tmp_path):
    decide(painted, DECIDED)
    return shutil.copy(painted.path / "reviews.sqlite", tmp_path / "backup.sqlite")


@pytest.fixture(params=["before the fit", "after the fit"])
def restored(request, fit, backup, tmp_path):
    """Make a new library of a folder, with the backup in it."""

    def restored(folder):
        (place := tmp_path / "new").mkdir()
        if request.param == "before the fit":
            shutil.copy(backup, place / "reviews.sqlite")
        library = fit(folder, place)
        if request.param == "after the fit":
            shutil.copy(backup, place / "reviews.sqlite")
            library.refresh()
        return library

    return restored


def test_a_backup_finds_its_files_among_other_ids_in_another_place(restored, colours, tmp_path, reviews_in):
    theirs = shutil.copytree(colours, tmp_path / "colleague" / "pictures")
    (theirs / "blue" / "0.png").unlink()
    shutil.copy(theirs / "red" / "4.png", theirs / "blue" / "00.png")
    library = restored(theirs)
    assert reviews_in(library) == DECIDED
    library.update(refit=True)
    assert reviews_in(library) == DECIDED


def test_a_backup_follows_what_has_happened_since(restored, colours, paint, reviews_in):
    Image.open(colours / "red" / "1.png").save(colours / "red" / "1.png", compress_level=1)
    paint(colours / "red" / "4.png", seed=99)
    (colours / "blue" / "3.png").rename(colours / "blue" / "renamed.png")
    library = restored(colours)
    assert reviews_in(library) == {"blue/renamed.png": "red", "red/1.png": "red"}
    assert library.info().reviews_without_file == 1


def test_a_backup_learns_a_class_s_new_name(restored, colours, reviews_in):
    (colours / "red").rename(colours / "crimson")
    library = restored(colours)
    assert reviews_in(library) == {"blue/3.png": "crimson", "crimson/1.png": "crimson", "crimson/4.png": None}
    assert list(library.info().classes) == ["blue", "crimson"]


def test_new_decisions_after_a_restore_leave_the_restored_ones_alone(restored, colours, decide, reviews_in):
    (colours / "blue" / "0.png").unlink()
    library = restored(colours)
    decide(library, more := {"blue/4.png": "blue", "red/2.png": "blue", "red/5.png": "red"})
    library.update()
    assert reviews_in(library) == DECIDED | more


def test_a_copy_that_was_set_aside_and_deleted_does_not_take_the_original_along(
    painted, colours, decide, reviews_in, fit, tmp_path
):
    shutil.copy(colours / "red" / "0.png", copy := colours / "red" / "copy.png")
    painted.update()
    decide(painted, {"red/copy.png": None})
    backup = shutil.copy(painted.path / "reviews.sqlite", tmp_path / "backup.sqlite")
    copy.unlink()
    painted.update()
    (colours / "red" / "0.png").rename(colours / "red" / "renamed.png")
    painted.update()
    again = fit(colours, tmp_path / "again")
    shutil.copy(backup, again.path / "reviews.sqlite")
    assert reviews_in(painted) == reviews_in(again) == {}


def test_a_batch_from_before_a_restore_undoes_no_other(painted, backup, decide, reviews_in):
    lost = decide(painted, {"red/0.png": None}).batch
    shutil.copy(backup, painted.path / "reviews.sqlite")
    decide(painted, {"red/2.png": None})
    assert painted.undo_review(lost) == 0
    assert reviews_in(painted) == DECIDED | {"red/2.png": None}


def without_rows(file):
    with closing(sqlite3.connect(file)) as database, database:
        database.execute("DELETE FROM decisions")


@pytest.mark.parametrize(
    "damage", [lambda file: file.write_bytes(b""), lambda file: file.unlink(), without_rows]
)
def test_a_lost_store_stops_every_command_until_it_is_restored_or_given_up(
    painted, backup, colours, fit, run, reviews_in, tmp_path, damage
):
    damage(store := painted.path / "reviews.sqlite")
    for command in (["info"], ["update"], ["review", "--undo"], ["export", "-o", tmp_path / "out.csv"]):
        told = run(command[0], painted.path, *command[1:], status=2).stderr
        assert ("Restore that file" in told, "samekind fit" in told) == (True, False)
    for call in (painted.refresh, lambda: painted.decide({1: None}), lambda: fit(colours, painted.path)):
        with pytest.raises(samekind.InputError, match=r"reviews\.sqlite cannot be read.*reviews\.expected"):
            call()
    shutil.copy(backup, store)
    assert reviews_in(painted) == DECIDED
    store.unlink()
    store.with_suffix(".expected").unlink()
    assert reviews_in(painted) == {}


@pytest.mark.parametrize("command", ["update", "fit"])
def test_another_picture_under_a_reviewed_name_is_undecided_until_the_first_is_back(
    painted, backup, colours, paint, fit, notes, reviews_in, command
):
    first = (path := colours / "red" / "1.png").read_bytes()
    paint(path, seed=99)  # of the same colour
    if command == "update":
        assert [entry.path for entry in painted.update().reopened] == [path]
    else:
        fit(colours, painted.path, progress=notes)
    assert f"Undecided again, since the content has changed: 1 reviewed file ({path})" in notes.text
    assert reviews_in(painted) == {"blue/3.png": "red", "red/4.png": None}
    path.write_bytes(first)
    painted.update()
    assert reviews_in(painted) == DECIDED


@pytest.mark.parametrize(("name", "side"), [("1.png", 64), ("1.png", 40), ("1.jpg", 64), ("1.webp", 128)])
def test_a_picture_that_is_saved_again_keeps_its_review(painted, backup, colours, reviews_in, name, side):
    picture = Image.open(path := colours / "red" / "1.png").resize((side, side))
    path.unlink()
    picture.save(path.with_name(name), quality=95, subsampling=0, compress_level=1)
    assert painted.update().reopened == []
    path.with_name(name).rename(path.with_name(f"moved-{name}"))
    painted.update()
    assert reviews_in(painted) == {"blue/3.png": "red", f"red/moved-{name}": "red", "red/4.png": None}


def test_a_review_stays_with_a_picture_that_is_copied_and_then_saved_again(
    painted, backup, colours, reviews_in
):
    shutil.copy(path := colours / "red" / "4.png", path.with_name("kept.png"))
    Image.open(path).save(path, compress_level=1)
    painted.update()
    assert reviews_in(painted) == DECIDED


def test_a_picture_that_was_replaced_before_its_review_does_not_gain_it(
    painted, colours, paint, decide, reviews_in
):
    paint(colours / "red" / "1.png", (30, 200, 30))
    decide(painted, {"red/1.png": "red"})
    painted.update()
    assert reviews_in(painted) == {}


def test_a_test_item_that_replaced_a_reviewed_file_is_exported_with_its_own_label(
    fit, colours, paint, decide, tmp_path, rows_of, write_rows
):
    rows = [
        {"path": path, "label": path.parent.name, "split": "train"} for path in sorted(colours.rglob("*.png"))
    ]
    library = fit(write_rows(tmp_path / "list.csv", rows), tmp_path / "library")
    decide(library, {"blue/0.png": "red"})
    paint(rows[0]["path"], seed=99)
    write_rows(tmp_path / "list.csv", [rows[0] | {"split": "test"}, *rows[1:]])
    library.update()
    library.export(tmp_path / "out.csv")
    assert rows_of(tmp_path / "out.csv")[0]["label"] == "blue"


def test_a_mesh_keeps_its_review_in_another_format_and_loses_it_to_another_shape(
    fit, tmp_path, decide, reviews_in
):
    folder, random = tmp_path.resolve() / "models", np.random.default_rng(0)
    for thing in ("car", "boat"):
        (folder / thing).mkdir(parents=True)
        for number in range(2):
            write_mesh(folder / thing / f"{number}.obj", build(thing, random))
    library = fit(folder, tmp_path / "library", method="none")
    decide(library, {"car/0.obj": "car", "car/1.obj": "car"})
    trimesh.load(folder / "car" / "0.obj").export(folder / "car" / "0.stl")
    (folder / "car" / "0.obj").unlink()
    write_mesh(folder / "car" / "1.obj", build("car", random))
    library.update()
    assert reviews_in(library) == {"car/0.stl": "car"}


@pytest.mark.parametrize("table", ["export", "audit"])
def test_what_was_set_aside_stays_aside_when_a_table_of_it_is_fitted(
    painted, backup, fit, colours, tmp_path, entry_of, table
):
    if table == "export":
        painted.export(tmp_path / "list.csv")
    else:
        painted.audit().to_csv(tmp_path / "list.csv")
    columns = {"label": "suggested_label"} if table == "audit" else None
    again = fit(tmp_path / "list.csv", tmp_path / "again", columns=columns)
    entry = entry_of(again, "red/4.png")
    assert (entry.set_aside, entry.suggested_label, again.audit().unlabelled) == (True, None, [])
    assert entry.id not in [hit.id for hit in again.search(colours / "red" / "0.png", k=99)]
    again.withdraw([entry.id])
    again.update(refit=True)
    assert [one.id for one in again.audit().unlabelled] == [entry.id]


def test_a_colleague_s_table_tells_copies_apart_by_their_paths(
    fit, colours, tmp_path, paint, rows_of, write_rows
):
    for split in ("train", "test"):
        shutil.copytree(colours, tmp_path / "mine" / split)
    shutil.copytree(tmp_path / "mine", tmp_path / "theirs")
    paint(tmp_path / "theirs" / "train" / "blue" / "0-first.png", seed=9)  # so that their ids are others
    fit(tmp_path / "theirs", tmp_path / "their.library").audit().to_csv(sheet := tmp_path / "audit.csv")
    (row,) = (row for row in rows_of(sheet) if Path(row["path"]).match("train/red/1.png"))
    library = fit(tmp_path / "mine", tmp_path / "my.library")
    library.review(write_rows(sheet, [row | {"decision": "aside"}]))
    assert [entry.path.parts[-3:] for entry in library.audit().reviewed] == [("train", "red", "1.png")]


def test_a_file_that_has_gone_is_not_compared_with_every_product_s_namesake(
    fit, tmp_path, paint, write_rows, monkeypatch
):
    paths = [paint(tmp_path.resolve() / f"sku{n}" / "images" / "front.png", seed=n) for n in range(30)]
    rows = [{"path": path, "label": f"class{n % 2}"} for n, path in enumerate(paths)]
    library = fit(write_rows(tmp_path / "list.csv", rows), tmp_path / "library")
    library.decide({entry.id: "class0" for entry in library.audit().entries if entry.path in paths[:6]})
    with Image.open(paths[5]) as picture:
        picture.copy().save(paths[5], compress_level=0)
    write_rows(tmp_path / "list.csv", rows[5:])
    decoded = []
    monkeypatch.setattr(
        item_lookup,
        "pixel_signature",
        lambda path, digest: decoded.append(path) or pixel_signature(path, digest),
    )
    library.update()
    assert set(decoded) == {paths[5]}
    assert [entry.path for entry in library.audit().reviewed] == [paths[5]]


def test_an_item_stays_aside_through_a_library_that_never_saw_its_file(
    fit, painted, decide, colours, tmp_path, reviews_in
):
    decide(painted, {"red/4.png": None})
    painted.export(tmp_path / "first.csv")
    (colours / "red" / "4.png").rename(tmp_path / "away.png")
    fit(tmp_path / "first.csv", tmp_path / "second").export(tmp_path / "second.csv")
    (tmp_path / "away.png").rename(colours / "red" / "4.png")
    assert reviews_in(fit(tmp_path / "second.csv", tmp_path / "third")) == {"red/4.png": None}
