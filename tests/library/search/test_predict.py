import json
import shutil
import weakref
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import samekind
from samekind import InputError
from samekind.demo import write_synthetic

RED, GREEN, BLUE = (200, 30, 30), (30, 200, 30), (30, 30, 200)


@pytest.fixture
def pile(tmp_path, paint):
    """New pictures at several depths, under misleading folders, and beside files of boxes and of labels."""
    folder = tmp_path.resolve() / "pile"
    paint(folder / "a.png", RED, 20)
    paint(folder / "red" / "b.png", BLUE, 21)
    paint(folder / "test" / "x" / "y" / "c.png", RED, 22)
    (folder / "a.txt").write_text("0 0.5 0.5 0.2 0.2\n")
    (folder / "_classes.csv").write_text("filename,cat,dog\na.png,1,1\n")
    (folder / "broken.png").write_bytes(b"")
    return folder


def test_every_file_of_a_folder_is_classified_whatever_its_layout(painted, pile, notes):
    notes.text = ""
    predictions = painted.predict(pile)
    assert {one.path.name: one.label for one in predictions} == {
        "a.png": "red",
        "b.png": "blue",
        "c.png": "red",
    }
    assert [one.path.name for one in predictions.skipped] == ["broken.png"]
    assert predictions.calibrated
    assert "had no domain" not in notes.text


def test_a_picture_gets_one_answer_however_it_is_given(painted, pile):
    file = pile / "red" / "b.png"
    (pile / "list.csv").write_text("path,label\nred/b.png,red\n")
    with Image.open(file) as image:
        forms = [file, image, np.asarray(image), file.read_bytes(), pile / "list.csv"]
        predictions = painted.predict(iter(forms))
        assert painted.predict(np.asarray(image))[0].label == "blue"
    assert [(one.path, one.label) for one in predictions] == [
        (path, "blue") for path in (file, None, None, None, file)
    ]
    assert [one.confidence for one in predictions] == pytest.approx([predictions[0].confidence] * 5, abs=1e-4)


@pytest.mark.parametrize("sources", [3, None, [], [b"no picture"], [[1, 2]]])
def test_what_is_no_picture_is_an_input_error(library, sources):
    with pytest.raises(InputError):
        library.predict(sources)


def test_new_drawings_are_classified_and_a_stranger_is_none_of_them(library, tmp_path, paint):
    truth = write_synthetic(tmp_path.resolve() / "new", each=2, domains=["sketch"])
    *drawings, stranger = library.predict([*truth, paint(tmp_path / "blotches.png", GREEN)])
    assert np.mean([one.label == truth[one.path] for one in drawings]) > 0.9
    assert np.mean([one.known for one in drawings]) > 0.7
    assert not stranger.known


def test_renamed_and_merged_classes_go_under_their_present_names(fit, colours, paint, tmp_path):
    for seed in range(6):
        paint(colours / "green" / f"{seed}.png", GREEN, seed)
    queries = [paint(tmp_path / f"{row}.png", colour, 30) for row, colour in enumerate((RED, GREEN, BLUE))]
    library = fit(colours, tmp_path / "library")
    library.rename("red", "Warm")
    library.rename("green", "blue")
    assert [one.label for one in library.predict(queries)] == ["Warm", "blue", "blue"]
    library.rename("blue", "warm")
    with pytest.raises(InputError, match="fewer than two classes"):
        library.predict(queries)


def test_a_suggestion_has_the_confidence_that_predict_gives(fit, colours, paint, tmp_path, entry_of):
    fitted = paint(colours / "fitted.png", (130, 30, 100), 40)
    library = fit(colours, tmp_path / "library")
    outside = paint(tmp_path / "added.png", (100, 30, 130), 41)
    (before,) = library.predict(outside)
    shutil.copy(outside, colours)
    library.update()
    confidence = library.audit().confidence
    assert confidence[entry_of(library, "added.png").id] == pytest.approx(before.confidence, abs=1e-4)
    assert confidence[entry_of(library, "fitted.png").id] == library.predict(fitted)[0].confidence


def test_a_fit_that_has_not_calibrated_says_so(fit, colours, pile, tmp_path, notes):
    predictions = fit(colours, tmp_path / "library", method="none", progress=notes).predict(pile / "a.png")
    assert (predictions[0].label, predictions.calibrated) == ("red", False)
    assert "has not calibrated the confidence" in notes.text


def test_a_library_of_ones_own_embeddings_predicts_from_vectors(colours, tmp_path):
    def embed(colour):
        return np.ravel(colour).astype(float) - 100

    embeddings = {path: embed(Image.open(path).resize((1, 1))) for path in colours.rglob("*.png")}
    with samekind.fit(colours, tmp_path / "library", embeddings=embeddings) as library:
        predictions = library.predict(vectors=np.stack([embed(BLUE), embed(RED)]))
    assert predictions.to_frame()["label"].tolist() == ["blue", "red"]


def test_a_notebook_shows_each_file_with_its_class(painted, pile):
    page = painted.predict(pile)._repr_html_()
    assert page.count("<img") == 3
    assert "b.png" in page


def test_the_command_prints_a_table_or_json_and_writes_a_csv(painted, pile, run, rows_of, tmp_path):
    assert "c.png" in run("predict", painted.path, pile).stdout
    done = run("predict", painted.path, pile, "--csv", tmp_path / "classes.csv", "--json")
    printed, rows = list(map(json.loads, done.stdout.splitlines())), rows_of(tmp_path / "classes.csv")
    assert list(rows[0]) == list(printed[0]) == ["path", "label", "confidence", "known"]
    assert [(Path(row["path"]).name, row["label"]) for row in rows] == [
        ("a.png", "red"),
        ("b.png", "blue"),
        ("c.png", "red"),
    ]
    assert [json.loads(row["known"]) for row in rows] == [one["known"] for one in printed]
    assert "broken.png" in done.stderr
    assert (
        "--overwrite"
        in run("predict", painted.path, pile, "--csv", tmp_path / "classes.csv", status=2).stderr
    )
    with samekind.Library(painted.path) as reopened:
        assert reopened.info().items == 12


def test_a_batch_of_pictures_is_classified_and_a_generator_s_are_not_all_held(painted, pile):
    batch = np.stack([np.asarray(Image.open(pile / name)) for name in ("a.png", "red/b.png") * 3])
    given, most_alive = [], 0

    def pictures():
        nonlocal most_alive
        for pixels in batch:
            most_alive = max(most_alive, sum(one() is not None for one in given))
            picture = Image.fromarray(pixels)
            given.append(weakref.ref(picture))
            yield picture

    for sources in (batch, pictures()):
        assert [one.label for one in painted.predict(sources)] == ["red", "blue"] * 3
    assert most_alive <= 2
