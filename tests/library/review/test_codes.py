"""Codes, -1 and shared pictures, through a whole fit, update, audit, review and export."""

import shutil
from pathlib import Path

import pytest

import samekind

COLOURS = [(200, 30, 30), (30, 30, 200)]


@pytest.fixture
def listed(tmp_path, paint, write_rows):
    def listed(labels, *further):
        """A manifest of six pictures for each of two labels."""
        rows = [
            {"path": paint(tmp_path / f"{side}-{seed}.png", colour, seed).name, "label": label, "object": ""}
            for side, (label, colour) in enumerate(zip(labels, COLOURS, strict=True))
            for seed in range(6)
        ]
        return write_rows(tmp_path / "list.csv", [*rows, *further])

    return listed


@pytest.mark.parametrize("codes", [("A", "a"), ("aB3x", "Ab3X"), ("10-12", "10_12")])
def test_codes_stay_two_classes(fit, listed, tmp_path, rows_of, write_rows, codes):
    library, (first, second) = fit(listed(codes), tmp_path / "library"), codes
    library.audit().to_csv(audit := tmp_path / "audit.csv")
    rows = rows_of(audit)
    next(row for row in rows if row["given_label"] == second)["given_label"] = first
    assert library.review(write_rows(audit, rows)).corrected == 1
    library.update(refit=True)
    assert library.info().classes == {first: 7, second: 5}
    assert [len(library.search(item=1, k=99, label=code)) for code in codes] == [7, 5]
    library.export(tmp_path / "export.csv")
    assert fit(tmp_path / "export.csv", tmp_path / "again").info().classes == {first: 7, second: 5}
    library.rename(second, "other")
    assert library.info().classes == {first: 7, "other": 5}


def test_a_code_may_be_typed_in_another_case_if_that_leaves_no_doubt(fit, listed, tmp_path):
    library = fit(listed(["aB3x", "Qz9K"]), tmp_path / "library")
    library.decide({1: "qz9k"})
    assert len(library.search(item=1, k=99, label="QZ9k")) == 7


def test_minus_one_stays_unlabelled(fit, listed, tmp_path, paint, rows_of):
    paint(tmp_path / "new.png", COLOURS[1], 9)
    library = fit(listed(["0", "1"], {"path": "new.png", "label": "-1"}), tmp_path / "library")
    library.update()
    library.export(tmp_path / "export.csv")
    for one in (library, fit(tmp_path / "export.csv", tmp_path / "again")):
        assert [(e.path.name, e.suggested_label) for e in one.audit().unlabelled] == [("new.png", "1")]


@pytest.mark.parametrize("pair_by_stem", [False, True])
def test_two_products_that_share_a_picture_both_get_its_review(
    fit, listed, tmp_path, paint, rows_of, decide, pair_by_stem
):
    paint(tmp_path / "shared.png", COLOURS[1], 9)
    rows = [{"path": "shared.png", "label": "red", "object": sku} for sku in ("SKU-1", "SKU-2")]
    library = fit(listed(["red", "blue"], *rows), tmp_path / "library", pair_by_stem=pair_by_stem)
    decide(library, {"shared.png": "blue"})
    library.update()
    assert [entry.object for entry in library.audit().reviewed] == ["SKU-1 | SKU-2"]
    library.export(tmp_path / "export.csv")
    exported = [(row["object"], row["label"]) for row in rows_of(tmp_path / "export.csv")[-2:]]
    assert exported == [("SKU-1", "blue"), ("SKU-2", "blue")]


@pytest.fixture
def old(tmp_path):
    """Format 1, with splits, codes for classes and file names, a renamed class, and an audit of that time."""
    home = shutil.copytree(Path(__file__).parents[1] / "formats" / "1-codes", tmp_path.resolve() / "project")
    with samekind.Library(home / "library") as library:
        yield library


def test_a_code_that_was_renamed_in_format_1_keeps_its_reviews(old, reviews_in):
    for _ in range(2):
        assert reviews_in(old) == {"files/bQ0z.png": "10-12"}
        old.update()


def test_an_audit_from_format_1_decides_only_what_was_edited(old, rows_of, write_rows, reviews_in):
    rows = rows_of(audit := old.path.with_name("audit.csv"))
    old.audit().to_csv(shutil.copy(audit, audit.with_name("replaced.csv")))
    next(row for row in rows if row["path"].endswith("rQ1z.png"))["decision"] = "keep"
    next(row for row in rows if row["path"].endswith("rQ2z.png"))["given_label"] = "Ab3X"
    reviewed = old.review(write_rows(audit, rows))
    assert (reviewed.confirmed, reviewed.corrected, reviewed.unchanged) == (1, 1, 0)
    assert reviews_in(old) == {"files/bQ0z.png": "10-12", "files/rQ1z.png": "10-12", "files/rQ2z.png": "Ab3X"}


def test_format_1_gives_splits_and_confidences_and_gains_its_test_items_by_an_update(old):
    audit = old.audit()
    assert sorted(entry.split for entry in audit.entries) == ["holdout"] * 2 + ["train"] * 8
    assert all(0.5 < audit.confidence[entry.id] <= 1 for entry in audit.entries)
    assert [entry.split for entry in old.update().added] == ["test", "test"]
    assert (old.info().items, old.info().test_items) == (8, 4)
