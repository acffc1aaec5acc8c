"""Test items are judged and teach nothing, and every split is kept as it was given."""

import shutil

import numpy as np
import pytest
from PIL import Image

import samekind
from samekind.bench.speed.libraries import fit_sources, write_sources
from samekind.demo import build, write_mesh
from samekind.library.audit.leaks import cross_splits
from samekind.library.search.index import choice

RED, BLUE = (200, 30, 30), (30, 30, 200)


@pytest.fixture
def data(tmp_path, paint):
    """Sixteen pictures to train on, four to validate and five to test, of which one is misfiled."""
    folder = tmp_path.resolve() / "data"
    for split, seeds in {"train": range(8), "Val": (10, 11), "test": (20, 21)}.items():
        for seed in seeds:
            paint(folder / split / "red" / f"r{seed}.png", RED, seed)
            paint(folder / split / "blue" / f"b{seed}.png", BLUE, 100 + seed)
    paint(folder / "test" / "red" / "misfiled.png", BLUE, 50)
    return folder


@pytest.fixture
def audited(tmp_path, rows_of):
    def audited(library):
        """The CSV's rows, by file name."""
        library.audit().to_csv(file := tmp_path / "audit.csv")
        return {row["path"].replace("\\", "/").rpartition("/")[2]: row for row in rows_of(file)}

    return audited


def taught(library):
    """All that the fit has made of the items that are no test items."""
    entries = [entry for entry in library.audit().entries if not entry.held_out]
    verdicts = {e.path: (e.id, e.domain, e.p_wrong, e.suggested_label, e.no_class) for e in entries}
    vectors = library.embed(sorted(verdicts)).vectors.round(5).tolist()
    return verdicts, vectors, vars(library.info()) | {"test_items": None, "reviewed": None}


def test_audits_and_exports_keep_each_split_as_it_was_spelt(fit, data, tmp_path, audited, rows_of):
    library = fit(data, tmp_path / "library")
    given = {path.name: path.parent.parent.name for path in data.rglob("*.png")}
    assert {name: row["split"] for name, row in audited(library).items()} == given
    library.export(tmp_path / "export.csv")
    assert sorted(row["split"] for row in rows_of(tmp_path / "export.csv")) == sorted(given.values())


@pytest.mark.parametrize("method", ["consensus", "none"])
def test_a_misfiled_test_item_is_flagged(fit, data, tmp_path, method, run):
    library = fit(data, tmp_path / "library", method=method)
    assert [(e.path.name, e.suggested_label, e.held_out) for e in library.audit().flagged] == [
        ("misfiled.png", "blue", True)
    ]
    assert "Of the test items' 5 labels, 1 flagged." in run("audit", library.path).stdout


def test_test_items_change_nothing_for_the_others(fit, data, tmp_path, paint, decide):
    paint(data / "test" / "green" / "only-here.png", (30, 200, 30))
    write_mesh(data / "test" / "red" / "car.obj", build("car", np.random.default_rng(0)))
    library = fit(data, tmp_path / "library")
    first = taught(library)
    decide(library, {"misfiled.png": "blue", "r20.png": "blue", "b20.png": "red"})
    assert taught(library) == first
    library.update(refit=True)
    assert (taught(library), library.info().test_items) == (first, 7)
    shutil.rmtree(data / "test")
    assert taught(fit(data, tmp_path / "without")) == first


def test_no_search_spot_check_or_example_has_a_test_item(fit, data, tmp_path):
    library = fit(data, tmp_path / "library")
    browser, query = library.browse(), data / "test" / "red" / "r20.png"
    for found in (
        library.search(query, k=99),
        library.search(query, k=99, by="look"),
        library.audit().sample(99),
        browser.sample(count=99),
        [library.item(dot.id) for dot in browser.map()],
    ):
        assert (len(found), any(entry.held_out for entry in found)) == (20, False)
    assert not any(entry.held_out for entry in browser.examples("blue", 99))
    assert library.evaluate(data).also_in_library == []


def test_words_find_no_test_item_and_a_domain_of_test_items_is_not_searched(data, tmp_path, write_rows):
    rows = [
        {"path": path, "label": path.parent.name, "domain": path.parts[-3], "split": path.parts[-3]}
        for path in sorted(data.rglob("*.png"))
    ]
    library = samekind.fit(write_rows(tmp_path / "list.csv", rows), tmp_path / "library")
    for words in ("red", "a blue blur"):
        assert {hit.split for hit in library.search(text=words, k=99)} == {"train", "Val"}
    assert library.info().domains == {"Val": 4, "train": 16}
    with pytest.raises(samekind.InputError, match='no domain "test"'):
        library.search(text="red", in_domain="test")


@pytest.mark.parametrize("method", ["consensus", "none"])
def test_an_index_follows_items_into_and_out_of_the_test_split(
    tmp_path, monkeypatch, rows_of, write_rows, method
):
    monkeypatch.setattr(choice, "FEWEST_INDEXED", 200)
    write_sources(tmp_path, items=300, classes=3)
    rows = rows_of(manifest := tmp_path / "list.csv")

    def hold_out(some):
        write_rows(manifest, [row | {"split": "test" if row in some else "train"} for row in rows])

    hold_out(rows[:20])
    library = fit_sources(tmp_path, method)
    hold_out(rows[10:30])
    library.update()
    for entry in library.audit().entries:
        hits = library.search(item=entry.id, k=3)
        assert not any(hit.held_out for hit in hits)
        assert entry.held_out or hits[0].id == entry.id
    domain = library.item(1).domain
    assert len(library.search(item=1, k=300, in_domain=domain)) == library.info().domains[domain]


@pytest.mark.parametrize("split", ["train", "all"])
def test_copies_in_different_splits_are_leaks(fit, data, tmp_path, audited, run, split):
    shutil.copy(data / "train" / "red" / "r0.png", data / "test" / "red" / "exact.png")
    Image.open(data / "train" / "blue" / "b0.png").save(data / "Val" / "blue" / "near.jpg", quality=98)
    shutil.copy(data / "train" / "red" / "r1.png", data / "train" / "red" / "within.png")
    library = fit(data, tmp_path / "library", split=split)
    leaks = {name for name, row in audited(library).items() if "leak" in row["findings"].split("; ")}
    assert leaks == {"r0.png", "exact.png", "b0.png", "near.jpg"}
    assert "Leaks: 4 items" in run("audit", library.path, "--html", tmp_path / "audit.html").stdout
    assert "Leaks between splits" in (tmp_path / "audit.html").read_text()
    library.decide({entry.id: None for entry in library.audit().leaks if entry.path.name == "exact.png"})
    assert {entry.path.name for entry in library.audit().leaks} == {"b0.png", "near.jpg"}


def test_a_file_that_is_listed_in_two_splits_is_a_leak(fit, colours, tmp_path):
    rows = [f"{colour}/{number}.png,{colour},train" for colour in ("red", "blue") for number in range(6)]
    (colours / "list.csv").write_text("\n".join(["path,label,split", *rows, "red/0.png,red,test"]))
    leaks = fit(colours / "list.csv", tmp_path / "library").audit().leaks
    assert [(entry.path, entry.held_out) for entry in leaks] == [(colours / "red" / "0.png", True)]


@pytest.mark.parametrize(
    ("splits", "cross"),
    [
        (["train", "Training", None, "unlabelled"], False),
        (["val", "dev"], False),
        ([None, "test"], True),
        (["train", "val"], True),
        (["fold1", "fold2"], True),
    ],
)
def test_splits_cross_when_they_are_for_different_purposes(splits, cross):
    assert cross_splits(splits) == cross


@pytest.mark.parametrize("table", ["audit", "export"])
def test_a_table_that_is_fitted_again_holds_out_the_same_items(fit, data, tmp_path, table):
    library, file = fit(data, tmp_path / "library"), tmp_path / "again.csv"
    library.export(file) if table == "export" else library.audit().to_csv(file)
    again = fit(file, tmp_path / "again", columns={"label": "suggested_label"} if table == "audit" else None)
    assert {e.path for e in again.audit().entries if e.held_out} == set((data / "test").rglob("*.png"))


def test_a_test_item_s_review_is_exported(fit, data, tmp_path, audited, write_rows, rows_of):
    library = fit(data, tmp_path / "library")
    library.review(
        write_rows(tmp_path / "a.csv", [audited(library)["misfiled.png"] | {"decision": "accept"}])
    )
    library.export(tmp_path / "export.csv")
    reviewed = [row for row in rows_of(tmp_path / "export.csv") if row["samekind_review"]]
    assert [(row["label"], row["split"]) for row in reviewed] == [("blue", "test")]


def test_an_update_judges_new_test_items_and_says_what_the_fit_has_already_learnt(
    fit, data, tmp_path, paint, notes
):
    library = fit(data, tmp_path / "library", progress=notes)
    paint(data / "test" / "blue" / "new.png", RED, 60)
    (data / "train" / "red" / "r0.png").rename(data / "test" / "red" / "r0.png")
    assert [(e.held_out, e.suggested_label) for e in library.update().added] == [(True, "red")]
    assert (library.info().items, "Now held out: 1 item" in notes.text) == (19, True)


def test_trained_backbones_judge_the_test_items_too(fit, data, tmp_path):
    settings = {"image_size": 64, "batch_size": 10, "epochs": 1, "device": "cpu"}
    library = fit(data, tmp_path / "library", method="ce", finetune="last", settings=settings)
    first = taught(library)
    assert sum(e.held_out and e.id in library.audit().confidence for e in library.audit().entries) == 5
    shutil.rmtree(data / "test")
    assert taught(fit(data, tmp_path / "without", method="ce", finetune="last", settings=settings)) == first


def test_confidence_is_the_method_s_belief_in_the_suggestion(shop, monkeypatch, audited, decide):
    models, learn = [], samekind.library.build.fit.learn
    monkeypatch.setattr(
        samekind.library.build.fit, "learn", lambda *a, **k: models.append(learn(*a, **k)) or models[-1]
    )
    next((shop.folder / "icon" / "car").iterdir()).rename(shop.folder / "icon" / "unlabelled.png")
    plan = samekind.plan(shop.folder, shop.library.path)
    library, (model,) = plan.run(), models
    beliefs = {
        item.path.name: model.beliefs[row, model.classes.index(model.suggested_labels[row])]
        for row, item in enumerate(plan.items)
    }
    # A suggestion for an unlabelled item is calibrated, as a prediction is.
    calibrated = library.predict(shop.folder / "icon" / "unlabelled.png")[0].confidence
    assert calibrated == pytest.approx(beliefs["unlabelled.png"], abs=0.05)
    beliefs["unlabelled.png"] = calibrated
    assert model.flagged.any()
    for _ in range(2):
        stated = {name: float(row["confidence"]) for name, row in audited(library).items()}
        assert stated == pytest.approx(beliefs, abs=1e-5)
        library.update()
    decide(library, {"unlabelled.png": "car"})
    assert audited(library)["unlabelled.png"]["confidence"] == "1"
    decide(library, {"unlabelled.png": None})
    assert audited(library)["unlabelled.png"]["confidence"] == ""


def test_a_file_in_the_manifests_of_two_splits_is_a_leak(fit, data, tmp_path, write_rows, rows_of):
    shared = data / "train" / "red" / "r0.png"
    listed = {"train": sorted(data.glob("train/*/*")), "test": [shared, *data.glob("test/*/*")]}
    manifests = [
        write_rows(data / f"{split}.csv", [{"path": path, "label": path.parent.name} for path in paths])
        for split, paths in listed.items()
    ]
    library = fit(manifests, tmp_path / "library")
    assert [entry.path for entry in library.audit().leaks] == [shared]
    library.export(export := tmp_path / "export.csv")
    assert [row["split"] for row in rows_of(export) if row["path"] == str(shared)] == ["train", "test"]
