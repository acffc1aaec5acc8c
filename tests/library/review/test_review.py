import shutil

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import samekind


def decisions(library):
    return {entry.path.name: entry.label for entry in library.audit().reviewed}


@pytest.fixture
def audit_rows(shop, tmp_path, rows_of):
    shop.library.audit().to_csv(tmp_path / "audit.csv")
    return rows_of(tmp_path / "audit.csv")


def name_in(row):
    return row["path"][-7:]


def as_workbook(path, rows):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Checked in March"])
    for cells in (rows[0].keys(), *(row.values() for row in rows)):
        workbook.active.append([{"true": True, "false": False, "": None}.get(cell, cell) for cell in cells])
    workbook.save(path := path.with_suffix(".xlsx"))
    return path


@pytest.mark.parametrize("saved_as", ["csv", "semicolons", "utf-16", "workbook", "sorted and cut down"])
def test_an_audit_comes_back_from_a_spreadsheet(shop, audit_rows, write_rows, tmp_path, saved_as):
    for row, typed in zip(
        audit_rows, ["accept", " Keep ", "FLOWER", "set aside", "class: house"], strict=False
    ):
        row["decision"] = typed
    expected = [audit_rows[0]["suggested_label"], audit_rows[1]["given_label"], "flower", None, "house"]
    expected = dict(zip(map(name_in, audit_rows), expected, strict=False))
    path = tmp_path / "decided.csv"
    if saved_as == "workbook":
        path = as_workbook(path, audit_rows)
    elif saved_as == "sorted and cut down":
        write_rows(path, [{"Decision": row["decision"], "Path": row["path"]} for row in reversed(audit_rows)])
    else:
        forms = {"csv": {}, "semicolons": {"delimiter": ";", "encoding": "utf-8-sig"}}
        write_rows(path, audit_rows, **forms.get(saved_as, {"delimiter": "\t", "encoding": "utf-16"}))
    shop.library.review(path)
    assert decisions(shop.library) == expected
    assert shop.library.review(path).unchanged == 5
    assert len(shop.library.audit().flagged) == 11


def test_a_label_typed_over_the_old_one_is_a_decision(shop, audit_rows, write_rows, tmp_path):
    first, second = [row for row in audit_rows if row["given_label"] == row["suggested_label"] == "car"][:2]
    first["given_label"], second["suggested_label"] = "tree", "boat"
    shop.library.review(write_rows(tmp_path / "decided.csv", audit_rows))
    assert decisions(shop.library) == {name_in(first): "tree", name_in(second): "boat"}


def test_an_old_audit_means_what_it_showed_after_renames_and_a_refit(shop, audit_rows, write_rows, tmp_path):
    audit_rows[0]["decision"] = "accept"
    first, second = (shop.entries()[name_in(row)] for row in audit_rows[:2])
    shop.library.decide({first.id: first.label, second.id: second.suggested_label})
    first.path.rename(renamed := first.path.with_name("renamed.png"))
    second.path.rename(first.path)
    shop.library.update(refit=True)
    assert shop.library.review(write_rows(tmp_path / "decided.csv", audit_rows)).stale == [first.id]
    shop.library.withdraw([first.id])
    shop.library.review(tmp_path / "decided.csv")
    assert decisions(shop.library) == {
        renamed.name: first.suggested_label,
        first.path.name: second.suggested_label,
    }


@pytest.mark.parametrize(
    ("names", "altered"),
    [
        (("007", "7"), ("7", "7")),
        (("1.50", "2.0"), ("1,5", "2")),
        (("1-2", "SEPT2"), ("02-Jan", "2026-09-02 00:00:00")),
        (("4006381333931", "4006381333948"), ("4.00638E+12", "4.00638E+12")),
        (("true", "=1+1"), ("TRUE", "=1+1")),
    ],
)
def test_labels_that_a_spreadsheet_alters_come_back_whole(
    fit, colours, tmp_path, rows_of, write_rows, names, altered
):
    labels = dict(zip(("red", "blue"), names, strict=True))
    rows = [{"path": path, "label": labels[path.parent.name]} for path in sorted(colours.rglob("*.png"))]
    library = fit(write_rows(tmp_path / "list.csv", rows), tmp_path / "library")
    library.audit().to_csv(tmp_path / "audit.csv")
    rows, saved = rows_of(tmp_path / "audit.csv"), dict(zip(names, altered, strict=True))
    for row in rows:
        row["given_label"] = row["suggested_label"] = saved[row["given_label"].lstrip("'")]
        row["decision"] = {"0.png": "keep", "1.png": "accept"}.get(row["path"][-5:], "")
    assert library.review(write_rows(tmp_path / "decided.csv", rows)).confirmed == 4
    assert [entry.label for entry in library.audit().reviewed if entry.label != entry.source_label] == []
    assert len(library.audit().reviewed) == 4


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "path,label\nred/0.png,blue\nred/1.png,bleu",
            r'Row 3: There is no class "bleu"; did you mean "blue"',
        ),
        ("path,label\nred/0.png,blue\nred/0.png,red", "Row 3: row 2 decides otherwise"),
        ("path,label\nred/0.png,blue\n1.png,red", "could be .*blue.1.png or .*red.1.png"),
        ("path,label\nred/0.png,blue\nred/9.png,red", "red/9.png is not in the library"),
        ("path,decision\nred/0.png,blue\nred/1.png,ok", '"ok" could mean either label'),
        ("path,label,Correct label\nred/0.png,red,blue", '--columns "label=Correct label"'),
        ("path,given_label,p_wrong\nred/0.png,red,0.9", "holds no decision"),
        ("path,colour\nred/0.png,blue", 'no "label" or "decision" column'),
        ("", "is empty"),
    ],
)
def test_one_unclear_row_stops_them_all(fit, colours, tmp_path, text, message):
    library = fit(colours, tmp_path / "library")
    (tmp_path / "decided.csv").write_text(text)
    with pytest.raises(samekind.InputError, match=message):
        library.review(tmp_path / "decided.csv")
    assert decisions(library) == {}


def test_paths_may_be_typed_in_any_clear_way_and_new_classes_on_request(fit, colours, tmp_path):
    library = fit(colours, tmp_path / "library")
    rows = ["colours/red/0.png,Blue", r"RED\1.png,pink", f"{colours}/red/2.png,Pink", "red/3.png,"]
    (tmp_path / "decided.csv").write_text("\n".join(["File,Class", *rows]))
    library.review(tmp_path / "decided.csv", new_classes=True)
    assert decisions(library) == {"0.png": "blue", "1.png": "pink", "2.png": "pink"}
    assert len(library.search(colours / "red" / "0.png", label="pink")) == 2


def test_a_copy_of_the_whole_manifest_is_not_taken_as_checked(shop, tmp_path, write_rows):
    rows = [{"path": entry.path, "label": entry.label} for entry in shop.entries().values()]
    with pytest.raises(samekind.InputError, match="would confirm 16 flagged labels"):
        shop.library.review(write_rows(tmp_path / "all.csv", rows))
    rows = [row | {"label": shop.truth[row["path"].name]} for row in rows]
    assert shop.library.review(write_rows(tmp_path / "all.csv", rows)).corrected == 16


def test_a_review_outlives_a_refit_a_rename_an_edit_an_absence_and_damage(shop, tmp_path):
    entry = shop.library.audit().flagged[0]
    shop.library.decide({entry.id: entry.label})

    def check(path):
        with samekind.fit(shop.folder, shop.library.path) as library:
            (found,) = library.audit().reviewed
            assert (found.id, found.path, found.label, found.flagged) == (entry.id, path, entry.label, False)

    check(entry.path)
    check(path := entry.path.rename(entry.path.with_name("renamed.png")))
    path.write_bytes(path.read_bytes() + b"edited")
    check(path)
    path.rename(tmp_path / "away.png")
    shop.library.update()
    assert (shop.library.info().reviewed, shop.library.info().reviews_without_file) == (0, 1)
    shutil.copy(next(shop.folder.rglob("001.png")), path)  # another picture takes the name
    shop.library.update()
    check(path := (tmp_path / "away.png").rename(path.with_name("back.png")))
    next(shop.library.path.rglob("items.sqlite")).write_bytes(b"damaged")
    check(path)


def test_a_refit_learns_from_the_reviews(shop):
    boats = [entry for name, entry in shop.entries().items() if shop.truth[name] == "boat"]
    shop.library.decide({entry.id: "yacht" for entry in boats[1:]}, new_classes=True)
    assert shop.entries()[boats[0].path.name].suggested_label == "boat"
    shop.library.update(refit=True)
    assert shop.entries()[boats[0].path.name].suggested_label == "yacht"


def test_undoing_a_review_brings_the_doubt_back_even_after_a_refit(shop, run):
    entry = shop.library.audit().flagged[0]
    shop.library.decide({entry.id: None})
    assert entry.id not in [hit.id for hit in shop.library.search(entry.path, k=200)]
    shop.library.update(refit=True)
    assert "Took back 1 decision" in run("review", shop.library.path, "--undo").stdout
    again = shop.entries()[entry.path.name]
    assert (again.label, again.flagged, again.suggested_label) == (entry.label, True, entry.suggested_label)


BATCHES = st.dictionaries(st.integers(1, 4), st.sampled_from(["red", "blue", None]), min_size=1)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=12)
@given(steps=st.lists(st.one_of(st.just("undo"), BATCHES), max_size=6))
def test_decisions_and_undos_behave_like_a_stack(fit, colours, tmp_path_factory, steps):
    library, states = fit(colours, tmp_path_factory.mktemp("library"), method="none"), [{}]
    for step in steps:
        if step == "undo":
            library.undo_review()
            states = states[:-1] or [{}]
        else:
            library.decide(step)
            states += [states[-1] | step] * (states[-1] | step != states[-1])
        assert {entry.id: entry.label for entry in library.audit().reviewed} == states[-1]


def test_damaged_reviews_are_named_and_never_written_over(shop):
    shop.library.decide({1: None})
    (shop.library.path / "reviews.sqlite").write_bytes(b"damaged" * 1000)
    with pytest.raises(samekind.InputError, match="Restore that file"):
        samekind.fit(shop.folder, shop.library.path)
    assert (shop.library.path / "reviews.sqlite").read_bytes() == b"damaged" * 1000


def test_a_decision_on_a_file_that_has_left_lands_on_no_other(shop, tmp_path, rows_of, write_rows, notes):
    original, second, third = sorted((shop.folder / "icon" / "car").iterdir())[:3]
    copy = shutil.copy(original, shop.folder / "icon" / "tree" / "copy.png")
    shop.library.update()
    shop.library.audit().to_csv(tmp_path / "audit.csv")
    typed = {str(copy): "delete", str(second): "fish", str(third): "keep"}
    rows = [row | {"decision": typed.get(row["path"], "")} for row in rows_of(tmp_path / "audit.csv")]
    copy.unlink()
    third.replace(second)
    shop.library.update()
    shop.library.review(write_rows(tmp_path / "audit.csv", rows))
    assert decisions(shop.library) == {second.name: "car"}
    assert "Passed over 2 files no longer in the library" in notes.text


@pytest.mark.parametrize(
    ("edits", "dropped", "message"),
    [
        ({"path": "icon/car/other.png", "decision": "keep"}, None, "was one column sorted"),
        ({"given_label": "new", "decision": "accept"}, None, "its edits and its decision name"),
        ({"given_label": "new"}, "key", 'if you mean it, decide "keep"'),
        ({"key": "17", "decision": "keep"}, None, "not one that samekind wrote"),
    ],
)
def test_a_row_that_contradicts_itself_is_refused(
    shop, audit_rows, write_rows, tmp_path, edits, dropped, message
):
    audit_rows[0] |= edits
    audit_rows[1]["decision"] = "keep"
    rows = [{name: cell for name, cell in row.items() if name != dropped} for row in audit_rows]
    with pytest.raises(samekind.InputError, match=message):
        shop.library.review(write_rows(tmp_path / "decided.csv", rows), new_classes=True)


def test_a_number_typed_over_another_in_a_cut_down_audit_is_the_only_decision(
    fit, colours, tmp_path, rows_of, write_rows
):
    (colours / "red").rename(colours / "1")
    (colours / "blue").rename(colours / "2")
    library = fit(colours, tmp_path / "library")
    library.audit().to_csv(tmp_path / "audit.csv")
    rows = [
        {name: row[name] for name in ("path", "given_label", "key")}
        for row in rows_of(tmp_path / "audit.csv")
    ]
    rows[0]["given_label"] = "4"
    library.review(write_rows(tmp_path / "audit.csv", rows), new_classes=True)
    assert list(decisions(library).values()) == ["4"]


def test_a_review_stays_with_the_picture_that_was_seen(fit, colours, tmp_path, paint):
    library, red = fit(colours, tmp_path / "library"), colours / "red"
    shutil.copy(red / "2.png", colours / "blue" / "twin.png")
    library.update()
    ids = {entry.path: entry.id for entry in library.audit().entries}
    library.decide({ids[red / "0.png"]: "blue", ids[red / "1.png"]: "blue", ids[red / "2.png"]: "red"})
    library.decide({ids[colours / "blue" / "twin.png"]: None})
    shutil.copy(red / "0.png", colours / "blue" / "copied.png")
    (red / "1.png").rename(tmp_path / "away.png")
    paint(red / "1.png", seed=77)
    library.update()
    (red / "0.png").unlink()
    (tmp_path / "away.png").rename(red / "back.png")
    (colours / "blue" / "twin.png").unlink()
    (red / "2.png").rename(red / "renamed.png")
    library.update()
    assert decisions(library) == {"copied.png": "blue", "back.png": "blue", "renamed.png": "red"}


def test_reviews_follow_a_class_that_is_renamed(fit, colours, tmp_path):
    library = fit(colours, tmp_path / "library")
    library.decide({1: "red", 7: "red"})
    (colours / "red").rename(colours / "crimson")
    library.update(refit=True)
    assert (library.info().classes, library.audit().clashes) == ({"blue": 5, "crimson": 7}, [])
    library.decide({2: "red"}, new_classes=True)
    assert library.info().classes == {"blue": 4, "crimson": 7, "red": 1}


def test_a_copy_of_the_training_manifest_is_not_taken_as_checked(shop, tmp_path, write_rows, paint):
    rows = [{"path": entry.path, "label": entry.label} for entry in shop.entries().values()]
    for seed in range(20):
        paint(rows[0]["path"].parent / "test" / f"{seed}.png", seed=seed)
    assert [entry.held_out for entry in shop.library.update().added] == [True] * 20
    with pytest.raises(samekind.InputError, match="would confirm 16 flagged labels"):
        shop.library.review(write_rows(tmp_path / "train.csv", rows))
