"""A library whose fit ranks the wrong labels well, but believes that there are few."""

import json
import shutil
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

import samekind
from samekind.bench.speed.libraries import fit_sources, write_files
from samekind.methods.baselines.untrained import Untrained

ITEMS = 400
CLASSES = ["<b>cup", "=mug", "key", "pen"]
RANDOM = np.random.default_rng(0)
TRUTH = np.arange(ITEMS) % 4
LOGITS = RANDOM.normal(-3, 2, ITEMS)
WRONG = RANDOM.random(ITEMS) < 1 / (1 + np.exp(-LOGITS - 2))
GIVEN = (TRUTH + WRONG) % 4
FEATURES = (np.eye(4, 128)[TRUTH] + RANDOM.normal(0, 0.2, (ITEMS, 128))).astype(np.float32)


@pytest.fixture
def reported():
    """What the method reports beside its beliefs."""
    return {}


@pytest.fixture
def fit_rows(tmp_path, monkeypatch, write_rows, reported):
    """Fit the collection, with further cells for the row of each number."""
    honest = Untrained.fit

    def overconfident(method, samples, *arguments):
        doubts = np.where(samples.reviewed, 0, 1 / (1 + np.exp(-LOGITS)))[:, None]
        beliefs = (1 - doubts) * np.eye(4)[samples.labels] + doubts * np.eye(4)[samples.labels - 1]
        return replace(honest(method, samples, *arguments), beliefs=beliefs.astype(np.float32), **reported)

    def fit_rows(cells=lambda number: {}):
        paths = write_files(tmp_path.resolve() / "files", FEATURES)
        rows = [{"path": path, "label": CLASSES[GIVEN[n]]} | cells(n) for n, path in enumerate(paths)]
        write_rows(tmp_path / "list.csv", rows)
        return fit_sources(tmp_path, "none")

    monkeypatch.setattr(Untrained, "fit", overconfident)
    return fit_rows


@pytest.fixture
def library(fit_rows):
    with fit_rows() as fitted:
        yield fitted


def truth_of(entry):
    return CLASSES[TRUTH[int(entry.path.stem)]]


def check(library, count=50):
    library.decide({entry.id: truth_of(entry) for entry in library.audit().sample(count)})
    return library.audit()


def share_wrong(audit):
    return np.mean([entry.label != truth_of(entry) for entry in audit.entries])


def test_a_spot_check_corrects_the_estimate_and_undo_restores_everything(library):
    before = library.audit()
    assert before.estimated_noise < share_wrong(before) - 0.15
    after = check(library, 100)
    assert after.estimated_noise == pytest.approx(share_wrong(after), abs=0.07)
    assert after.noise_range[0] <= share_wrong(after) <= after.noise_range[1]
    assert np.ptp(after.noise_range) < np.ptp(before.noise_range) * 0.7
    assert len(after.flagged) > 1.5 * len(before.flagged)
    library.undo_review()
    assert library.audit() == before


def test_every_view_has_the_recalibrated_verdicts(library, tmp_path, rows_of):
    audit, browser = check(library), library.browse()
    threshold = max(entry.p_wrong for entry in audit.entries if not entry.flagged)
    assert threshold <= 0.5
    for entry in audit.entries:
        assert entry.flagged == (entry.p_wrong > max(threshold, 1 / 3))
        assert entry.suggested_label == CLASSES[CLASSES.index(entry.label) - entry.flagged]
        assert library.item(entry.id) == entry
    verdicts = {entry.id: (entry.p_wrong, entry.flagged, entry.suggested_label) for entry in audit.entries}
    hits = library.search(item=1, k=ITEMS)
    assert {hit.id: (hit.p_wrong, hit.flagged, hit.suggested_label) for hit in hits} == verdicts
    assert browser.items("flagged", limit=ITEMS).entries == audit.flagged
    assert browser.items("spot_check", limit=20).entries == audit.sample(20)
    groups = {(group.label, group.suggested_label): group.items for group in browser.groups()}
    assert groups == Counter((entry.label, entry.suggested_label) for entry in audit.flagged)
    assert (library.info().estimated_noise, library.info().noise_range) == (
        audit.estimated_noise,
        audit.noise_range,
    )
    audit.to_csv(tmp_path / "audit.csv")
    written = [float(row["p_wrong"]) for row in rows_of(tmp_path / "audit.csv")]
    assert written == pytest.approx([entry.p_wrong for entry in audit.entries])


def test_asking_again_gives_the_same_items_until_they_are_reviewed_and_then_goes_on(library):
    first = [entry.id for entry in library.audit().sample(60)]
    check(library, 20)
    assert [entry.id for entry in library.audit().sample(40)] == first[20:]
    assert len(library.audit().sample(10 * ITEMS)) == ITEMS - 20


def test_marking_only_the_wrong_rows_of_a_spot_check_does_not_inflate_the_estimate(library):
    before = library.audit()
    library.decide({e.id: truth_of(e) for e in before.sample(50) if e.label != truth_of(e)})
    assert library.info().estimated_noise < before.estimated_noise + 0.02


def test_unlabelled_items_and_those_set_aside_are_no_evidence(fit_rows):
    library = fit_rows(lambda number: {"label": ""} if number < 30 else {})
    before = library.audit()
    assert all(entry.label for entry in before.sample(ITEMS))
    library.decide({entry.id: "key" for entry in before.unlabelled} | {e.id: None for e in before.sample(30)})
    assert {e.id: e.p_wrong for e in library.audit().entries if not e.reviewed}.items() <= {
        e.id: e.p_wrong for e in before.entries
    }.items()


def test_the_shots_of_one_object_do_not_count_many_times(fit_rows):
    shots = np.flatnonzero(WRONG & (GIVEN == 0))
    library = fit_rows(lambda number: {"object": "one" if number in shots else ""})
    library.decide({e.id: truth_of(e) for e in library.audit().entries if e.object})
    objects = library._snapshot.items._evidence().objects
    assert (len(objects), len(set(objects))) == (len(shots), 1)


def test_an_update_carries_the_fit_s_verdicts_and_reports_the_recalibrated_ones(library, tmp_path):
    before, after = library.audit(), check(library)
    entry = after.flagged[-1]
    assert entry.id not in {one.id for one in before.flagged}
    moved = shutil.move(entry.path, entry.path.with_suffix(".jpeg"))
    manifest = tmp_path / "list.csv"
    manifest.write_text(manifest.read_text().replace(str(entry.path), str(moved)))
    assert library.update().moved == [replace(entry, path=moved)]
    assert library.info().estimated_noise == after.estimated_noise
    library.undo_review()
    assert library.info().estimated_noise == before.estimated_noise


def test_a_spot_check_still_counts_after_a_refit_that_was_told_its_answers(library):
    checked = check(library)
    library.update(refit=True)
    assert library.info().estimated_noise == pytest.approx(checked.estimated_noise)


def test_corrections_that_are_copied_into_the_source_do_not_pass_for_right_labels(
    library, tmp_path, write_rows
):
    before = library.info().estimated_noise
    rows = sorted(check(library).entries, key=lambda entry: entry.id)
    write_rows(tmp_path / "list.csv", [{"path": entry.path, "label": entry.label} for entry in rows])
    library.update()
    assert library.info().estimated_noise > before - 0.05


def test_accept_means_the_suggestion_that_the_row_had_even_without_its_column(
    library, tmp_path, rows_of, write_rows
):
    entry = check(library).flagged[-1]
    library.audit().to_csv(tmp_path / "audit.csv")
    (row,) = (row for row in rows_of(tmp_path / "audit.csv") if row["path"] == str(entry.path))
    library.undo_review()
    assert not library.item(entry.id).flagged
    library.review(
        write_rows(tmp_path / "cut.csv", [{"path": row["path"], "key": row["key"], "decision": "accept"}])
    )
    assert library.item(entry.id).label == entry.suggested_label


def test_the_commands_write_a_spot_check_take_it_and_tell_the_new_estimate(
    library, run, tmp_path, rows_of, write_rows
):
    assert "--sample 50" in run("audit", library.path).stdout
    listed = run("audit", library.path, "--sample", ITEMS + 1).stdout
    assert f"only {ITEMS} labels" in listed
    assert listed.count(".jpg") == ITEMS
    sheet = tmp_path / "check.csv"
    assert "decide every row" in run("audit", library.path, "--sample", 50, "--csv", sheet).stdout
    entries, rows = library.audit().sample(50), rows_of(sheet)
    assert [row["path"] for row in rows] == [str(entry.path) for entry in entries]
    assert {row["given_label"] for row in rows} == {"<b>cup", "'=mug", "key", "pen"}
    write_rows(
        sheet, [row | {"decision": f"class:{truth_of(e)}"} for row, e in zip(rows, entries, strict=True)]
    )
    told = run("review", library.path, sheet).stdout
    info = json.loads(run("info", library.path, "--json").stdout)
    assert f"wrong labels: {info['estimated_noise']:.1%}" in told
    assert "between {:.1%} and {:.1%}".format(*info["noise_range"]) in told


def test_a_spot_check_that_cannot_be_made_says_why(library, run):
    for count in (0, -3):
        assert "must be at least 1" in run("audit", library.path, "--sample", count, status=2).stderr
    assert check(library, ITEMS).noise_range == (0, 0)
    with pytest.raises(samekind.InputError, match="nothing left"):
        library.audit().sample(1)


def test_a_library_without_verdicts_has_no_spot_check(fit, colours, tmp_path):
    with pytest.raises(samekind.InputError, match="No item has a label"):
        fit(sorted(colours.rglob("*.png"))[:3], tmp_path / "unlabelled").audit().sample(5)
    (tmp_path / "one.csv").write_text("path,label\ncolours/red/0.png,red\ncolours/red/1.png,red")
    with pytest.raises(samekind.InputError, match=r"no verdicts.*fewer than two classes"):
        fit(tmp_path / "one.csv", tmp_path / "one").audit().sample(5)


def test_what_the_method_reports_is_stored_and_shown(fit_rows, reported, run, tmp_path):
    reported |= {"calibration_spread": 0.1, "scorer_weights": {"ridge": np.float32(0.75)}}
    reported |= {"indistinguishable": [(0, 1)]}
    library = fit_rows()
    library.update()
    info, audit = library.info(), library.audit()
    assert (info.scorer_weights, info.indistinguishable) == ({"ridge": 0.75}, [("<b>cup", "=mug")])
    assert np.ptp(info.noise_range) < 0.07
    told = run("audit", library.path, "--html", tmp_path / "audit.html").stdout
    assert "labels are not judged between them: <b>cup / =mug" in told
    page = (tmp_path / "audit.html").read_text()
    assert "labels are not judged between them: &lt;b&gt;cup / =mug" in page
    assert "{:.1%} to {:.1%}".format(*audit.noise_range) in page

    library.decide({entry.id: "<b>cup" for entry in audit.entries if entry.label == "=mug"})
    assert not library._snapshot.items._evidence().wrong.any()
