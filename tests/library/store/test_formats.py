"""Libraries as earlier versions wrote them. A fixture is never changed: each new format adds its own."""

import json
import shutil
import stat
from dataclasses import fields
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageOps
from safetensors.numpy import load_file

import samekind
from samekind.library.store import folder as library_folder
from samekind.library.store.folder import FORMAT_VERSION
from samekind.library.store.indexes import is_index_file
from samekind.library.store.record import read_record, write_record
from samekind.methods.spaces import files, load_space, save_space

FIXTURES = Path(__file__).parents[1] / "formats"
REVIEWS = {"boat0.png": "boat", "boat1.png": "car", "car0.png": None}


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_stored_library_opens_whole_and_lives_on(version, tmp_path, rows_of):
    """Nine drawings from a manifest, by `test_resnet.r160_in1k`, with one review's file away."""
    home = shutil.copytree(FIXTURES / str(version), tmp_path.resolve() / "project")

    def reviews():
        return {entry.path.name: entry.label for entry in library.audit().reviewed}

    with samekind.Library(home / "library") as library:
        info = library.info()
        assert (info.domains, info.classes) == ({"icon": 8, "sketch": 1}, {"boat": 4, "car": 4})
        assert (reviews(), info.reviews_without_file) == (REVIEWS, 1)
        for name in ("boat2.png", "sketch.png"):
            hit = library.search(home / "files" / name)[0]
            assert (hit.path, hit.score) == (home / "files" / name, pytest.approx(1, abs=1e-4))
            assert hit.columns == {"note": f"about {name}"}
        library.export(tmp_path / "export.csv")
        assert [row["label"] for row in rows_of(tmp_path / "export.csv")][:2] == ["boat", "car"]

        (home / "files" / "away.png").rename(home / "files" / "car4.png")
        assert len(library.update(refit=True).added) == 1
        assert reviews() == REVIEWS | {"car4.png": "car"}


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_stored_library_gains_the_findings_of_pixels_at_its_next_update(version, tmp_path):
    home = shutil.copytree(FIXTURES / str(version), tmp_path.resolve() / "project")
    with samekind.Library(home / "library") as library:
        assert {(one.defects, one.variation, one.added) for one in library.audit().entries} == {
            ((), None, None)
        }
        ImageOps.mirror(Image.open(home / "files" / "boat2.png")).save(home / "files" / "boat3.png")
        Image.new("RGB", (64, 64), "white").save(home / "files" / "car2.png")
        library.update()
        entries = {entry.path.name: entry for entry in library.audit().entries}
        assert (entries["boat3.png"].variation, entries["car2.png"].defects) == ("mirrored", ("blank",))
        assert entries["boat2.png"].added is None


def test_format_2_keeps_its_test_items_leaks_and_renamed_class(tmp_path):
    home = shutil.copytree(FIXTURES / "2", tmp_path.resolve() / "project")
    with samekind.Library(home / "library") as library:
        audit = library.audit()
        tested = {e.path.name: (e.label, e.suggested_label) for e in audit.entries if e.held_out}
        assert tested == {"copy.png": ("car", "car"), "misfiled.png": ("car", "boat")}
        assert [(e.path.name, e.split) for e in audit.leaks] == [("car1.png", "train"), ("copy.png", "test")]
        assert audit.confidence.keys() == {entry.id for entry in audit.entries if not entry.set_aside}
        assert ",ship," in (home / "list.csv").read_text()
        assert library.info().format_version == 2


@pytest.fixture
def mixed(tmp_path):
    """Twenty drawings and ten meshes in format 1, by `test_resnet.r160_in1k`, with three reviews.

    The geometry's features were cut to their first 32 columns, or the space alone would take 7 MB.
    """
    home = shutil.copytree(FIXTURES / "1-mixed", tmp_path.resolve() / "project")
    with samekind.Library(home / "library") as library:
        yield library


def check_verdicts(library):
    audit = library.audit()
    reviews = {entry.path.name: entry.label for entry in audit.reviewed}
    assert reviews == {"boat0.png": "boat", "house1.obj": "house", "house2.png": None}
    flags = {entry.path.name: entry.suggested_label for entry in audit.flagged}
    assert flags == {"house0.obj": "house", "boat1.png": "boat"}
    assert [(entry.path.name, entry.suggested_label) for entry in audit.unlabelled] == [
        ("house9.png", "house")
    ]


def test_a_library_of_pictures_and_meshes_opens_whole(mixed):
    info = mixed.info()
    assert (info.domains, info.kinds) == ({"cad": 10, "icon": 20}, {"cad": "mesh", "icon": "image"})
    assert (info.classes, info.method, info.format_version) == ({"boat": 15, "house": 13}, "consensus", 1)
    check_verdicts(mixed)


@pytest.mark.parametrize(
    ("query", "nearest", "score"), [("boat.png", "boat1.png", 0.9843), ("house.obj", "house2.obj", 0.9968)]
)
def test_it_answers_a_new_file_as_the_version_that_wrote_it_did(mixed, query, nearest, score):
    hit = mixed.search(mixed.path.parent / "new" / query)[0]
    assert (hit.path.name, hit.score) == (nearest, pytest.approx(score, abs=1e-3))


def test_it_takes_and_judges_new_files_and_is_refitted(mixed):
    with (mixed.path.parent / "list.csv").open("a") as manifest:
        manifest.write("new/boat.png,boat,icon\nnew/house.obj,house,cad\n")
    assert [entry.flagged for entry in mixed.update().added] == [False, False]
    check_verdicts(mixed)
    mixed.update(refit=True)
    check_verdicts(mixed)


def test_its_meshes_have_no_size_until_an_update_measures_them(mixed):
    query = mixed.path.parent / "files" / "house0.obj"
    assert {hit.size for hit in mixed.search(query, in_domain="cad")} == {None}
    with pytest.raises(samekind.InputError, match="Run `samekind update`"):
        mixed.search(query, by="shape")
    mixed.update()
    hits = mixed.search(query, by="shape")
    assert (hits[0].path, hits[0].score) == (query, 1)
    assert all(hit.size for hit in hits)


def test_it_opens_on_a_read_only_disk_and_is_left_as_it_was(mixed):
    def contents():
        return {path: path.read_bytes() for path in mixed.path.rglob("*") if path.is_file()}

    before = contents()
    for path in (*mixed.path.rglob("*"), mixed.path):
        path.chmod(path.stat().st_mode & ~(stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH))
    with samekind.Library(mixed.path) as library:
        check_verdicts(library)
        low, high = library.info().noise_range
        assert low <= 2 / 28 <= high
        assert len(library.audit().sample(5)) == 5
    assert contents() == before


def test_it_takes_spot_checks_and_finds_the_classes_that_it_did_not_store(mixed):
    other, before = {"boat": "house", "house": "boat"}, mixed.info().estimated_noise
    checks = mixed.audit().sample(20)
    mixed.decide({entry.id: other[entry.label] for entry in checks[:-1]} | {checks[-1].id: checks[-1].label})
    rest = [entry for entry in mixed.audit().entries if entry.label and not entry.reviewed]
    assert mixed.info().estimated_noise > before
    assert len(rest) == 6
    assert all(entry.flagged and entry.suggested_label == other[entry.label] for entry in rest)
    assert mixed.info().format_version == 1

    mixed.update()
    assert mixed.info().format_version == FORMAT_VERSION
    assert [(e.id, e.p_wrong, e.suggested_label) for e in mixed.audit().flagged] == [
        (e.id, e.p_wrong, e.suggested_label) for e in rest
    ]


@pytest.mark.parametrize("marker_is_written", [False, True])
def test_an_upgrade_that_is_cut_short_leaves_it_whole(mixed, monkeypatch, marker_is_written):
    write_marker = library_folder._write_marker

    def fail(library):
        if marker_is_written:
            write_marker(library)
        raise OSError("No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(library_folder, "_write_marker", fail)
        with pytest.raises(samekind.InputError, match="is as it was"):
            mixed.update()
    with samekind.Library(mixed.path) as library:
        check_verdicts(library)
        assert [folder.name for folder in library.path.glob("generations/*")] == ["1"]
        library.update()
        assert library.info().format_version == FORMAT_VERSION
        check_verdicts(library)


def test_what_is_read_is_written_under_the_same_keys(tmp_path):
    stored = FIXTURES / "1-mixed" / "library" / "generations" / "1"
    write_record(tmp_path / "record.json", read_record(stored / "record.json"))
    old, new = (json.loads((folder / "record.json").read_text()) for folder in (stored, tmp_path))
    implied = {"framing": "crop", "extras": [], "pose": "upright", "geometry": ["upright"]}
    old["fit"]["encoder"] |= implied
    assert old.pop("fit").items() <= new.pop("fit").items()
    assert old.items() <= new.items()
    save_space(load_space(stored / "space.safetensors"), tmp_path / "space.safetensors")
    old, new = (load_file(folder / "space.safetensors") for folder in (stored, tmp_path))
    assert new.pop("blend.class_weight").tolist() == [0.97]
    assert new.pop("blend.class_power").tolist() == [1]
    assert new.pop("blend.prototype_share").tolist() == [0]
    assert old.keys() == new.keys()
    assert all((old[key] == new[key]).all() for key in old)


def test_every_array_of_a_space_has_a_key():
    for part, keys in files._KEYS.items():
        arrays = {field.name for field in fields(part) if field.type not in files._KEYS}
        assert arrays - {"next"} == set(keys.values())  # the next fusion is a part of its own


HISTORY = {
    "blue/b0.png": "crimson",
    "blue/b1.png": "blue",
    "crimson/r0.png": "crimson",
    "crimson/r1.png": None,
    "crimson/moved.png": None,
}


@pytest.fixture
def history(tmp_path):
    """Format 1, after an undo, a withdrawal and a renamed class.

    Its last update saw one reviewed file moved, one saved again and one taken away, and a copy that was set
    aside deleted.
    """
    return shutil.copytree(FIXTURES / "1-history", tmp_path.resolve() / "project")


def test_reviews_with_a_history_come_through_the_upgrade(history, reviews_in, decide):
    with samekind.Library(history / "library") as library:
        assert (reviews_in(library), library.info().reviews_without_file) == (HISTORY, 2)
        decide(library, {"b4.png": "crimson"})
        for refit in (False, True):
            library.update(refit=refit)
            assert reviews_in(library) == HISTORY | {"blue/b4.png": "crimson"}
        (history / "away.png").rename(history / "files" / "crimson" / "back.png")
        library.update()
        assert [library.undo_review(), library.undo_review()] == [1, 1]
        assert reviews_in(library) == HISTORY | {"crimson/back.png": "crimson", "crimson/r1.png": "blue"}


def test_a_backup_from_before_the_upgrade_is_restored_after_it(history, reviews_in):
    backup = (store := history / "library" / "reviews.sqlite").read_bytes()
    with samekind.Library(history / "library") as library:
        library.update(refit=True)
        store.write_bytes(backup)
        library.refresh()
        for _ in range(2):
            # The backup has nothing by which to know the file that was saved again, so that review waits.
            assert reviews_in(library) == {name: one for name, one in HISTORY.items() if "b1" not in name}
            assert library.info().reviews_without_file == 3
            library.update()


def test_a_file_that_was_saved_again_or_replaced_before_the_upgrade_is_told_apart(history, reviews_in, paint):
    Image.open(resaved := history / "files" / "blue" / "b0.png").save(resaved, compress_level=1)
    paint(history / "files" / "crimson" / "r0.png", (30, 200, 30))
    with samekind.Library(history / "library") as library:
        assert [entry.path.name for entry in library.update().reopened] == ["r0.png"]
        assert reviews_in(library) == {name: one for name, one in HISTORY.items() if "r0" not in name}


@pytest.mark.parametrize("is_restored_first", [True, False])
@pytest.mark.parametrize("fixture", ["1", "1-mixed", "1-history"])
def test_a_backup_in_format_1_is_restored_into_a_library_with_other_ids(
    fit, tmp_path, paint, write_rows, fixture, is_restored_first
):
    home = shutil.copytree(FIXTURES / fixture, tmp_path.resolve() / "project")
    with samekind.Library(home / "library") as old:
        entries = old.audit().entries
    # Of a file that was saved again or has a deleted copy, format 1 kept the only record in the generation.
    entries = [e for e in entries if e.path.name not in ("b1.png", "b5.png")]
    rows = [{"path": paint(home / "first.png"), "label": ""}]
    rows += [{"path": e.path, "label": e.source_label} for e in sorted(entries, key=lambda e: -e.id)]
    (home / "new").mkdir(exist_ok=True)
    backup, place = home / "library" / "reviews.sqlite", home / "new" / "library"
    if is_restored_first:
        place.mkdir()
        shutil.copy(backup, place)
    fit(write_rows(home / "again.csv", rows), place, method="none").close()
    if not is_restored_first:
        shutil.copy(backup, place)
    with samekind.Library(place) as library:
        for _ in range(2):
            restored = {e.path: e.label for e in library.audit().reviewed}
            assert restored == {e.path: e.label for e in entries if e.reviewed}
            library.update()


@pytest.mark.parametrize("name", ["1-graph", "1-shelves", "2-graph", "2-shelves"])
def test_a_library_with_an_earlier_index_opens_whole_and_finds_the_exact_hits(name, tmp_path, notes):
    """Sixteen pictures with one review, indexed as if they were many: by an HNSW graph, or by class."""
    home = shutil.copytree(FIXTURES / "indexes", tmp_path.resolve() / "project")
    vectors = np.load(home / name / "generations" / "1" / "vectors.npy")
    nearest = np.argsort(-vectors @ vectors.T)[:, :2] + 1  # the ids start at 1
    with samekind.Library(home / name, notes) as library:
        assert notes.text == ""
        for _ in ("as stored", "updated"):
            assert [[hit.id for hit in library.search(item=i, k=2)] for i in range(1, 17)] == nearest.tolist()
            assert [(entry.id, entry.label) for entry in library.audit().reviewed] == [(1, "red")]
            assert library.update().removed == []
    (folder,) = (home / name).glob("generations/*")
    assert [file.name for file in folder.iterdir() if is_index_file(file.name) and file.suffix != ".npy"] == [
        "index-look.safetensors"
    ]


def test_a_damaged_graph_of_an_earlier_index_does_not_keep_its_library_from_opening(tmp_path):
    home = shutil.copytree(FIXTURES / "indexes", tmp_path.resolve() / "project")
    (home / "2-graph" / "generations" / "1" / "graph-0.usearch").write_bytes(b"")
    with samekind.Library(home / "2-graph") as library:
        assert library.search(item=3)[0].id == 3
