"""Results as data frames, and as a notebook shows them."""

import base64
import io
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import samekind

MARKUP = '<img src=x onerror="alert(1)">'


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.pictures, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        assert tag in ("div", "p", "figure", "figcaption", "img")
        if tag == "img":
            jpeg = dict(attributes)["src"].removeprefix("data:image/jpeg;base64,")
            self.pictures.append(Image.open(io.BytesIO(base64.b64decode(jpeg))))

    def handle_data(self, data):
        self.text += data + "\n"


@pytest.fixture
def shelf(tmp_path, paint):
    """A library of 15 red and 15 blue pictures, in which item 1 is red and filed with the blue."""
    colours = [(200, 30, 30)] * 15 + [(30, 30, 200)] * 15
    paths = [paint(tmp_path / f"{seed}.png", colour, seed) for seed, colour in enumerate(colours)]
    table = pd.DataFrame({"path": paths, "label": [MARKUP] + ["007"] * 14 + [MARKUP] * 15, "score": "own"})
    vectors = [np.asarray(Image.open(path).resize((2, 2))).ravel() - 100.0 for path in paths]
    with samekind.fit(table, tmp_path / "library", embeddings=vectors) as library:
        yield library


@pytest.mark.parametrize("backend", ["pandas", "polars", "pyarrow"])
def test_audits_and_hits_are_frames_with_numbers_as_numbers(shelf, backend):
    def columns(frame):
        return {name: np.asarray(frame[name]).tolist() for name in ("id", "flagged", "p_wrong", "path")}

    audit, results = shelf.audit(), shelf.search(item=20, k=3)
    for frame, entries in ((audit.to_frame(backend), audit.entries), (results.to_frame(backend), results)):
        assert type(frame).__module__.startswith(backend)
        assert columns(frame) == {
            "id": [entry.id for entry in entries],
            "flagged": [entry.flagged for entry in entries],
            "p_wrong": pytest.approx([entry.p_wrong for entry in entries]),
            "path": [str(entry.path) for entry in entries],
        }
    hits = results.to_frame(backend)
    assert np.asarray(hits["score"]).tolist() == [hit.score for hit in results]
    assert np.asarray(hits["score (2)"]).tolist() == ["own"] * 3
    assert len(shelf.search(item=1, offset=50).to_frame(backend)) == 0


def test_an_edited_frame_of_the_audit_is_reviewed(shelf):
    frame = shelf.audit().to_frame()
    frame.loc[frame.flagged, "decision"] = frame.suggested_label
    reviewed = shelf.review(frame)
    assert (reviewed.corrected, reviewed.confirmed, shelf.item(1).label) == (1, 0, "007")


def test_a_notebook_shows_a_bounded_number_of_thumbnails_and_labels_as_text(shelf):
    audit, results = shelf.audit(), shelf.search(item=20, k=30)
    shown = Parsed(audit._repr_html_())
    assert f"filed as {MARKUP}" in shown.text
    ((red, _, blue),) = (np.asarray(picture).mean(axis=(0, 1)) for picture in shown.pictures)
    assert red > 150 > blue
    results[0].path.unlink()
    shown = Parsed(results._repr_html_())
    assert len(shown.pictures) == 23
    assert "6 more" in shown.text
    assert repr(audit).startswith("<Audit: 30 items, 1 flagged, about ")
    assert repr(results) == f"<Results: 30 hits for {shelf.item(20).path}>"


def test_predictions_for_a_frame_show_as_thumbnails(shelf):
    predictions = shelf.predict(pd.DataFrame({"path": [shelf.item(2).path, shelf.item(20).path]}))
    assert predictions.to_frame().label.tolist() == ["007", MARKUP]
    shown = Parsed(predictions._repr_html_())
    assert (len(shown.pictures), MARKUP in shown.text) == (2, True)
    assert repr(predictions) == "<Predictions: 2 files, 0 skipped>"
