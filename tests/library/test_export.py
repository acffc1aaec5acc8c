import pytest

import samekind


@pytest.fixture
def manifest(colours):
    rows = [f"{n};{colour}\\{n}.png;{colour};train;-1,5" for colour in ("red", "blue") for n in range(5)]
    rows += ["5;red/5.png;red;test;=A1", "6;gone.png;Blue;train;", "7;;red;;no photo yet"]
    (colours / "list.csv").write_text("\n".join(["SKU;Bild;Farbe;split;Marge €", *rows]), encoding="cp1252")
    return colours / "list.csv"


@pytest.fixture
def library(fit, manifest, tmp_path):
    library = fit(manifest, tmp_path / "library", columns={"path": "Bild", "label": "Farbe"})
    library.decide({1: "blue", 2: "red", 3: None})
    return library


def test_every_row_and_column_is_kept_and_only_reviewed_labels_change(library, manifest, run, rows_of):
    assert "3 reviewed items" in run("export", library.path, "-o", manifest.with_name("new.csv")).stdout
    rows = rows_of(manifest.with_name("new.csv"))
    assert list(rows[0]) == ["SKU", "Bild", "Farbe", "split", "Marge €", "samekind_review"]
    assert [";".join(row.values()) for row in (*rows[:4], *rows[10:])] == [
        "0;red\\0.png;blue;train;-1,5;corrected",
        "1;red\\1.png;red;train;-1,5;confirmed",
        "2;red\\2.png;;train;-1,5;set aside",
        "3;red\\3.png;red;train;-1,5;",
        "5;red/5.png;red;test;'=A1;",
        "6;gone.png;Blue;train;;",
        "7;;red;;no photo yet;",
    ]


def test_an_export_elsewhere_fits_to_the_reviewed_labels_and_restores_the_reviews(library, fit, tmp_path):
    library.export(exported := tmp_path / "out" / "new.csv")
    again = fit(exported, tmp_path / "again", columns={"path": "Bild", "label": "Farbe"})
    assert {e.path: e.label for e in again.audit().entries} == {
        e.path: e.label for e in library.audit().entries
    }
    (tmp_path / "copy.csv").write_bytes(exported.read_bytes())
    again.review(tmp_path / "copy.csv")
    assert {(e.path, e.label) for e in again.audit().reviewed} == {
        (e.path, e.label) for e in library.audit().reviewed
    }


def test_only_the_edited_rows_of_an_export_become_reviews(library, tmp_path, rows_of, write_rows):
    library.export(tmp_path / "new.csv")
    library.decide({5: "blue"})
    rows = rows_of(tmp_path / "new.csv")
    rows[3]["Farbe"] = "blue"
    reviewed = library.review(write_rows(tmp_path / "new.csv", rows))
    assert (reviewed.corrected, reviewed.confirmed, reviewed.unchanged) == (1, 0, 3)
    assert library.info().classes == {"blue": 8, "red": 1}


def test_a_folder_is_exported_with_its_domains_and_test_items(fit, colours, paint, tmp_path, rows_of):
    paint(colours / "red" / "test" / "9.png")
    fit(colours, tmp_path / "library").export(tmp_path / "new.csv")
    rows = {row.pop("path"): list(row.values()) for row in rows_of(tmp_path / "new.csv")}
    assert len(rows) == 13
    assert rows[str(colours / "red" / "test" / "9.png")] == ["red", "colours", "test", ""]


def test_no_export_loses_somebody_s_edits(library, manifest, tmp_path):
    library.export(tmp_path / "new.csv")
    with pytest.raises(samekind.InputError, match="pass --overwrite"):
        library.export(tmp_path / "new.csv")
    library.export(tmp_path / "new.csv", overwrite=True)
    for kept in (manifest, library.path / "reviews.sqlite"):
        with pytest.raises(samekind.InputError, match="is not overwritten"):
            library.export(kept, overwrite=True)
    manifest.write_bytes(manifest.read_bytes() + b"\n8;blue/5.png;blue;train;")
    with pytest.raises(samekind.InputError, match="has been edited since"):
        library.export(tmp_path / "newer.csv")
