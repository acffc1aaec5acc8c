"""An update takes over what still holds. It is checked against one that works everything out again."""

import shutil
from contextlib import closing

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image, ImageOps

import samekind
from samekind.arrays import unit
from samekind.bench.speed.libraries import fit_sources, write_files
from samekind.library.build import no_class, update
from samekind.library.store.catalogue import Catalogue
from samekind.library.store.rows import NEW
from samekind.library.store.snapshot import Snapshot
from samekind.library.store.tables import Tables

TINTS = {"red": (200, 60, 60), "blue": (60, 60, 200)}
EDITS = ["add", "replace", "copy", "resave", "mirror", "rename", "refile", "move", "delete", "review"]


def blotches(path, seed):
    """Save a picture in its folder's tint that is like no other."""
    levels = np.random.default_rng(seed).normal(TINTS[path.parent.name], 40, size=(6, 6, 3))
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(levels.clip(0, 255).astype(np.uint8)).resize((96, 96), Image.Resampling.BICUBIC).save(
        path
    )


@pytest.fixture
def photos(tmp_path):
    for number in range(40):
        folder = tmp_path / "photos" / ("studio", "street")[number % 2] / ("red", "blue")[number // 20]
        blotches(folder / f"{number}.png", number)
    return tmp_path.resolve() / "photos"


def edit(name, path, number, libraries):
    new = path.with_name(f"{path.stem}-{number}.png")
    if name in ("add", "replace"):
        blotches(new if name == "add" else path, 100 + number)
    elif name == "copy":
        shutil.copy(path, new)
    elif name == "resave":
        Image.open(path).resize((80 - number, 80 - number), Image.Resampling.BICUBIC).save(new)
    elif name == "mirror":
        ImageOps.mirror(Image.open(path)).save(new)
    elif name == "rename":
        path.rename(new)
    elif name == "refile":
        path.rename(path.parents[1] / ({*TINTS} - {path.parent.name}).pop() / new.name)
    elif name == "move":
        (folder := path.parents[2] / "garden" / path.parent.name).mkdir(parents=True, exist_ok=True)
        path.rename(folder / new.name)
        (folder.parent / "red").mkdir(exist_ok=True)
        (folder.parent / "blue").mkdir(exist_ok=True)
    elif name == "delete":
        path.unlink()
    else:
        for library in libraries:
            library.decide({entry.id: "red" for entry in library.audit().entries if entry.path == path})


def update_from_scratch(library):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(update, "_origins", lambda before, found: np.full(len(found.items), NEW))
        patch.setattr(update, "_has_stamp", lambda location, stamp: False)
        patch.setattr(
            Catalogue, "tables", lambda catalogue: Tables.empty()._replace(items=catalogue.item_table())
        )
        return library.update(allow_removals=True)


def assert_same(library, reference):
    assert library.audit().entries == reference.audit().entries
    assert library.info() == reference.info()
    with closing(Snapshot(library.path, thorough=True)) as one, closing(Snapshot(reference.path)) as other:
        for name in ("features", "domains", "vectors"):
            np.testing.assert_array_equal(*(getattr(s.generation.arrays, name) for s in (one, other)))
        first = one.generation.catalogue.entry(0).id
    for by in ("class", "look"):
        hits, expected = (which.search(item=first, by=by, k=5) for which in (library, reference))
        assert [hit.score for hit in hits] == pytest.approx([hit.score for hit in expected], abs=1e-5)


# Few places, so that an edit often meets the copies that an earlier one made.
@settings(max_examples=8, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.lists(st.tuples(st.sampled_from(EDITS), st.integers(0, 3)), min_size=2), min_size=3))
def test_any_history_gives_the_library_that_working_it_all_out_again_gives(
    fit, photos, tmp_path_factory, history
):
    home = tmp_path_factory.mktemp("history").resolve()
    folder = shutil.copytree(photos, home / "photos")
    library, reference = (fit(folder, home / name, method="none") for name in ("library", "reference"))
    for step, edits in enumerate(history[:4]):
        for number, (name, place) in enumerate(edits[:5], 5 * step):
            path = sorted(folder.rglob("*.png"), key=lambda path: path.name)[place]
            edit(name, path, number, (library, reference))
        changes, expected = library.update(allow_removals=True), update_from_scratch(reference)
        assert vars(changes) | {"encoded": 0} == vars(expected) | {"encoded": 0}
        assert_same(library, reference)


def test_copies_stay_together_when_the_picture_that_they_were_made_from_goes(fit, photos, tmp_path):
    library, original = fit(photos, tmp_path / "library"), photos / "studio" / "red" / "0.png"
    for number, name in enumerate(("resave", "resave", "mirror")):
        edit(name, original, number, [])
        library.update()
    original.unlink()
    library.update()
    (group,) = library.audit().duplicates()
    variations = {entry.path.stem: entry.variation for entry in group.entries}
    assert variations == {"0-0": None, "0-1": None, "0-2": "mirrored"}


def test_an_update_that_finds_no_change_writes_nothing(fit, photos, tmp_path):
    def files():
        paths = (path for path in library.path.rglob("*") if path.is_file() and path.suffix != ".lock")
        return {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in paths}

    library = fit(photos, tmp_path / "library")
    library.decide({1: "red"})
    library.update()
    before = files()
    (photos / "studio" / "red" / "0.png").touch()
    assert not any(vars(library.update()).values())
    assert files() == before


def test_a_change_to_a_manifest_s_rows_alone_is_written(fit, photos, tmp_path):
    manifest = photos / "list.csv"
    rows = [f"{path},{path.parent.name}" for path in photos.rglob("*.png")]
    manifest.write_text("\n".join(["path,label", *rows]))
    library = fit(manifest, tmp_path / "library", method="none")
    manifest.write_text("\n".join(["path,label", *rows, "lost.png,red"]))
    library.update()
    assert [one.path.name for one in samekind.Library(library.path).info().skipped] == ["lost.png"]


@pytest.mark.parametrize("name", ["features.npy", "features-added.npy", "vectors-places.npy"])
def test_damage_to_a_file_that_was_taken_over_or_to_its_layer_is_found(fit, photos, tmp_path, name):
    with fit(photos, tmp_path / "library", method="none") as library:
        blotches(photos / "studio" / "red" / "0.png", 99)
        library.update()
    (file,) = library.path.rglob(name)
    file.write_bytes(file.read_bytes()[:-1] + b"\x55")
    with pytest.raises(samekind.InputError, match=f"{name} is damaged"):
        samekind.Library(library.path)


def test_a_large_library_finds_a_new_item_of_no_class_among_a_sample_and_keeps_the_earlier_ones(
    tmp_path, monkeypatch, rows_of, write_rows
):
    random, rows = np.random.default_rng(0), []
    centres = random.normal(size=(11, 400))

    def add(name, looks, labels):
        paths = write_files(tmp_path / name, unit(centres[looks] + random.normal(size=(len(looks), 400))))
        rows.extend({"path": path, "label": f"class{n}"} for path, n in zip(paths, labels, strict=True))
        write_rows(tmp_path / "list.csv", rows)
        return paths

    monkeypatch.setattr(no_class, "MOST_JUDGED_AGAIN", 100)
    add("fitted", [*range(8)] * 110, [*range(8)] * 110)
    library = fit_sources(tmp_path, "none")
    (first,) = add("first", [8], [0])
    library.update()
    second, *_ = add("second", [9, 0, 1, 2, *[10] * 20], [1, 0, 1, 2, *[10] * 20])  # and a new class
    library.update()
    assert {entry.path for entry in library.audit().no_class} == {first, second}
