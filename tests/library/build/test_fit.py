import json
import os
import shutil
import sys
from functools import partial

import pytest

import samekind
from samekind.encoders import PRESETS, survey
from samekind.library.store import folder as library_folder


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_second_fit_with_other_labels_and_another_method_encodes_nothing(
    fit, colours, tmp_path, tiny_encoder
):
    fit(colours, tmp_path / "library")
    (colours / "red").rename(colours / "crimson")
    assert (
        samekind.plan(colours, tmp_path / "other", encoder=tiny_encoder, method="none").files_to_encode == 0
    )


def test_the_user_s_files_are_unchanged_and_a_library_among_them_is_not_scanned(fit, colours):
    before = contents(colours)
    fit(colours, colours / "library")
    assert fit(colours, colours / "library").info().classes == {"blue": 6, "red": 6}
    assert contents(colours).items() >= before.items()


def test_test_items_are_held_out_unless_all_are_asked_for(fit, colours, tmp_path, paint):
    split = tmp_path / "split"
    shutil.move(colours, split / "train")
    paint(split / "test" / "red" / "new.png", seed=7)
    assert fit(split, tmp_path / "library").info().items == 12
    assert fit(split, tmp_path / "library", split="all").info().items == 13


def test_unreadable_files_are_listed_and_the_rest_are_fitted(fit, colours, tmp_path):
    (colours / "blue" / "0.png").write_bytes(b"")
    info = fit(colours, tmp_path / "library").info()
    assert info.items == 11
    assert [(one.path, one.reason) for one in info.skipped] == [
        (colours / "blue" / "0.png", "the file is empty")
    ]


@pytest.mark.parametrize("count", [1, 2, 5])
def test_a_few_unlabelled_files_can_be_searched(fit, tmp_path, paint, count):
    paths = [paint(tmp_path.resolve() / "loose" / f"{seed}.png", seed=seed) for seed in range(count)]
    library = fit(tmp_path / "loose", tmp_path / "library")
    assert (library.search(paths[0])[0].path, library.audit().flagged) == (paths[0], [])


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_name_that_is_not_unicode_is_listed_as_skipped(fit, colours, tmp_path):
    (colours / "red" / "0.png").rename(colours / "red" / os.fsdecode(b"caf\xe9.png"))
    info = fit(colours, tmp_path / "library").info()
    assert (info.items, [one.reason for one in info.skipped]) == (
        11,
        ["the name is not valid Unicode; rename it"],
    )


def test_an_id_follows_its_file_and_is_never_given_to_another(fit, colours, tmp_path, paint):
    def ids():
        entries = fit(colours, tmp_path / "library").audit().entries
        return {entry.path.relative_to(colours).as_posix(): entry.id for entry in entries}

    first = ids()
    (colours / "red" / "0.png").rename(colours / "blue" / "moved.png")
    paint(colours / "red" / "1.png", seed=50)
    (colours / "red" / "5.png").unlink()
    ids()
    paint(colours / "blue" / "new.png", seed=51)
    last = ids()
    assert (last["blue/moved.png"], last["red/1.png"]) == (first["red/0.png"], first["red/1.png"])
    assert last["blue/new.png"] not in first.values()


def test_a_library_moves_with_its_pictures_or_without_them(fit, colours, tmp_path):
    home = tmp_path.resolve()
    shutil.move(colours, home / "project" / "colours")
    fit(home / "project" / "colours", home / "project" / "library").close()
    shutil.copytree(home / "project" / "library", home / "alone?#" / "library")
    query = home / "project" / "colours" / "red" / "0.png"
    with samekind.Library(home / "alone?#" / "library") as library:
        assert library.search(query)[0].path == query
    (home / "project").rename(home / "moved")
    query = home / "moved" / "colours" / "red" / "0.png"
    assert samekind.Library(home / "moved" / "library").search(query)[0].path == query


def test_an_open_library_goes_on_working_through_a_refit(fit, colours, tmp_path):
    old = fit(colours, tmp_path / "library")
    (colours / "red" / "5.png").unlink()
    new = fit(colours, tmp_path / "library")
    assert [len(library.search(colours / "red" / "0.png", k=99)) for library in (old, new)] == [12, 11]


def test_a_folder_that_is_not_a_library_is_neither_written_nor_opened(fit, colours):
    before = contents(colours)
    with pytest.raises(samekind.InputError, match="holds other files"):
        fit(colours, colours)
    with pytest.raises(samekind.InputError, match="is a file"):
        fit(colours, colours / "red" / "0.png")
    with pytest.raises(samekind.InputError, match="is not a library"):
        samekind.Library(colours)
    assert contents(colours) == before


def test_a_newer_format_is_neither_opened_nor_replaced(fit, colours, tmp_path):
    opened = fit(colours, tmp_path / "library")
    marker = opened.path / "samekind.json"
    marker.write_text(json.dumps({"format_version": 3}))
    for attempt in (
        samekind.Library,
        partial(fit, colours),
        lambda _: opened.update(),
        lambda _: opened.decide({1: None}),
        lambda _: opened.undo_review(),
    ):
        with pytest.raises(samekind.InputError, match="format version 3"):
            attempt(tmp_path / "library")


@pytest.mark.parametrize("name", ["record.json", "items.sqlite", "space.safetensors", "vectors.npy"])
def test_a_damaged_library_is_named_and_a_fit_mends_it(fit, colours, tmp_path, name):
    fit(colours, tmp_path / "library").close()
    (path,) = (tmp_path / "library").rglob(name)
    path.write_bytes(path.read_bytes()[:150])
    with pytest.raises(samekind.InputError, match="is damaged"):
        samekind.Library(tmp_path / "library")
    assert fit(colours, tmp_path / "library").info().items == 12


def test_a_second_look_has_a_say_in_the_audit_and_is_taken_again_by_a_refit(fit, synthetic, tmp_path, notes):
    alone = fit(synthetic[0], tmp_path / "alone")
    helped = fit(synthetic[0], tmp_path / "helped", second_look="fast", progress=notes)
    assert helped.info().estimated_noise != alone.info().estimated_noise
    assert all(entry.suggested_label == synthetic[1][entry.path] for entry in helped.audit().entries)
    assert "second look at" in notes.text
    before = helped.audit().entries
    helped.update(refit=True)
    assert (helped.info().second_look, helped.audit().entries) == (PRESETS["fast"].name, before)


def test_a_refit_reads_no_unchanged_file_again(fit, colours, tmp_path, monkeypatch):
    monkeypatch.setattr(survey, "_CLOCK_TICK_NS", 0)
    fit(colours, tmp_path / "library")
    changed = colours / "red" / "0.png"
    changed.write_bytes(changed.read_bytes() + b"?")
    read = []
    monkeypatch.setattr(
        survey, "digests_of", lambda paths, real=survey.digests_of: read.extend(paths) or real(paths)
    )
    fit(colours, tmp_path / "library")
    assert read == [changed]


def test_a_refit_opens_the_library_to_plan_to_replace_it_and_to_return_it(painted, monkeypatch):
    opened, read = [], library_folder.read_generation
    monkeypatch.setattr(
        library_folder, "read_generation", lambda *given: opened.append(given[0].name) or read(*given)
    )
    painted.update(refit=True)
    assert opened == [
        "1",
        "1",
        "1",
        "1",
        "2",
    ]  # two for the update, which finds no change, and the fit's three
