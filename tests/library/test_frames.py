import io
import os
import shutil
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from PIL import Image

import samekind
from samekind import InputError
from samekind.library.sources import ReadOptions, source_paths

CSV = """path,label,split,price,weight,note
colours/red/0.png,7,train,49.0,0.1,"a, ""b"" c"
colours/red/1.png,,train,5.0,,=1+1
colours/blue/0.png,12,test,8.0,2.5,
,12,train,1.0,1.5,no file
"""


@pytest.fixture(autouse=True)
def in_project(colours, monkeypatch):
    monkeypatch.chdir(colours.parent)


@pytest.fixture
def frame():
    paths = sorted(Path("colours").glob("*/*.png"))
    return pd.DataFrame({"path": paths, "label": [path.parent.name for path in paths]})


def items_of(source, **columns):
    home = Path.cwd() / ".home"
    paths = source_paths(source, columns, home=home)
    return ReadOptions(columns=columns).collection(paths, samekind.Progress(), home).items


def kept(library):
    return sorted(path.suffix for path in library.path.glob(".frames/**/*") if path.is_file())


def read_pandas():
    return pd.read_csv(io.StringIO(CSV))


FORMS = {
    "floats for integers": read_pandas,
    "nullable": lambda: read_pandas().astype({"label": "Int64", "weight": "Float32", "note": "string"}),
    "objects": lambda: read_pandas().astype(object),
    "float32": lambda: read_pandas().astype({"weight": "float32", "label": "float32"}),
    "categoricals": lambda: read_pandas().astype({"label": "category", "split": "category"}),
    "paths": lambda: read_pandas().assign(path=lambda table: table.path.map(Path, na_action="ignore")),
    "index of paths": lambda: read_pandas().set_index("path"),
    "index that is a column too": lambda: read_pandas().set_index("path", drop=False),
    "two levels": lambda: read_pandas().set_index(["path", "label"]),
    "filtered": lambda: read_pandas().set_axis([9, 3, 3, 0]),
    "embeddings beside": lambda: read_pandas().assign(vector=list(np.eye(4))),
    "lists of one label": lambda: read_pandas().assign(label=[np.array([7]), [], (12,), [12]]),
    "polars": lambda: pl.read_csv(CSV.encode()),
    "polars NaN": lambda: pl.read_csv(CSV.encode()).with_columns(
        pl.col("label").cast(float).fill_null(np.nan)
    ),
    "polars categoricals": lambda: pl.read_csv(CSV.encode()).cast({"split": pl.Categorical}),
    "pyarrow": lambda: pa.Table.from_pandas(read_pandas()),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_frame_gives_the_items_of_the_same_table_as_a_csv(form):
    Path("table.csv").write_text(CSV)
    expected = items_of("table.csv")
    assert [item.label for item in expected] == ["7", None, "12"]
    assert items_of(FORMS[form]()) == expected


def test_a_frame_finds_files_by_name_and_takes_other_column_names(colours):
    table = pd.DataFrame({0: [3.0, 4.0], 1: ["x", "y"]})
    items = items_of([table, shutil.copytree(colours / "red", "images")], path="0", label="1")
    assert {item.path.name: item.label for item in items if item.label} == {"3.png": "x", "4.png": "y"}


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (pd.DataFrame({"photo": ["1.png"]}), r'The data frame has no "path" column \(found: photo\)'),
        (pd.DataFrame([["a", "b"]], columns=["path", "path"]), "two columns of one name"),
        (pd.DataFrame({"image": [np.zeros((8, 8))]}), "neither paths nor pictures"),
        (pd.DataFrame({"path": [], "label": []}), "Nothing to read"),
        (pl.DataFrame({"path": ["colours/red/0.png"], "label": [["a", "b"]]}), "several labels"),
    ],
)
def test_a_frame_that_is_no_manifest_gets_a_message(table, message):
    with pytest.raises(InputError, match=message):
        items_of(table)


def test_a_library_of_a_frame_goes_on_without_it_from_any_folder(
    fit, frame, tmp_path, monkeypatch, decide, rows_of, notes
):
    fit(frame, "library").close()
    monkeypatch.chdir("/")
    with samekind.Library(tmp_path / "library") as library:
        decide(library, {"red/0.png": "blue"})
        library.update(refit=True)
        assert library.info().classes == {"blue": 7, "red": 5}
        library.export(tmp_path / "clean.csv")
    assert [Path(row["path"]) for row in rows_of(tmp_path / "clean.csv")] == list(frame.path)
    monkeypatch.chdir(tmp_path)
    with fit(frame[1:], "library", progress=notes) as library:
        assert library.info().classes == {"blue": 6, "red": 5}
        assert kept(library) == [".csv", ".json"]
        assert "No longer" not in notes.text


def test_a_library_of_a_frame_moves_with_its_files_and_then_alone(fit, frame, tmp_path):
    fit(frame, "library").close()
    Path("project").mkdir()
    for name in ("library", "colours"):
        Path(name).rename(Path("project", name))
    for home in ("project/library", "alone"):
        with samekind.Library(Path("project/library").rename(home)) as library:
            changes = library.update()
            assert (changes.removed, changes.added, changes.skipped) == ([], [], [])
            assert library.item(1).path == tmp_path.resolve() / "project/colours/blue/0.png"


@pytest.mark.parametrize(
    "embed", [Path.read_bytes, Image.open, lambda path: {"bytes": path.read_bytes(), "path": path.name}]
)
def test_embedded_pictures_have_their_pixels(frame, embed):
    items = items_of(frame.assign(img=frame.path.map(embed)))
    assert [item.label for item in items] == list(frame.label)
    for item, path in zip(items, frame.path, strict=True):
        assert item.columns == {"path (2)": str(path)}
        np.testing.assert_array_equal(Image.open(item.path), Image.open(path))


def test_embedded_pictures_move_with_the_library_and_go_once_they_are_unused(fit, frame, tiny_encoder):
    table = pl.DataFrame({"image": list(map(Path.read_bytes, frame.path)), "label": list(frame.label)})
    fit(table, "library").close()
    with samekind.Library(Path("library").rename("moved")) as library:
        assert library.update().removed == []
        assert kept(library).count(".png") == 12
    with fit(table[2:], "moved") as library:
        assert kept(library).count(".png") == 10
        overtaken = samekind.plan(table, "moved", encoder=tiny_encoder)
        library.update()
        with pytest.raises(InputError, match="Fit again"):
            overtaken.run()
        assert all(entry.path.exists() for entry in library.audit().entries)


def test_pictures_that_have_left_a_parquet_file_leave_the_library_and_notes_come_once(fit, frame, notes):
    table = pl.DataFrame({"image": list(map(Path.read_bytes, frame.path)), "class": list(frame.label)})
    table.write_parquet("set.parquet")
    with fit("set.parquet", "library", progress=notes) as library:
        table[1:].write_parquet("set.parquet")
        notes.text = ""
        library.update(refit=True)
        assert notes.text.count('"class" is the label') == 1
        assert set(library.path.glob(".embedded/*/*")) == {entry.path for entry in library.audit().entries}
        assert library.info().items == 11


@pytest.fixture
def left_behind(tmp_path, monkeypatch):
    """A function that lists the tables and pictures that have come into the temporary folder or the cache."""
    (tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    folders = (tmp_path / "temporary", Path(os.environ["SAMEKIND_CACHE"]))

    def files():
        return {file for folder in folders for file in folder.rglob("*") if file.suffix in (".csv", ".png")}

    before = files()
    return lambda: files() - before


def test_what_is_only_read_leaves_no_table_or_picture_behind(painted, frame, left_behind):
    table = pl.DataFrame({"image": list(map(Path.read_bytes, frame.path)), "label": list(frame.label)})
    table.write_parquet("set.parquet")
    for source in (table, "set.parquet"):
        assert painted.evaluate(source, split="all").map_within > 0.9
        assert [one.label for one in painted.predict(source) if one.path.exists()] == list(frame.label)
        embedding = painted.embed(source)
        assert all(path.exists() for path in embedding.paths)
        del embedding
        assert left_behind() == set()
    results = [painted.embed(frame), painted.predict(frame), painted.review(frame[:1])]
    with pytest.raises(InputError):
        painted.review(table)
    assert (len(results[1]), left_behind()) == (12, set())


def test_the_same_frame_of_decisions_is_recorded_once(painted, frame):
    decisions = frame[:1].assign(label="red")
    assert [painted.review(decisions).batch is None for _ in range(2)] == [False, True]


def test_a_manifest_of_ones_own_may_lie_in_a_folder_called_frames():
    Path(".frames").mkdir()
    Path(".frames/labels.csv").write_text("path,label\n../colours/red/0.png,red")
    assert [item.label for item in items_of(".frames/labels.csv")] == ["red"]


@pytest.mark.parametrize("folder", ["", "/data/upload/1/"])
def test_no_export_goes_where_a_frame_searches_for_its_files(fit, frame, folder):
    assert fit(frame, "by path").export_folder("clean").items == 12
    shutil.rmtree("clean")
    names = [folder + path.rename(path.with_stem(path.parent.name + path.stem)).name for path in frame.path]
    with pytest.raises(InputError, match="reads its files"):
        fit(frame.assign(path=names), "by name").export_folder("clean")


def test_a_copied_library_keeps_its_own_embedded_pictures(fit, frame):
    fit(frame.assign(path=frame.path.map(Path.read_bytes)), "library").close()
    with samekind.Library(shutil.copytree("library", "copy")) as copy:
        copy.update()
        shutil.rmtree("library")
        assert sum(entry.path.exists() for entry in copy.audit().entries) == 12
