"""Duplicates, and items of no class."""

import shutil
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import pytest
import trimesh
from PIL import Image, ImageOps

from samekind.demo import build, write_mesh


def groups(library):
    return {
        (frozenset(e.path.name for e in g.entries), g.exact, g.conflict) for g in library.audit().duplicates()
    }


@pytest.mark.parametrize("how", ["fit", "update"])
def test_copies_are_listed_and_a_copy_under_another_label_is_a_conflict(shop, how, run, tmp_path, rows_of):
    assert groups(shop.library) == set()
    first, second, third = sorted((shop.folder / "painting" / "car").iterdir())[:3]
    shutil.copy(first, first.with_name("copy.png"))
    shutil.copy(second, shop.folder / "icon" / "tree" / "misfiled.png")
    Image.open(third).resize((160, 160)).save(third.with_name("small.jpg"), quality=85)
    shop.library.update(refit=how == "fit")
    assert groups(shop.library) == {
        (frozenset([first.name, "copy.png"]), True, False),
        (frozenset([second.name, "misfiled.png"]), True, True),
        (frozenset([third.name, "small.jpg"]), False, False),
    }
    output = run(
        "audit", shop.library.path, "--csv", tmp_path / "a.csv", "--html", tmp_path / "a.html"
    ).stdout
    assert "3 groups of duplicates (2 exact, 1 near); the labels conflict in 1." in output
    findings = {row["path"].rsplit("/")[-1]: row["findings"] for row in rows_of(tmp_path / "a.csv")}
    assert (findings["misfiled.png"], findings["small.jpg"]) == (
        "exact duplicate; labels conflict",
        "near duplicate",
    )
    assert 'alt="small.jpg"' in (tmp_path / "a.html").read_text()

    entries = shop.entries()
    shop.library.decide({entries["misfiled.png"].id: "car", entries["copy.png"].id: None})
    assert [group.conflict for group in shop.library.audit().duplicates()] == [False, False]


def test_a_model_in_a_stated_unit_is_a_near_duplicate_and_else_of_another_size(fit, tmp_path):
    (folder := tmp_path / "cad").mkdir()
    for thing in ("car", "boat", "house"):
        write_mesh(folder / f"{thing}.obj", build(thing, np.random.default_rng(0)))
    trimesh.load_mesh(folder / "car.obj").apply_scale(0.001).export(folder / "car.glb")
    trimesh.load_mesh(folder / "boat.obj").apply_scale(25.4).export(folder / "boat.stl")  # it states no unit
    library = fit(folder, tmp_path / "library")
    assert groups(library) == {(frozenset(["car.obj", "car.glb"]), False, False)}
    (sizes,) = library.audit().other_sizes()
    assert [entry.path.name for entry in sizes] == ["boat.obj", "boat.stl"]


@pytest.mark.parametrize("refit", [False, True])
def test_a_picture_of_nothing_belongs_to_no_class_but_a_rare_class_is_one(shop, refit):
    noise = np.random.default_rng(0).integers(256, size=(224, 224, 3), dtype=np.uint8)
    Image.fromarray(noise).save(shop.folder / "painting" / "car" / "noise.png")
    (shop.folder / "icon" / "sky").mkdir()
    Image.linear_gradient("L").save(shop.folder / "icon" / "sky" / "rare.png")
    shop.library.update(refit=refit)
    assert [entry.path.name for entry in shop.library.audit().no_class] == ["noise.png"]
    results = shop.library.search(shop.folder / "painting" / "car" / "noise.png", k=3)
    assert (results.confident, len(results)) == (False, 3)


def test_evaluate_warns_of_test_files_that_the_library_holds(fit, colours, tmp_path, paint, notes):
    for seed, (name, colour) in enumerate([("red", (200, 30, 30)), ("blue", (30, 30, 200))] * 2):
        paint(tmp_path / "new" / name / f"{seed}.png", colour, 90 + seed)
    library = fit(colours, tmp_path / "library", progress=notes)
    assert library.evaluate(tmp_path / "new").also_in_library == []
    leaked = shutil.copy(colours / "red" / "0.png", tmp_path.resolve() / "new" / "red" / "leaked.png")
    assert library.evaluate(tmp_path / "new").also_in_library == [leaked]
    assert notes.text.count("1 of the 5 files scored are in the library") == 1


def test_defects_and_mirrored_and_cropped_leaks_are_reported(fit, paint, run, rows_of, tmp_path):
    train, test = tmp_path / "photos" / "train" / "red", tmp_path / "photos" / "test" / "red"
    pictures = [Image.open(paint(train / f"{seed}.png", seed=seed)) for seed in range(12)]
    test.mkdir(parents=True)
    ImageOps.mirror(pictures[0]).save(test / "mirror.png")
    pictures[1].crop((3, 3, 61, 61)).save(test / "crop.png")
    Image.open(paint(train / "night.png", seed=20)).point(lambda level: level // 4).save(train / "night.png")
    Image.new("RGB", (8, 8)).save(train / "dot.png")
    library = fit(tmp_path / "photos", tmp_path / "library")
    audit = library.audit()
    assert {entry.path.name: entry.variation for entry in audit.leaks} == {
        "0.png": None,
        "mirror.png": "mirrored",
        "1.png": None,
        "crop.png": "cropped",
    }
    assert {one.path.name: one.defects for one in audit.defective} == {
        "night.png": ("dark",),
        "dot.png": ("blank", "tiny"),
    }

    run("audit", library.path, "--csv", tmp_path / "a.csv", "--html", tmp_path / "a.html")
    findings = {Path(row["path"]).name: row["findings"] for row in rows_of(tmp_path / "a.csv")}
    assert findings["mirror.png"] == "near duplicate; mirrored copy; leak"
    assert findings["dot.png"].endswith("blank; tiny")
    page = (tmp_path / "a.html").read_text()
    assert 'alt="night.png"' in page[page.index("<b>Dark</b>") : page.index("<b>Blank</b>")]
    assert "<b>red, cropped</b>" in page

    library.decide({audit.defects()["dark"][0].id: None})
    assert list(library.audit().defects()) == ["blank", "tiny"]


def test_an_item_keeps_the_time_at_which_it_joined_the_library(painted, colours, paint):
    (first,) = {entry.added for entry in painted.audit().entries}
    between = datetime.now(UTC)
    (colours / "red" / "0.png").rename(colours / "red" / "moved.png")
    new = {paint(colours / "red" / f"new{seed}.png", seed=seed).name for seed in (50, 51)}
    (second,) = {entry.added for entry in painted.update().added}
    assert first < between < second <= datetime.now(UTC)
    painted.update(refit=True)
    assert all(one.added == (second if one.path.name in new else first) for one in painted.audit().entries)
