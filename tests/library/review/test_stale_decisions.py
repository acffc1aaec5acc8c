"""Decisions that were made on an outdated view, or that agree with another's."""

import shutil

import pytest

from samekind.library import Stale


@pytest.fixture(params=["audit", "audit with older keys", "audit without keys", "export", "paths and labels"])
def fill(request, painted, tmp_path, rows_of, write_rows):
    """Write labels, by the ends of paths, into a table that was made before any review."""
    if request.param == "export":
        painted.export(tmp_path / "blank.csv")
    else:
        painted.audit().to_csv(tmp_path / "blank.csv")
    rows = rows_of(tmp_path / "blank.csv")
    if request.param == "audit with older keys":
        rows = [row | {"key": row["key"].rpartition("-")[0]} for row in rows]
    elif request.param == "audit without keys":
        rows = [{"path": row["path"], "decision": ""} for row in rows]
    elif request.param == "paths and labels":
        rows = [{"path": row["path"], "label": ""} for row in rows]
    column = "decision" if "decision" in rows[0] else "label"

    def fill(labels, name="sheet.csv"):
        def filled(row):
            return next(
                (row | {column: label} for end, label in labels.items() if row["path"].endswith(end)), row
            )

        return write_rows(tmp_path / name, list(map(filled, rows)))

    fill.has_keys = request.param not in ("audit without keys", "paths and labels")
    return fill


@pytest.mark.parametrize("later", ["red", None, "withdrawn"])
def test_a_table_that_is_reviewed_again_leaves_later_decisions_alone(
    painted, fill, entry_of, reviews_in, notes, later
):
    painted.review(fill({"red/0.png": "blue"}))
    id_ = entry_of(painted, "red/0.png").id
    painted.withdraw([id_]) if later == "withdrawn" else painted.decide({id_: later})
    reviewed = painted.review(fill({"red/0.png": "blue", "red/1.png": "blue"}))
    assert (reviewed.corrected, reviewed.stale) == (1, [id_])
    assert reviews_in(painted) == {"red/1.png": "blue"} | (
        {} if later == "withdrawn" else {"red/0.png": later}
    )
    assert "Passed over 1 row. Decided or changed meanwhile" in notes.text


def test_a_row_replaces_only_a_decision_that_its_table_showed_or_cannot_have_shown(
    painted, fill, decide, reviews_in
):
    decide(painted, {"red/0.png": None})
    painted.review(fill({"red/0.png": "blue"}))
    assert reviews_in(painted) == {"red/0.png": None if fill.has_keys else "blue"}


def test_a_person_may_change_their_mind_in_their_own_table(painted, fill, reviews_in):
    for label in ("blue", "green", "blue"):
        painted.review(fill({"red/0.png": label}), new_classes=True)
        assert reviews_in(painted) == {"red/0.png": label}


def test_an_earlier_version_of_a_table_does_not_revert_the_next(painted, fill, reviews_in):
    painted.review(first := fill({"red/0.png": "blue"}))
    painted.review(fill({"red/0.png": "green"}, "second.csv"), new_classes=True)
    painted.review(shutil.copy(first, first.with_name("copy.csv")) if fill.has_keys else first)
    assert reviews_in(painted) == {"red/0.png": "green"}


def test_a_table_is_taken_again_after_an_undo_and_otherwise_only_once(painted, fill, reviews_in):
    painted.review(sheet := fill({"red/0.png": "blue"}))
    assert painted.review(sheet).batch is None
    assert (painted.undo_review(), reviews_in(painted)) == (1, {})
    assert painted.review(sheet).corrected == 1


def test_a_row_is_not_taken_for_the_picture_that_replaced_its_own(painted, fill, colours, paint, reviews_in):
    sheet = fill({"red/0.png": "blue", "red/1.png": "blue"})
    if not fill.has_keys:
        painted.review(sheet)
    paint(colours / "red" / "0.png", seed=99)
    painted.update()
    painted.review(sheet)
    assert reviews_in(painted) == {"red/1.png": "blue"}


def test_a_new_audit_may_change_what_it_shows_as_decided(
    painted, decide, tmp_path, rows_of, write_rows, reviews_in
):
    for earlier in ("blue", "withdrawn", "withdrawn"):
        decide(painted, {"red/0.png": "blue"})
        if earlier == "withdrawn":
            painted.withdraw(entry.id for entry in painted.audit().reviewed)
        painted.audit().to_csv(sheet := tmp_path / "audit.csv", overwrite=True)
        rows = [row | {"decision": "red"} for row in rows_of(sheet) if row["path"].endswith("red/0.png")]
        painted.review(write_rows(sheet, rows))
        assert reviews_in(painted) == {"red/0.png": "red"}


def test_an_outdated_view_decides_nothing_at_all(painted, reviews_in, entry_of):
    first, second = (entry_of(painted, f"red/{number}.png") for number in (0, 1))
    painted.decide({second.id: None})
    seen = {first.id: first, second.id: second}
    with pytest.raises(Stale, match=r"decided otherwise on 1\.png"):
        painted.decide({first.id: "blue", second.id: "blue"}, seen=seen)
    with pytest.raises(Stale):
        painted.withdraw([second.id], seen=seen)
    assert reviews_in(painted) == {"red/1.png": None}


@pytest.mark.parametrize("first_undone", [0, 1])
def test_of_two_people_who_agree_each_takes_back_only_their_own(painted, reviews_in, entry_of, first_undone):
    entry = entry_of(painted, "red/0.png")
    both = [painted.decide({entry.id: "blue"}, seen={entry.id: entry}) for _ in range(2)]
    assert [(one.corrected, one.unchanged) for one in both] == [(1, 0), (0, 1)]
    assert painted.undo_review(both.pop(first_undone).batch) == 0
    assert reviews_in(painted) == {"red/0.png": "blue"}
    assert (painted.undo_review(both[0].batch), reviews_in(painted)) == (1, {})


def test_undo_counts_only_what_it_changes(painted, decide, run, reviews_in):
    assert "Nothing changed" in run("review", painted.path, "--undo").stdout
    mine = decide(painted, {"red/0.png": "blue", "red/1.png": "blue"}).batch
    decide(painted, {"red/0.png": None})
    assert [painted.undo_review(mine), painted.undo_review(mine)] == [1, 0]
    assert reviews_in(painted) == {"red/0.png": None}
