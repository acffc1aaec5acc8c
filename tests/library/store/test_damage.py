"""Damage to any file of a library is named with its cure, and a fit mends all but the reviews."""

import os
import shutil
from pathlib import Path

import pytest

import samekind
from samekind.bench.speed.libraries import fit_sources, write_sources
from samekind.library.search.index import choice
from samekind.library.store import checksums

STORED = ["record.json", "items.sqlite", "space.safetensors", "features.npy", "vectors.npy"]
FILES = ["samekind.json", "complete", "noise.safetensors", "domains.npy", *STORED]


def zero_second_half(file):
    content = file.read_bytes()
    file.write_bytes(content[: len(content) // 2].ljust(len(content), b"\0"))


def flip_last_byte(file):
    content = file.read_bytes()
    file.write_bytes(content[:-1] + bytes([content[-1] ^ 1]))


def cut_short(file):
    file.write_bytes(file.read_bytes()[:10])


def empty(file):
    file.write_bytes(b"")


def put_other_json(file):
    file.write_text("[1]")


@pytest.fixture
def reviewed(painted, decide):
    decide(painted, {"red/0.png": "blue"})
    painted.close()
    return painted


@pytest.mark.parametrize("name", FILES)
def test_any_damage_is_named_and_a_fit_mends_it(reviewed, fit, colours, run, reviews_in, name):
    (file,) = reviewed.path.rglob(name)
    sound = file.read_bytes()
    for harm in (zero_second_half, cut_short, empty, put_other_json, Path.unlink, flip_last_byte):
        file.write_bytes(sound)
        harm(file)
        for command in (["audit"], ["update"], ["search", colours / "red" / "0.png"]):
            message = run(command[0], reviewed.path, *command[1:], status=2).stderr
            assert f"{file} is damaged" in message
            assert "run `samekind fit` onto it" in message
    assert fit(colours, reviewed.path).info().items == 12
    assert reviews_in(reviewed) == {"red/0.png": "blue"}


@pytest.mark.parametrize("name", ["samekind.json", "complete", "record.json", "space.safetensors"])
def test_the_ids_outlive_the_loss_of_any_file_but_the_catalogue(reviewed, fit, colours, paint, name):
    before = {entry.path: entry.id for entry in samekind.Library(reviewed.path).audit().entries}
    next(reviewed.path.rglob(name)).unlink()
    first = paint(colours / "blue" / "!first.png", (30, 30, 200), 9)
    assert {e.path: e.id for e in fit(colours, reviewed.path).audit().entries} == before | {first: 13}


def test_a_library_that_has_lost_its_generations_is_mended(reviewed, fit, colours, reviews_in):
    shutil.rmtree(reviewed.path / "generations")
    (reviewed.path / "generations").touch()
    with pytest.raises(samekind.InputError, match="complete is damaged"):
        samekind.Library(reviewed.path)
    assert reviews_in(fit(colours, reviewed.path)) == {"red/0.png": "blue"}


@pytest.mark.parametrize("harm", [zero_second_half, cut_short])
def test_damaged_reviews_stop_a_fit_that_would_mend_the_rest(reviewed, fit, colours, harm):
    harm(store := reviewed.path / "reviews.sqlite")
    damaged = store.read_bytes()
    with pytest.raises(samekind.InputError, match=r"reviews\.sqlite cannot be read.*Restore"):
        samekind.Library(reviewed.path)
    (reviewed.path / "samekind.json").unlink()
    with pytest.raises(samekind.InputError, match=r"reviews\.sqlite cannot be read.*Restore"):
        fit(colours, reviewed.path)
    assert store.read_bytes() == damaged


def test_a_large_file_is_read_once_its_time_has_changed_and_by_every_update(reviewed, monkeypatch):
    monkeypatch.setattr(checksums, "LARGEST_ALWAYS_CHECKED", 0)
    (file,) = reviewed.path.rglob("features.npy")
    written = file.stat().st_mtime
    flip_last_byte(file)
    os.utime(file, (written, written))
    library = samekind.Library(reviewed.path)
    with pytest.raises(samekind.InputError, match=r"features\.npy is damaged"):
        library.update()
    os.utime(file, (written, written + 5))
    with pytest.raises(samekind.InputError, match=r"features\.npy is damaged"):
        samekind.Library(reviewed.path)


def test_a_damaged_index_is_named_and_done_without(tmp_path, monkeypatch, notes):
    monkeypatch.setattr(choice, "FEWEST_INDEXED", 100)
    write_sources(tmp_path, items=200, classes=3)
    with fit_sources(tmp_path) as library:
        expected = [library.search(item=id_)[0].id for id_ in range(1, 201)]
    zero_second_half(file := next(library.path.rglob("index-vectors.npy")))
    with samekind.Library(library.path, notes) as library:
        assert [library.search(item=id_)[0].id for id_ in range(1, 201)] == expected
    assert f"{file} is damaged" in notes.text


@pytest.mark.parametrize("name", ["samekind.json", *STORED])
def test_damage_is_found_in_format_1_which_has_no_checksums(fit, tmp_path, reviews_in, name):
    home = shutil.copytree(Path(__file__).parents[1] / "formats" / "1", tmp_path.resolve() / "project")
    zero_second_half(file := next(home.rglob(name)))
    with pytest.raises(samekind.InputError) as refusal:
        samekind.Library(home / "library")
    assert f"{file} is damaged" in str(refusal.value)
    mended = fit(home / "list.csv", home / "library")
    assert reviews_in(mended) == {"files/boat0.png": "boat", "files/boat1.png": "car", "files/car0.png": None}


def test_a_name_that_is_too_long_gets_a_message(reviewed, run):
    name = "n" * 300
    for command in (
        ["info", name],
        ["search", reviewed.path, f"{name}.png"],
        ["review", reviewed.path, f"{name}.csv"],
        ["audit", reviewed.path, "--csv", f"{name}.csv"],
    ):
        assert name in run(*command, status=2).stderr
