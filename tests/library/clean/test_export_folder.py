import os
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest
import trimesh
from PIL import Image, ImageDraw, ImageOps

import samekind
from samekind import InputError
from samekind.formats import content_digest
from samekind.library import SourceEdited

RED, BLUE = (200, 30, 30), (30, 30, 200)


def tree(folder):
    """The content of every file below the folder, by its relative path."""
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def reasons(exported):
    return {f"{one.path.parent.name}/{one.path.name}": (one.action, one.reason) for one in exported.changes}


def described(library):
    return {(e.digest, e.label, e.domain, e.split, e.object) for e in library.audit().entries}


def test_reviews_are_applied_and_what_is_left_out_is_listed(
    fit, colours, paint, decide, run, rows_of, tmp_path
):
    train, test = shutil.move(colours, tmp_path / "data" / "train"), tmp_path / "data" / "test"
    shutil.copy(train / "red" / "0.png", train / "red" / "again.png")
    paint(test / "blue" / "own.png", BLUE, 9)
    shutil.copy(train / "blue" / "0.png", test / "blue" / "leaked.png")
    paint(train / "blue" / "misfiled.png", RED, 10)
    (train / "red" / "empty.png").touch()
    library = fit(tmp_path / "data", tmp_path / "library")
    decide(library, {"misfiled.png": "red", "red/1.png": None, "red/2.png": "red"})
    before = tree(tmp_path / "data")
    assert "Wrote 13 items" in run("export", library.path, "--folder", tmp_path / "clean").stdout

    files = tree(tmp_path / "clean")
    assert set(files) == {
        *(
            "metadata.csv",
            "changes.csv",
            "test/blue/own.png",
            "test/blue/leaked.png",
            "train/red/misfiled.png",
        ),
        *(f"train/red/{seed}.png" for seed in (0, 2, 3, 4, 5)),
        *(f"train/blue/{seed}.png" for seed in (1, 2, 3, 4, 5)),
    }
    assert files["train/red/misfiled.png"] == before["train/blue/misfiled.png"]
    rows = {os.path.relpath(row["path"], train): row for row in rows_of(tmp_path / "clean" / "changes.csv")}
    assert {path: (row["action"], row["reason"]) for path, row in rows.items()} == {
        "blue/misfiled.png": ("relabelled", "review"),
        "red/1.png": ("left out", "set aside"),
        "red/again.png": ("left out", "duplicate"),
        "blue/0.png": ("left out", "leak"),
        "red/empty.png": ("left out", "unreadable"),
    }
    assert "leaked.png" in rows["blue/0.png"]["detail"]
    assert tree(tmp_path / "data") == before


def test_accept_applies_confident_suggestions_and_leaves_out_the_other_flags(library, synthetic, tmp_path):
    audit, truth = library.audit(), synthetic[1]
    assert library.export_folder(tmp_path / "as filed").still_flagged == len(audit.flagged)
    confidences = sorted(audit.confidence[entry.id] for entry in audit.flagged if not entry.no_class)
    exported = library.export_folder(tmp_path / "clean", accept=confidences[4])
    relabelled = [change for change in exported.changes if change.action == "relabelled"]
    assert len(relabelled) == len(confidences) - 4
    assert all((tmp_path / "clean" / one.exported_as).parent.name == truth[one.path] for one in relabelled)
    assert sum(one.reason == "flagged" for one in exported.changes) == len(audit.flagged) - len(relabelled)
    assert exported.still_flagged == 0
    assert {path.name for path in (tmp_path / "clean").iterdir() if path.is_dir()} == {
        "icon",
        "painting",
        "sketch",
    }


def test_an_unlabelled_item_stays_so_unless_its_suggestion_is_accepted(fit, colours, paint, tmp_path):
    paint(colours / "new.png", RED, 9)
    library = fit(colours, tmp_path / "library")
    assert library.export_folder(tmp_path / "plain").unlabelled == 1
    library.export_folder(tmp_path / "accepted", accept=0.6)
    assert (tmp_path / "plain" / "unlabelled" / "new.png").exists()
    assert (tmp_path / "accepted" / "red" / "new.png").exists()


def test_of_copies_under_two_labels_the_likelier_is_kept_unless_both_were_reviewed(
    fit, colours, decide, tmp_path
):
    shutil.copy(colours / "red" / "0.png", colours / "blue" / "00.png")
    library = fit(colours, tmp_path / "library")
    assert reasons(library.export_folder(tmp_path / "a")) == {"blue/00.png": ("left out", "duplicate")}
    decide(library, {"blue/00.png": "blue"})
    assert reasons(library.export_folder(tmp_path / "b")) == {"red/0.png": ("left out", "duplicate")}
    decide(library, {"red/0.png": "red"})
    assert library.export_folder(tmp_path / "c").items == 13


def test_a_mirrored_copy_is_left_out_only_under_the_same_label(fit, colours, tmp_path):
    for name, corner in (("turn", (100, 20)), ("flag", (30, 110))):
        picture = Image.new("RGB", (128, 128), RED)
        ImageDraw.Draw(picture).polygon([(10, 10), corner, (60, 70), (110, 100)], fill="white")
        picture.save(colours / "red" / f"{name}.png")
        folder = colours / "test" / "blue" if name == "turn" else colours / "red"
        folder.mkdir(parents=True, exist_ok=True)
        ImageOps.mirror(picture).save(folder / f"{name} mirrored.png")
    library = fit(colours, tmp_path / "library")
    listed = dict.fromkeys(["red/turn.png", "blue/turn mirrored.png"], ("kept", "labels conflict"))
    plain = reasons(library.export_folder(tmp_path / "plain"))
    assert listed.items() <= plain.items()
    assert [reason for name, reason in plain.items() if "flag" in name] == [("left out", "duplicate")]
    assert listed.items() <= reasons(library.export_folder(tmp_path / "strict", accept=1)).items()


@pytest.mark.parametrize("link", [False, True])
def test_awkward_names_fit_again_as_they_were(fit, paint, write_rows, tmp_path, link):
    labels = ["../up", "a/b", "a_b 2", "train", "=1+1", "A", "a", ".hidden", "007", "", "Maße", "unlabelled"]
    rows = []
    for number, label in enumerate(labels * 2):
        file = paint(
            tmp_path / "files" / f"{number}" / ("#1.png", "É.png", "e\u0301.png")[number % 3], seed=number
        )
        row = {
            "path": file,
            "label": label,
            "domain": ("x/y", "..")[number // 12],
            "object": f"o{number % 12}",
        }
        rows.append(
            row | {"split": {5: "test", 6: "val"}.get(number, ""), "filepath": "old", "price": number}
        )
    library = fit(write_rows(tmp_path / "list.csv", rows), tmp_path / "library")
    beside = set(tmp_path.iterdir())
    library.export_folder(tmp_path / "clean", link=link)
    again = fit(tmp_path / "clean", tmp_path / "again")
    assert described(again) == described(library)
    assert {entry.columns["price"] for entry in again.audit().entries} == set(map(str, range(24)))
    assert {entry.path.is_symlink() for entry in again.audit().entries} == {link}
    assert {path.name for path in set(tmp_path.iterdir()) - beside} == {"clean", "again"}


@pytest.mark.parametrize("link", [False, True])
def test_models_keep_their_buffers_materials_and_textures(fit, paint, write_rows, tmp_path, link):
    rows = []
    for number in range(2):
        folder = tmp_path / "models" / str(number)
        paint(folder / "Oak Wood.png", seed=number)
        for name, content in (
            trimesh.creation.box([1, 2, 3 + 4 * number]).scene().export(file_type="gltf").items()
        ):
            (folder / name).write_bytes(content)
        (folder / "part.mtl").write_text("newmtl oak\nmap_Kd -s 1 1 1 oak wood.png\n")
        cone = trimesh.creation.cone(1, 1 + 4 * number, sections=5).export(file_type="obj")
        (folder / "part.obj").write_text(f"mtllib part.mtl\n{cone}")
        rows += [{"path": folder / name, "label": "thing"} for name in ("model.gltf", "part.obj")]
    library = fit(write_rows(tmp_path / "list.csv", rows), tmp_path / "library")
    library.export_folder(tmp_path / "clean", link=link)
    again = fit(tmp_path / "clean", tmp_path / "again")
    assert described(again) == described(library)
    for entry in again.audit().entries:
        source = tmp_path / entry.columns["samekind_source"]
        if source.suffix == ".obj":
            assert content_digest(entry.path.with_name("oak wood.png")) == content_digest(
                source.with_name("Oak Wood.png")
            )


def test_pictures_that_the_library_unpacked_are_copied_even_with_link(fit, colours, tmp_path):
    import pyarrow.parquet

    files = sorted(colours.rglob("*.png"))
    columns = {"image": [file.read_bytes() for file in files], "label": [file.parent.name for file in files]}
    pyarrow.parquet.write_table(pyarrow.table(columns), tmp_path / "data.parquet")
    with fit(tmp_path / "data.parquet", tmp_path / "library") as library:
        library.export_folder(tmp_path / "clean", link=True)
        assert [one.label for one in library.predict(tmp_path / "data.parquet")] == columns["label"]
    shutil.rmtree(tmp_path / "library")
    assert set(tree(tmp_path / "clean" / "red").values()) == set(tree(colours / "red").values())


def test_no_source_library_or_filled_folder_is_written_to(fit, colours, tmp_path):
    (colours / "blue").symlink_to(shutil.move(colours / "blue", tmp_path / "elsewhere"))
    (tmp_path / "shortcut").symlink_to(colours)
    (tmp_path / "work").mkdir()
    (tmp_path / "work" / "notes.txt").write_text("mine")
    library = fit(colours, tmp_path / "library")
    before = set(tmp_path.rglob("*"))
    refusals = {
        "reads its files": ["colours", "colours/new/clean", "shortcut/clean", "elsewhere/clean"],
        "in the library": ["library", "library/clean"],
        "is not empty": ["work", "."],
        "is a file": ["work/notes.txt"],
        "was not written": ["work/notes.txt/clean"],
    }
    for message, names in refusals.items():
        for name in names:
            with pytest.raises(InputError, match=message):
                library.export_folder(tmp_path / name)
    assert set(tmp_path.rglob("*")) == before


def test_no_copy_goes_where_a_manifest_searches_for_its_files(fit, colours, tmp_path):
    for file in list(colours.rglob("*.png")):
        file.rename(file.with_name(f"{file.parent.name}{file.name}"))
    files = list(colours.rglob("*.png"))
    (colours / "names.csv").write_text("path\n" + "\n".join(file.name for file in files))
    (colours / "paths.csv").write_text("path\n" + "\n".join(str(file.relative_to(colours)) for file in files))
    with pytest.raises(InputError, match="reads its files"):
        fit(colours / "names.csv", tmp_path / "by name").export_folder(colours / "clean")
    assert fit(colours / "paths.csv", tmp_path / "by path").export_folder(colours / "clean").items == 12


def test_a_changed_or_missing_file_stops_the_export_and_leaves_nothing(painted, colours, paint, tmp_path):
    before = set(tmp_path.iterdir())
    paint(colours / "red" / "3.png", BLUE, 9)
    with pytest.raises(SourceEdited, match=r"3\.png has changed"):
        painted.export_folder(tmp_path / "clean")
    (colours / "red" / "3.png").unlink()
    with pytest.raises(SourceEdited, match=r"3\.png is gone"):
        painted.export_folder(tmp_path / "clean", link=True)
    assert set(tmp_path.iterdir()) == before
    painted.update()
    assert painted.export_folder(tmp_path / "clean").items == 11


def test_an_edited_label_file_in_a_folder_stops_both_exports(fit, colours, tmp_path):
    rows = [f"{colour}/{seed}.png,{colour}" for colour in ("red", "blue") for seed in range(6)]
    (colours / "metadata.csv").write_text("\n".join(["file_name,label", *rows]))
    library = fit(colours, tmp_path / "library")
    with pytest.raises(InputError, match="one of the sources"):
        library.export(colours / "metadata.csv", overwrite=True)
    (colours / "metadata.csv").write_text("\n".join(["file_name,label", "red/0.png,blue", *rows[1:]]))
    for export in (library.export, library.export_folder):
        with pytest.raises(SourceEdited, match=r"metadata\.csv has been edited"):
            export(tmp_path / "clean")
    library.update()
    library.export_folder(tmp_path / "clean")
    assert (tmp_path / "clean" / "blue" / "0 (2).png").exists()


KILLED_EXPORT = """
import contextlib, os, sys, samekind
class Dying(samekind.Progress):
    def task(self, name, steps):
        return contextlib.nullcontext(lambda finished: os._exit(9))
for_library, folder = sys.argv[1:]
samekind.Library(for_library, Dying()).export_folder(folder)
"""


@pytest.mark.parametrize("was_there", [False, True])
def test_a_killed_export_shows_nothing_and_the_next_one_clears_it_away(painted, tmp_path, was_there):
    clean = tmp_path / "out" / "clean"
    (clean if was_there else clean.parent).mkdir(parents=True)
    assert (
        subprocess.run([sys.executable, "-c", KILLED_EXPORT, painted.path, clean], check=False).returncode
        == 9
    )
    assert [path for path in clean.glob("*") if not path.name.startswith(".")] == []
    painted.export_folder(clean)
    assert len(tree(tmp_path / "out")) == 14


def test_a_second_export_to_the_same_folder_is_refused_while_the_first_runs(painted, tmp_path):
    class Rival(samekind.Progress):
        @contextmanager
        def task(self, name, steps):
            with pytest.raises(InputError, match="Another samekind"):
                painted.export_folder(tmp_path / "clean")
            yield lambda finished: None

    with samekind.Library(painted.path, Rival()) as library:
        library.export_folder(tmp_path / "clean")
    assert len(tree(tmp_path / "clean")) == 14


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "Say what to write"),
        (["--folder", "clean", "--accept", "90"], "from 0 to 1"),
        (["--folder", "clean", "-o", "clean.csv"], "does not go with"),
        (["-o", "clean.csv", "--accept", "0.9"], "are for a folder"),
    ],
)
def test_options_that_do_not_go_together_are_refused(library, run, options, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert message in run("export", library.path, *options, status=2).stderr
    assert not any(tmp_path.iterdir())
