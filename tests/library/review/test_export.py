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
    assert list(rows[0]) == ["SKU", "Bild", "Farbe", "split", "Marge €", "samekind_review", "samekind_key"]
    assert [";".join([*row.values()][:-1]) for row in (*rows[:4], *rows[10:])] == [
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
    assert (reviewed.corrected, reviewed.confirmed, reviewed.unchanged) == (1, 0, 0)
    assert library.info().classes == {"blue": 8, "red": 1}


def test_a_folder_is_exported_with_its_domains_and_test_items(fit, colours, paint, tmp_path, rows_of):
    paint(colours / "red" / "test" / "9.png")
    fit(colours, tmp_path / "library").export(tmp_path / "new.csv")
    rows = {row.pop("path"): list(row.values())[:-1] for row in rows_of(tmp_path / "new.csv")}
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


def test_the_unedited_rows_of_an_old_export_undo_nothing(
    library, manifest, colours, tmp_path, rows_of, write_rows
):
    library.export(tmp_path / "old.csv")
    library.decide({1: "red"})
    (colours / "blue" / "4.png").rename(colours / "blue" / "renamed.png")
    edited = (
        manifest.read_bytes()
        .replace(b"blue\\4.png", b"blue\\renamed.png")
        .replace(b"3.png;red", b"3.png;blue")
    )
    manifest.write_bytes(edited)
    library.update()
    rows = [row | {"decision": "keep", "true label": "red"} for row in rows_of(tmp_path / "old.csv")]
    rows[9]["Farbe"], rows[8]["samekind_review"], rows[1]["samekind_review"] = "red", "Set aside", ""
    library.review(write_rows(tmp_path / "old.csv", rows))
    assert {e.id: e.label for e in library.audit().reviewed} == {1: "red", 3: None, 9: None, 10: "red"}


def test_a_review_is_exported_after_its_item_has_become_a_test_item(library, manifest, tmp_path, rows_of):
    manifest.write_bytes(manifest.read_bytes().replace(b"0.png;red;train", b"0.png;red;test"))
    library.update()
    library.export(tmp_path / "new.csv")
    assert [rows_of(tmp_path / "new.csv")[0][name] for name in ("Farbe", "split")] == ["blue", "test"]


def test_an_undone_review_is_not_exported_again_from_an_earlier_export(library, fit, tmp_path, rows_of):
    library.export(tmp_path / "new.csv")
    library = fit(tmp_path / "new.csv", library.path, columns={"path": "Bild", "label": "Farbe"})
    library.undo_review()
    library.export(tmp_path / "newer.csv")
    assert not any(row["samekind_review"] for row in rows_of(tmp_path / "newer.csv"))
