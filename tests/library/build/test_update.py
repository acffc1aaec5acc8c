import os
import shutil
import time

import numpy as np
import pytest

import samekind
from samekind.demo import build, draw, write_mesh
from samekind.encoders import pipelines, survey
from samekind.library.build.ids import inherited_ids
from samekind.library.store.reviews.database import ReviewedFile


def names(entries):
    return sorted(entry.path.name for entry in entries)


def add_sketch(folder, thing, name, seed):
    folder.mkdir(parents=True, exist_ok=True)
    draw(thing, "sketch", np.random.default_rng(seed)).save(folder / name)
    return folder / name


def test_each_kind_of_change_is_followed_and_only_new_content_is_encoded(shop, monkeypatch, empty_cache):
    monkeypatch.setenv("SAMEKIND_CACHE", str(empty_cache()))
    before = shop.entries()
    changed, moved, removed, copied = sorted((shop.folder / "sketch" / "fish").iterdir())[:4]
    added = add_sketch(shop.folder / "sketch" / "car", "car", "new.png", 1)
    add_sketch(changed.parent, "fish", changed.name, 2)
    moved.rename(moved.with_name("moved.png"))
    removed.unlink()
    shutil.copy(copied, copied.with_name("copy.png"))

    changes = shop.library.update()
    assert changes.encoded == 2
    assert (names(changes.added), names(changes.changed)) == (["copy.png", "new.png"], [changed.name])
    assert (names(changes.moved), names(changes.removed)) == (["moved.png"], [removed.name])
    after = shop.entries()
    assert (after["moved.png"].id, after[changed.name].id) == (before[moved.name].id, before[changed.name].id)
    assert len({entry.id for entry in after.values()}) == 109
    hits = shop.library.search(added, in_domain="sketch", k=200)
    assert (hits[0].path, hits[0].score) == (added, pytest.approx(1, abs=1e-4))
    assert {shop.truth[hit.path.name] for hit in hits[1:6]} == {"car"}
    assert removed not in [hit.path for hit in hits]


def test_a_stored_picture_under_a_model_s_suffix_is_skipped_as_a_fit_would_skip_it(painted, colours):
    domains = painted.info().domains
    shutil.copy(colours / "red" / "0.png", colours / "red" / "copy.obj")
    changes = painted.update()
    assert (changes.added, names(changes.skipped)) == ([], ["copy.obj"])
    assert painted.info().domains == domains


def test_with_no_change_nothing_changes(shop):
    before = shop.entries()
    changes = shop.library.update()
    assert not any(vars(changes).values())
    assert shop.entries() == before


@pytest.mark.parametrize("method", ["consensus", "none"])
def test_new_items_get_a_verdict_without_a_refit(shop, method):
    library = samekind.fit(shop.folder, shop.library.path, method=method)
    add_sketch(shop.folder / "sketch" / "tree", "tree", "right.png", 3)
    add_sketch(shop.folder / "sketch" / "tree", "house", "wrong.png", 4)
    add_sketch(shop.folder / "sketch", "fish", "unlabelled.png", 5)
    verdicts = {entry.path.stem: (entry.flagged, entry.suggested_label) for entry in library.update().added}
    assert verdicts == {"right": (False, "tree"), "wrong": (True, "house"), "unlabelled": (False, "fish")}


def test_a_file_moved_to_its_right_folder_is_no_longer_flagged(shop):
    wrong = shop.library.audit().flagged[0]
    wrong.path.rename(wrong.path.parent.with_name(wrong.suggested_label) / wrong.path.name)
    (entry,) = shop.library.update().relabelled
    assert (entry.id, entry.label, entry.flagged) == (wrong.id, wrong.suggested_label, False)


def test_a_new_class_domain_and_kind_are_searchable_at_once_and_judged_by_a_refit(shop):
    for seed in range(3):
        add_sketch(shop.folder / "doodle" / "car", "car", f"car{seed}.png", 10 + seed)
    oddity = add_sketch(shop.folder / "sketch" / "lorry", "car", "lorry.png", 20)
    write_mesh(mesh := shop.folder / "icon" / "car" / "car.obj", build("car", np.random.default_rng(0)))
    assert shop.library.update().unfitted_classes == ["lorry"]
    assert not shop.entries()["lorry.png"].flagged
    assert shop.library.search(text="lorry", k=1)[0].path == oddity
    assert len(shop.library.search(oddity, in_domain="doodle", by="look")) == 3
    assert shop.library.search(oddity, in_domain="icon/mesh")[0].path == mesh
    assert shop.library.search(mesh, from_domain="icon")[0].path == mesh
    shop.library.update(refit=True)
    assert shop.library.update().unfitted_classes == []


def test_the_options_of_the_fit_are_kept(fit, colours, tmp_path, paint):
    rows = [f"{colour}/{number}.png,{colour},test" for colour in ("red", "blue") for number in range(6)]
    (colours / "list.csv").write_text("\n".join(["Bild,Farbe,split", *rows]))
    options = {"columns": {"path": "Bild", "label": "Farbe"}, "split": "all", "method": "none", "seed": 4}
    library = fit(colours / "list.csv", tmp_path / "library", **options)
    before = library.info()
    library.update(refit=True)
    assert library.info() == before


def test_a_label_edited_in_the_manifest_is_followed_but_a_review_stands(
    shop, run, tmp_path, rows_of, write_rows
):
    shop.library.export(manifest := tmp_path / "manifest.csv")
    library = samekind.fit(manifest, shop.library.path)
    edited, reviewed, agreeing = [
        entry for entry in shop.entries().values() if entry.p_wrong < 0.1 and entry.label == "car"
    ][:3]
    library.decide({reviewed.id: "car", agreeing.id: "boat"})
    labels = {str(edited.path): "tree", str(reviewed.path): "fish", str(agreeing.path): "boat"}
    write_rows(
        manifest, [row | {"label": labels.get(row["path"], row["label"])} for row in rows_of(manifest)]
    )

    output = run("update", library.path).stdout
    assert "3 relabelled" in output
    assert [line.split() for line in output.splitlines() if str(reviewed.path) in line] == [
        ["car", "fish", str(reviewed.path)]
    ]
    entries = shop.entries()
    assert (entries[edited.path.name].label, entries[edited.path.name].suggested_label) == ("tree", "car")
    assert [(entry.id, entry.label) for entry in entries.values() if entry.clashes] == [(reviewed.id, "car")]
    library.decide({reviewed.id: "car"})
    assert not library.audit().clashes


def test_an_unchanged_file_is_not_read_again_but_one_that_keeps_its_size_and_time_is(shop, monkeypatch):
    monkeypatch.setattr(survey, "_CLOCK_TICK_NS", 0)
    shop.library.update()
    path = next(shop.folder.rglob("*.png"))
    status = path.stat()
    time.sleep(0.02)
    path.write_bytes(path.read_bytes()[:-1] + b"?")
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    read, digest = [], pipelines.content_digest
    monkeypatch.setattr(pipelines, "content_digest", lambda path: read.append(path) or digest(path))
    assert names(shop.library.update().changed) == [path.name]
    assert set(read) == {path}


@pytest.fixture
def disks(tmp_path, paint):
    """Two folders of red and blue pictures, the second of which is to be unplugged."""
    for disk, start in (("inner", 0), ("outer", 50)):
        for seed in range(start, start + (8 if disk == "inner" else 2)):
            paint(tmp_path / disk / "red" / f"{seed}.png", (200, 30, 30), seed)
            paint(tmp_path / disk / "blue" / f"{seed}.png", (30, 30, 200), seed)
    return tmp_path.resolve() / "inner", tmp_path.resolve() / "outer"


@pytest.mark.parametrize("leaves_mount_point", [False, True])
@pytest.mark.parametrize(
    "reached", ["as a source", "by a manifest", "by a link to a folder", "by links to files"]
)
def test_an_unplugged_disk_is_an_error_and_not_a_deletion(fit, disks, tmp_path, reached, leaves_mount_point):
    inner, outer = disks
    sources = [inner, outer] if reached == "as a source" else [inner]
    if reached == "by a manifest":
        sources = [tmp_path / "list.csv"]
        sources[0].write_text(
            "\n".join(["path", *(str(path) for disk in disks for path in disk.rglob("*.png"))])
        )
    elif reached == "by a link to a folder":
        (inner / "crimson").symlink_to(outer / "red")
    elif reached == "by links to files":
        (inner / "red" / "linked.png").symlink_to(outer / "red" / "50.png")
    library = fit(sources, tmp_path / "library")
    before = library.audit().entries
    outer.rename(tmp_path / "unplugged")
    if leaves_mount_point:
        outer.mkdir()
    with pytest.raises(samekind.InputError, match="If a disk is unplugged"):
        library.update()
    assert samekind.Library(library.path).audit().entries == before
    library.update(allow_removals=True)
    assert library.info().items == 16


def test_a_deleted_class_or_single_file_is_simply_removed(fit, disks, tmp_path):
    loose = sorted((disks[1] / "red").iterdir())
    library = fit([disks[0], *loose], tmp_path / "library")
    shutil.rmtree(disks[0] / "blue")
    loose[0].unlink()
    assert len(library.update().removed) == 9


def test_a_source_that_is_a_link_keeps_its_name(fit, colours, tmp_path):
    (tmp_path / "photos").symlink_to(colours)
    library = fit(tmp_path / "photos", tmp_path / "library")
    before = library.info().domains
    library.update()
    assert library.info().domains == before


def test_a_library_that_moved_with_its_files_updates_there(shop, tmp_path, tmp_path_factory):
    shop.library.decide({(entry := shop.library.audit().flagged[0]).id: entry.suggested_label})
    shop.library.close()
    home = tmp_path.rename(tmp_path_factory.mktemp("elsewhere") / "project")
    with samekind.Library(home / "library") as library:
        assert not any(vars(library.update()).values())
        assert [one.path for one in library.audit().reviewed] == [home / entry.path.relative_to(tmp_path)]


def test_renumbering_does_not_hand_an_id_to_the_next_file(tmp_path):
    previous = [ReviewedFile(number, tmp_path / f"{number}.png", f"picture {number}") for number in (1, 2, 3)]
    files = [(tmp_path / f"{number}.png", f"picture {number - 1}") for number in (1, 2, 3, 4)]
    assert inherited_ids(files, previous, [], next_id=4) == ([4, 1, 2, 3], 5)


def test_an_only_source_that_is_empty_is_taken_for_an_unplugged_disk(fit, colours, tmp_path):
    library = fit(colours, tmp_path / "library")
    shutil.rmtree(colours)
    colours.mkdir()
    with pytest.raises(samekind.InputError, match="If a disk is unplugged"):
        library.update()
