"""Duplicates, and items of no class."""

import shutil

import numpy as np
import pytest
import trimesh
from PIL import Image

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
