"""A fit onto a library, and a library in a new place, lose no items by accident."""

import os
import shutil

import pytest

import samekind
from samekind.library import OutOfReach
from samekind.library.build import removals


@pytest.fixture
def manifest(colours, tmp_path, write_rows):
    """The blue pictures are on another disk."""
    shutil.move(colours / "blue", tmp_path / "usb" / "blue")
    paths = [*colours.rglob("*.png"), *(tmp_path / "usb").rglob("*.png")]
    return write_rows(tmp_path / "list.csv", [{"path": path, "label": path.parent.name} for path in paths])


def paths_in(library):
    with samekind.Library(library) as opened:
        return {entry.path for entry in opened.audit().entries}


def test_a_fit_refuses_an_unplugged_disk_unless_removals_are_allowed(
    fit, manifest, tmp_path, run, tiny_encoder
):
    library = fit(manifest, tmp_path / "library").path
    (tmp_path / "usb").rename(tmp_path / "away")
    command = ["fit", manifest, "-o", library, "--encoder", tiny_encoder]
    for options in ([], ["--dry-run"]):
        assert "If a disk is unplugged" in run(*command, *options, status=2).stderr
    assert len(paths_in(library)) == 12
    run(*command, "--allow-removals")
    assert len(paths_in(library)) == 6


def test_it_refuses_when_it_mends_a_damaged_library_too(fit, manifest, tmp_path):
    library = fit(manifest, tmp_path / "library").path
    next(library.rglob("record.json")).write_bytes(b"")
    (tmp_path / "usb").rename(tmp_path / "away")
    with pytest.raises(OutOfReach):
        fit(manifest, library)


def test_a_disk_that_is_unplugged_while_encoding_stops_the_fit(
    fit, manifest, tmp_path, tiny_encoder, monkeypatch, notes
):
    library = fit(manifest, tmp_path / "library").path
    monkeypatch.setenv("SAMEKIND_CACHE", str(tmp_path / "empty-cache"))
    first, again = (
        samekind.plan(manifest, place, encoder=tiny_encoder, progress=notes)
        for place in (tmp_path / "new", library)
    )
    (tmp_path / "usb").rename(tmp_path / "away")
    with pytest.raises(OutOfReach):
        again.run()
    assert (len(paths_in(library)), first.run().info().items) == (12, 6)
    assert "Skipped during the fit: 6 files" in notes.text


def test_a_source_that_is_left_out_is_dropped_only_while_its_files_are_there(
    fit, colours, tmp_path, paint, notes
):
    for seed in range(3):
        paint(tmp_path / "usb" / "red" / f"{seed}.png", seed=20 + seed)
    library = fit([colours, tmp_path / "usb"], tmp_path / "library").path
    (tmp_path / "usb").rename(tmp_path / "away")
    with pytest.raises(OutOfReach, match="The domain usb has lost 3 of its 3 items"):
        fit(colours, library)
    (tmp_path / "away").rename(tmp_path / "usb")
    assert fit(colours, library, progress=notes).info().items == 12
    assert "No longer among the library's sources" in notes.text


def test_a_source_that_has_moved_is_fitted_without_removals(painted, fit, colours, tmp_path):
    assert fit(colours.rename(tmp_path / "elsewhere"), painted.path).info().items == 12


def test_a_folder_is_listed_once_however_many_of_its_files_are_gone(fit, manifest, tmp_path, monkeypatch):
    library, listed, walk = fit(manifest, tmp_path / "library"), [], os.walk
    for number in range(4):
        (tmp_path / "usb" / "blue" / f"{number}.png").unlink()
    monkeypatch.setattr(removals.os, "walk", lambda folder: listed.append(folder) or walk(folder))
    assert (len(library.update().removed), len(listed)) == (4, 1)


def test_an_audit_does_not_replace_its_library_s_sources(painted, fit, colours, tmp_path, paint):
    painted.audit().to_csv(audit := tmp_path / "audit.csv")
    with pytest.raises(samekind.InputError, match="Fit the audit into a new library"):
        fit(audit, painted.path, columns={"label": "suggested_label"})
    paint(colours / "red" / "new.png", seed=9)
    assert len(painted.update().added) == 1
    for _ in range(2):
        assert fit(audit, tmp_path / "new", columns={"label": "suggested_label"}).info().items == 12


@pytest.fixture(params=["folder", "manifest"])
def project(request, fit, colours, tmp_path):
    """A library beside its source, and an archive that has an older source of that name."""
    home = tmp_path.resolve() / "project"
    source = shutil.move(colours, home / "colours")
    for place in (home, home.with_name("archive")):
        if place != home:
            shutil.copytree(source, place / "colours")
            (place / "colours" / "red" / "5.png").unlink()
        rows = [f"{path.relative_to(place)},{path.parent.name}" for path in sorted(place.rglob("*.png"))]
        (place / "list.csv").write_text("\n".join(["path,label", *rows]))
    fit(source if request.param == "folder" else home / "list.csv", home / "library").close()
    return home


def test_a_library_that_moves_alone_keeps_its_sources_beside_their_namesakes(project):
    moved = (project / "library").rename(project.with_name("archive") / "library")
    assert paths_in(moved) == set(project.rglob("*.png"))
    assert not any(vars(samekind.Library(moved).update()).values())
    assert paths_in(moved) == set(project.rglob("*.png"))


def test_a_stranger_is_not_adopted_while_the_source_is_away(project, paint):
    archive = project.with_name("archive")
    for seed, path in enumerate(archive.rglob("*.png")):
        paint(path, (30, 200, 30), seed)
    moved = (project / "library").rename(archive / "library")
    project.rename(project.with_name("unplugged"))
    with pytest.raises(OutOfReach, match="is not there"):
        samekind.Library(moved).update()


def test_a_copy_of_the_library_asks_before_it_follows_a_namesake_that_differs(project):
    archive = project.with_name("archive")
    library = samekind.Library(shutil.copytree(project / "library", archive / "library"))
    with pytest.raises(OutOfReach, match="This library is a copy"):
        library.update()
    assert len(library.update(allow_removals=True).removed) == 1
    assert paths_in(library.path) == set(archive.rglob("*.png"))


def test_a_copy_of_the_whole_project_follows_its_own_files_and_says_so(project, paint, notes):
    copy = shutil.copytree(project, project.with_name("copy"))
    paint(copy / "colours" / "red" / "new.png", seed=9)
    with (copy / "list.csv").open("a") as manifest:
        manifest.write("\ncolours/red/new.png,red")
    assert len(samekind.Library(copy / "library", notes).update().added) == 1
    assert paths_in(copy / "library") == set(copy.rglob("*.png"))
    assert "The library has moved, and so have its sources" in notes.text


def test_a_moved_project_is_followed_though_strangers_have_taken_its_place(project, paint):
    moved = project.rename(project.with_name("moved"))
    shutil.copytree(project.with_name("archive"), project)
    for seed, path in enumerate(project.rglob("*.png")):
        paint(path, (30, 200, 30), seed)
    assert not any(vars(samekind.Library(moved / "library").update()).values())
    assert paths_in(moved / "library") == set(moved.rglob("*.png"))


def test_a_library_that_is_copied_out_of_its_source_folder_keeps_that_source(fit, colours, tmp_path):
    fit(colours, colours / "library").close()
    copy = shutil.copytree(colours / "library", tmp_path / "backups" / "library")
    assert not any(vars(samekind.Library(copy).update()).values())
