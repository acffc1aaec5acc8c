"""The experiments on samekind's own search and audit, on drawings of six things."""

import csv
import json
from functools import partial

import numpy as np
import pytest
from cleanlab.classification import CleanLearning
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, f1_score

import samekind
from samekind.bench import library_figures, run_experiment
from samekind.bench.cells import Contender, Noise, Run, Scope
from samekind.bench.datasets import load
from samekind.bench.experiments import quality
from samekind.bench.peer import Cleanlab
from samekind.bench.protocol import Setup
from samekind.bench.published import PAPER_DATA, PaperData
from samekind.demo import write_synthetic
from samekind.methods.learning import make_dataset
from samekind.methods.spaces import Centring


def write_csv(file, rows):
    with file.open("w", newline="", encoding="utf-8") as output:
        csv.writer(output).writerows(rows)


@pytest.fixture(scope="module")
def things(tmp_path_factory):
    """120 drawings. `truth.csv` has no split, and 18 of the labels in `crowd.csv` are wrong."""
    folder = tmp_path_factory.mktemp("things").resolve()
    truth = write_synthetic(folder, each=10, domains=["icon", "sketch"])
    rows = [(path, thing, path.parts[-3]) for path, thing in truth.items()]
    write_csv(folder / "truth.csv", [("path", "label", "domain"), *rows])
    write_csv(folder / "crowd.csv", [("path", "label"), *((path, path.parent.name) for path in truth)])
    paired = [(*row, f"{row[1]}{number % 10}") for number, row in enumerate(rows)]
    write_csv(folder / "paired.csv", [("path", "label", "domain", "object"), *paired])
    return folder


@pytest.fixture
def bench(things, tmp_path, tiny_encoder):
    options = {"output": tmp_path, "encoder": tiny_encoder, "seeds": [1]}
    return partial(run_experiment, data="things", sources=things / "truth.csv", **options)


def means(report):
    return {(result.row, result.column): result.mean for result in report.results}


@pytest.mark.parametrize(
    "name", sorted(quality.EXPERIMENTS.keys() - {"words", "confident-words", "photos-to-shapes"})
)
def test_every_experiment_fills_its_table(bench, things, tmp_path, monkeypatch, tiny_encoder, name):
    monkeypatch.setattr(library_figures, "SECOND_ENCODER", tiny_encoder)
    monkeypatch.setattr("samekind.training.adapting_budget.MOST_STEPS", 5)
    report = bench(
        name, sources=things / ("paired.csv" if name == "own-object" else "truth.csv"), rates=[0.2]
    )
    assert report.results
    assert all(-100 <= result.mean <= 100 for result in report.results)
    assert (tmp_path / f"{name}-things.md").read_text(encoding="utf-8") == report.markdown()


def test_a_crowd_s_mistakes_are_scored_as_scikit_learn_scores_the_audit_of_a_library(
    bench, things, tmp_path, tiny_encoder
):
    report = bench("mistakes", labels=things / "crowd.csv", methods=["consensus"])
    (labels,) = (tmp_path / "labels").iterdir()
    with samekind.fit(labels, tmp_path / "library", encoder=tiny_encoder, seed=1) as library:
        entries = library.audit().entries
    wrong = [entry.label != entry.columns["truth"] for entry in entries]
    p_wrong, flagged = [entry.p_wrong for entry in entries], [entry.flagged for entry in entries]
    assert means(report) == pytest.approx(
        {
            ("things, crowd", "wrong"): 15,
            ("things, crowd", "estimated"): 100 * np.mean(p_wrong),
            ("things, crowd", "AP, consensus"): 100 * average_precision_score(wrong, p_wrong),
            ("things, crowd", "F1, consensus"): 100 * f1_score(wrong, flagged),
        },
        abs=0.01,
    )


def test_keep_leaves_a_share_of_the_mistakes_and_adds_none(bench, things, tmp_path):
    report = bench("mistakes", labels=things / "crowd.csv", keep=[0.5], methods=["none"], seeds=range(10))
    assert means(report)["things, crowd, keep 0.5", "wrong"] == pytest.approx(7.5, abs=1.5)
    for file in (tmp_path / "labels").iterdir():
        with file.open(newline="", encoding="utf-8") as text:
            assert all(
                row["label"] in (row["truth"], row["path"].split("/")[-2]) for row in csv.DictReader(text)
            )


def test_a_run_is_repeated_once_the_manifest_of_noisy_labels_has_changed(bench, things, tmp_path):
    wrong = []
    for source in ("crowd.csv", "truth.csv"):
        (tmp_path / "mine.csv").write_bytes((things / source).read_bytes())
        wrong.append(bench("mistakes", labels=tmp_path / "mine.csv", methods=["none"]).results[0].mean)
    assert wrong == pytest.approx([15, 0])


def test_noisy_labels_that_leave_an_item_out_are_refused(bench, things, tmp_path):
    (tmp_path / "some.csv").write_text("\n".join((things / "crowd.csv").read_text().splitlines()[:-1]))
    with pytest.raises(samekind.InputError, match="must label every training item"):
        bench("mistakes", labels=tmp_path / "some.csv")


def test_noisy_labels_are_matched_to_the_classes_whatever_their_case(bench, things, tmp_path):
    with (things / "crowd.csv").open(newline="", encoding="utf-8") as file:
        header, *rows = csv.reader(file)
    write_csv(tmp_path / "upper.csv", [header, *((path, label.upper()) for path, label in rows)])
    report = bench("mistakes", labels=tmp_path / "upper.csv", methods=["none"])
    assert means(report)["things, upper", "wrong"] == pytest.approx(15)
    write_csv(tmp_path / "numbers.csv", [header, *((path, len(label)) for path, label in rows)])
    with pytest.raises(samekind.InputError, match="which is no class of the data"):
        bench("mistakes", labels=tmp_path / "numbers.csv", methods=["none"])


def test_experiments_share_their_runs_and_say_what_they_were_measured_on(bench, tmp_path, tiny_encoder):
    options = {"methods": ["none"], "rates": [0.2], "pair_rates": [0.4], "seeds": [1, 5]}
    search, unnamed = bench("search", **options), bench("unnamed-domains", **options)
    assert search.runs == unnamed.runs
    assert list(means(search)) == [("none", "sym 0.2"), ("none", "pair 0.4")]
    cpu = json.loads((tmp_path / search.runs[0]).read_text())["cpu"]
    assert all(fact in search.method for fact in (tiny_encoder, cpu, "seeds 1, 5"))


def test_a_published_row_is_quoted_only_in_the_columns_that_were_measured(
    bench, things, tmp_path, monkeypatch
):
    monkeypatch.setitem(PAPER_DATA, "office31", PaperData(classes=6, items=120, picture_domains=2))
    report = bench("search", data="office31", methods=["none"], rates=[0, 0.8])
    quoted = [(one.row, one.column, one.published) for one in report.results if one.published]
    assert quoted == [("RoDA as published", "sym 0.8", 54.89)]
    (tmp_path / "sym 0.8.csv").write_bytes((things / "crowd.csv").read_bytes())
    options = {"data": "office31", "methods": ["none"], "labels": tmp_path / "sym 0.8.csv"}
    assert [(one.column, one.published) for one in bench("search", **options).results] == [("sym 0.8", None)]
    with pytest.raises(samekind.InputError, match="Two noises are called"):
        bench("search", rates=[0.8], **options)


def test_hidden_classes_and_spare_pictures_stay_out_of_the_fit(things, tmp_path):
    items = load("things", [things / "truth.csv"], tmp_path, None, 0, samekind.Progress())
    setup, run = Setup("things", items, tmp_path), partial(Run, Contender("none"), (), Noise("sym", 0.8))
    classes = sorted({item.label for item in items})
    split = setup.split(run(hides_classes=True), seed=1)
    assert {item.label for item in split.train} == set(classes[:4])
    assert {split.truth[item.path] for item in split.train} == set(classes[:4])
    assert {item.label for item in split.test} == set(classes)
    assert len(setup.split(run(pictures=5), seed=1).train) == 5


def test_photos_find_shapes_even_if_the_fit_had_no_photo(bench, tmp_path):
    write_synthetic(tmp_path / "mixed", each=3, domains=["icon", "cad"])
    report = bench("photos-to-shapes", sources=tmp_path / "mixed", methods=["none"], rates=[0])
    assert len(report.runs) == 3
    assert len({round(result.mean, 3) for result in report.results}) == 1  # `none` ranks by the bare features
    with pytest.raises(samekind.InputError, match="holds nothing"):
        bench("photos-to-shapes")


def test_class_names_find_their_drawings(things, tmp_path):
    report = run_experiment(
        "words", "things", things / "truth.csv", tmp_path, methods=["consensus"], rates=[0], seeds=[1]
    )
    by_class, by_look = (result.mean for result in report.results)
    assert by_class > 80
    assert by_look > 100 / 6  # chance


def test_a_library_that_is_scored_does_not_hold_the_true_labels(bench, monkeypatch):
    columns = []

    def note_columns(library, _):
        columns.extend(hit.columns for hit in library.search(library.audit().entries[0].path, k=3))
        return {"P@10, by class": 1, "P@10, by look": 1}

    monkeypatch.setitem(library_figures.LIBRARY_TASKS, "words", note_columns)
    bench("words", rates=[0.4])
    assert columns == [{}] * 3


def test_the_peer_s_verdicts_are_cleanlab_s_own(make_world):
    world = make_world()
    features, truth, domains = world.draw(20)
    labels = np.where(np.arange(len(truth)) % 5 == 0, (truth + 1) % world.classes, truth)
    samples = make_dataset(features, labels, domains, None, None, None, seed=1).samples
    centred = Centring.fit(samples).apply(features, domains)
    expected = CleanLearning(LogisticRegression(C=30), seed=1).find_label_issues(centred, labels)
    learned = Cleanlab(C=30).fit(samples, seed=1)
    for issues in (learned.issues, Cleanlab(C=30).audit(samples, seed=1)):
        np.testing.assert_array_equal(issues.flagged, expected["is_label_issue"])
        np.testing.assert_allclose(issues.p_wrong, 1 - expected["label_quality"])
    assert np.mean(learned.issues.suggested == truth) > 0.9  # of the given labels, 0.8 are right
    np.testing.assert_allclose(np.linalg.norm(learned.space.embed(features, domains), axis=1), 1, atol=1e-4)


@pytest.mark.parametrize("name", quality.EXPERIMENTS)
def test_every_method_that_is_asked_for_has_cells_of_its_own(name):
    contenders = [Contender("consensus"), Contender("none")]
    scope = Scope("things", contenders, ("icon", "sketch"), [Noise("sym", 0.4)], lambda _: False, False)
    cells = list(quality.EXPERIMENTS[name].cells(scope))
    assert {run.contender for cell in cells for run, _ in cell.terms} == set(contenders)
    assert len({(cell.panel, cell.row, cell.column) for cell in cells}) == len(cells)
