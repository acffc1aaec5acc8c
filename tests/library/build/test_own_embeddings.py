import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import samekind
from samekind import InputError


def embed(path):
    return np.asarray(Image.open(path).resize((3, 3)), dtype=float).ravel() - 100


@pytest.fixture
def paths(colours, paint, monkeypatch):
    """The red and blue pictures and a misfiled one, from the working folder."""
    monkeypatch.chdir(colours.parent)
    paint(colours / "blue" / "misfiled.png", (200, 30, 30), seed=9)
    return sorted(Path("colours").glob("*/*.png"))


@pytest.fixture
def own(paths):
    with samekind.fit("colours", "library", embeddings={path: embed(path) for path in paths}) as library:
        yield library


def test_own_embeddings_are_audited_searched_reviewed_and_refitted(own, paint, entry_of, decide):
    assert [(e.path.name, e.suggested_label) for e in own.audit().flagged] == [("misfiled.png", "red")]
    vector = embed(paint(Path("query.png"), (30, 30, 200), seed=20))
    for shaped in (vector, 1000 * vector[None], vector.tolist()):
        assert {hit.suggested_label for hit in own.search(vector=shaped, k=5)} == {"blue"}
    red = entry_of(own, "red/2.png")
    assert own.search(item=red.id)[0].id == own.search(red.path, by="look")[0].id == red.id
    assert own.search(vector=embed(red.path), by="look")[0].id == red.id
    decide(own, {"misfiled.png": "red"})
    Path("colours/red/0.png").unlink()
    Path("colours/red/1.png").rename("colours/red/moved.png")
    changes = own.update(refit=True)
    assert (len(changes.removed), len(changes.moved)) == (1, 1)
    with samekind.Library("library") as reopened:
        assert reopened.info().classes == {"blue": 6, "red": 6}
        assert not reopened.audit().flagged


def test_what_needs_the_model_says_what_to_do(own, paths, paint, decide):
    decide(own, {"misfiled.png": "red"})
    new = paint(Path("colours/red/new.png"), seed=30)
    calls = [
        (lambda: own.search(new), r"search\(vector="),
        (lambda: own.query(new.read_bytes()), r"search\(vector="),
        (lambda: own.search(text="a sunny day"), "no text tower"),
        (lambda: own.export_onnx("model.onnx"), "no encoder to export"),
        (lambda: own.search(vector=[1.0, 2.0]), "is 2 wide, and the library's embeddings are 27"),
        (lambda: own.search(vector=np.zeros(27)), "all zeros"),
        (own.update, r"new\.png.*fit onto the library again"),
    ]
    for call, message in calls:
        with pytest.raises(InputError, match=message):
            call()
    with samekind.fit("colours", "library", embeddings={one: embed(one) for one in [*paths, new]}) as again:
        assert again.info().classes == {"blue": 6, "red": 8}


def test_every_form_of_the_embeddings_gives_the_same_verdicts(own, paths):
    vectors = np.stack([embed(path) for path in paths])
    frame = pd.DataFrame({"path": paths, "label": [one.parent.name for one in paths], "v": list(vectors)})
    Path("out").mkdir()
    np.savez("out/vectors.npz", paths=[str(path) for path in paths[::-1]], vectors=vectors[::-1])
    np.save("vectors.npy", vectors)
    forms = [(frame, vectors), (frame, frame.v), (frame, "vectors.npy"), ("colours", "out/vectors.npz")]
    expected = {entry.path: entry.p_wrong for entry in own.audit().entries}
    for number, (source, embeddings) in enumerate(forms):
        with samekind.fit(source, f"library{number}", embeddings=embeddings) as library:
            assert {e.path: e.p_wrong for e in library.audit().entries} == pytest.approx(expected, abs=1e-4)


def test_meshes_copies_and_unreadable_files_go_along(paths):
    embeddings = {path: embed(path) for path in paths}
    for number, path in enumerate(paths):
        mesh = path.with_suffix(".obj")
        mesh.write_text(f"v 0 0 0\nv 1 0 0\nv 0 1 {number}\nv 0 0 1\nf 1 2 3\nf 1 2 4\nf 1 3 4")
        embeddings[mesh] = embed(path) + 5
    shutil.copy("colours/red/0.png", "colours/red/copy.png")
    Path("colours/red/cut.png").write_bytes(paths[0].read_bytes()[:300])
    with samekind.fit("colours", "library", embeddings=embeddings) as library:
        library.update(refit=True)
        assert [one.path.name for one in library.info().skipped] == ["cut.png"]
        assert library.info().domains == {"colours/image": 14, "colours/mesh": 13}
        hits = library.search(vector=embed("colours/red/3.png"), in_domain="colours/mesh", k=3)
        assert {hit.suggested_label for hit in hits} == {"red"}


def test_faulty_embeddings_are_refused(paths):
    good = {path: embed(path) for path in paths}
    np.savez("objects.npz", paths=np.array(paths), vectors=np.ones((13, 4)))
    cases = [
        ("colours", np.ones((13, 4)), "a folder has no order"),
        (paths, np.ones((12, 4)), "12 embeddings for 13 paths"),
        (paths, np.ones(13), r"shape \(13,\)"),
        ("colours", good | {paths[0]: [1.0, 2.0]}, "all of one width"),
        ("colours", good | {paths[0]: np.full(27, np.nan)}, r"no embedding for 1 file \(.*0\.png"),
        ("colours", {1: [1.0, 2.0]}, "keys"),
        ("colours", "objects.npz", "plain arrays"),
        ("colours", "missing.npz", "cannot be opened"),
    ]
    for source, embeddings, message in cases:
        with pytest.raises(InputError, match=message):
            samekind.plan(source, "library", embeddings=embeddings)
    with pytest.raises(InputError, match="takes the place of an encoder"):
        samekind.plan("colours", "library", embeddings=good, adapt=True)


def test_the_command_loads_and_downloads_no_model(paths, monkeypatch):
    np.savez("vectors.npz", paths=list(map(str, paths)), vectors=list(map(embed, paths)))
    monkeypatch.setenv("HF_HOME", "no-models")
    monkeypatch.setenv("SAMEKIND_CACHE", "empty-cache")
    words = ["-X", "importtime", "-m", "samekind", "fit", "colours", "-o", "library", "--embeddings"]
    done = subprocess.run([sys.executable, *words, "vectors.npz"], capture_output=True, text=True, check=True)
    assert "Nothing to encode" in done.stdout
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "numpy" in imported
    assert not imported & {"torch", "onnxruntime", "huggingface_hub", "pandas"}
