"""`fit --adapt`, with the real networks trained for a few steps."""

import csv
import json
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from PIL import Image

import samekind
from samekind import InputError
from samekind.bench.speed.cluster import local_cluster
from samekind.cli.fit import show_features
from samekind.demo import write_synthetic
from samekind.encoders.adapted import AdaptedPipeline
from samekind.encoders.onnx.sessions import session_of
from samekind.library.build import adapt
from samekind.library.build.adapt import is_worth_keeping
from samekind.library.store.folder import read_live
from samekind.training import adapting, adapting_budget

RED = (200, 30, 30)
BLUE = (30, 30, 200)
STEPS = 6


@pytest.fixture(scope="module", autouse=True)
def few_steps():
    """The networks are kept even so, and although the frozen features tell these classes apart."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(adapting_budget, "MOST_STEPS", STEPS)
        patch.setattr(adapting, "STEPS_A_CHECKPOINT", STEPS // 2)
        patch.setattr(adapt, "is_worth_keeping", lambda without, with_block: True)
        yield


@pytest.fixture
def fit(tiny_encoder):
    return partial(samekind.fit, encoder=tiny_encoder, adapt=True)


@pytest.fixture(scope="module")
def project(paint, tiny_encoder, tmp_path_factory):
    """Red and blue pictures, with a misfiled one, copies and test items, and their adapted library."""
    home = tmp_path_factory.mktemp("adapted").resolve()
    for split, seeds in (("train", range(9)), ("test", range(9, 11))):
        for seed in seeds:
            paint(home / "photos" / split / "red" / f"red{seed}.png", RED, seed)
            paint(home / "photos" / split / "blue" / f"blue{seed}.png", BLUE, seed)
    blue = home / "photos" / "train" / "blue"
    paint(blue / "misfiled.png", RED, seed=20)
    shutil.copy(blue / "blue0.png", blue / "copy.png")
    Image.open(blue / "blue1.png").save(blue / "resaved.jpg", quality=98, subsampling=0)
    paint(home / "query.png", RED, seed=21)
    with samekind.fit(home / "photos", home / "library", encoder=tiny_encoder, adapt=True) as library:
        yield home, library


@pytest.fixture
def copied(project, tmp_path):
    home = shutil.copytree(project[0], tmp_path.resolve() / "copy")
    with samekind.Library(home / "library") as library:
        yield home, library


def stored(library):
    """The record of the adapted networks, and each item's stored features by its file's name."""
    generation = read_live(library.path)
    names = [entry.path.name for entry in generation.catalogue.entries()]
    generation.catalogue.close()
    return generation.record.fit.adapted, dict(zip(names, np.array(generation.arrays.features), strict=True))


def weights_of(library):
    (file,) = library.glob("generations/*/backbones.safetensors")
    return file.read_bytes()


def test_the_library_finds_the_wrong_label_and_says_that_it_is_adapted(project, run):
    home, library = project
    assert [(e.path.name, e.suggested_label) for e in library.audit().flagged] == [("misfiled.png", "red")]
    info = json.loads(run("info", library.path, "--json").stdout)
    assert (info["adapt"], info["adapted_from"]) == (True, "timm/resnet18.tv_in1k")
    assert list(info["block_weights"]) == ["encoder", "adapted"]
    assert "Adapted: from timm/resnet18.tv_in1k" in run("info", library.path).stdout
    assert not (home / "library" / "checkpoints").exists()


def test_a_flipped_label_is_learnt_by_the_other_networks_and_not_by_the_one_that_scores_it(
    fit, paint, tmp_path, monkeypatch
):
    monkeypatch.setattr(adapting_budget, "MOST_STEPS", 25)
    for seed in range(5):
        paint(tmp_path / "photos" / "red" / f"red{seed}.png", RED, seed)
        paint(tmp_path / "photos" / "blue" / f"blue{seed}.png", BLUE, seed)
    flipped = paint(tmp_path / "photos" / "blue" / "flipped.png", (230, 140, 30))
    with fit(tmp_path / "photos", tmp_path / "library", adapt=False) as plain:
        (entry,) = (one for one in plain.audit().entries if one.path.name == "flipped.png")
        plain.decide({entry.id: "blue"})  # so that the first fit cannot clean the label
    with fit(tmp_path / "photos", tmp_path / "library") as library:
        adapted, features = stored(library)
    pipeline = AdaptedPipeline(adapted, np.frombuffer(weights_of(library.path), np.uint8))
    views = [pipeline.prepare(flipped)]
    blocks = [adapt.Ensemble([network]).block_of(views)[0] for network in pipeline.load()]
    says_red = [block for block in blocks if block[1] > block[0]]
    assert len(says_red) == 1
    np.testing.assert_allclose(features["flipped.png"][adapted.columns], says_red[0], atol=1e-4)


def test_a_query_gets_the_features_that_a_test_item_got(project, tmp_path):
    home, library = project
    file = home / "photos" / "test" / "red" / "red9.png"
    Image.open(file).save(other_bytes := tmp_path / "red9.bmp")
    np.testing.assert_allclose(*library.embed([file, other_bytes]).vectors, atol=1e-4)
    with other_bytes.open("rb") as upload:
        by_upload = library.search(library.query(upload, "red9.bmp"))
    assert [hit.id for hit in by_upload] == [hit.id for hit in library.search(other_bytes)]
    assert {hit.suggested_label for hit in by_upload} == {"red"}


def test_a_file_of_the_library_finds_itself_first(project):
    _, library = project
    for entry in library.audit().entries:
        for by in () if entry.held_out else ("class", "look"):
            (hit,) = library.search(entry.path, k=1, by=by)
            assert (hit.id, hit.score) == (entry.id, pytest.approx(1, abs=1e-4))


def test_search_by_look_does_not_depend_on_the_adapted_block(project):
    home, library = project
    adapted, _ = stored(library)
    with (home / "query.png").open("rb") as upload:
        query = library.query(upload, "query.png")
    features = query._features.copy()
    features[adapted.columns] = features[adapted.columns][[1, 0, 2]]
    swapped = replace(query, _features=features)

    def scores(query, by):
        return [hit.score for hit in library.search(query, by=by)]

    assert scores(swapped, "look") == pytest.approx(scores(query, "look"), abs=1e-4)
    assert scores(swapped, "class") != pytest.approx(scores(query, "class"), abs=1e-2)


def test_copies_are_found_as_without_adapting(project):
    _, library = project
    groups = [{entry.path.name for entry in group.entries} for group in library.audit().duplicates()]
    assert sorted(groups, key=min) == [{"blue0.png", "copy.png"}, {"blue1.png", "resaved.jpg"}]
    _, features = stored(library)
    assert (features["blue0.png"] == features["copy.png"]).all()


def test_an_update_keeps_the_networks_and_a_refit_trains_them_again(copied, paint):
    home, library = copied
    weights, (_, before) = weights_of(library.path), stored(library)
    paint(home / "photos" / "train" / "blue" / "new.png", RED, seed=30)
    (home / "photos" / "train" / "blue" / "broken.png").write_bytes(b"no picture")
    changes = library.update()
    assert [(e.path.name, e.flagged) for e in changes.added] == [("new.png", True)]
    assert [one.path.name for one in changes.skipped] == ["broken.png"]
    assert weights_of(library.path) == weights
    assert all((stored(library)[1][name] == features).all() for name, features in before.items())
    library.update(refit=True)
    assert weights_of(library.path) != weights
    assert library.search(home / "query.png")[0].suggested_label == "red"


def test_damaged_weights_are_named(copied):
    _, library = copied
    (file,) = library.path.glob("generations/*/backbones.safetensors")
    file.write_bytes(file.read_bytes()[:-4] + b"oops")
    with pytest.raises(InputError, match=r"backbones\.safetensors is damaged"):
        samekind.Library(library.path)


def test_opening_and_searching_by_an_item_import_no_torch(project):
    code = "import samekind, sys; samekind.Library(sys.argv[1]).search(item=1); print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code, project[1].path], text=True) == "False\n"


def exported_cosine(library, picture, side, folder):
    """The picture is given at the encoder's size, since ONNX and Pillow resample a little differently."""
    Image.open(picture).resize((side, side)).save(query := folder / "framed.png")
    library.export_onnx(folder / "model.onnx")
    session = session_of((folder / "model.onnx").read_bytes())
    (served,) = session.run(["vector"], {"image": np.asarray(Image.open(query))})[0]
    return served @ library.embed(query).vectors[0]


@pytest.mark.slow
def test_the_exported_model_gives_the_library_s_vector(project, tmp_path):
    home, library = project
    assert exported_cosine(library, home / "query.png", 160, tmp_path) > 0.999


class Interrupting(samekind.Progress):
    """Presses Ctrl-C in the second network's training, one step after its first checkpoint."""

    steps = 0

    @contextmanager
    def task(self, name, steps):
        def advance(finished):
            self.steps += finished if name == "Adapting" else 0
            if self.steps > STEPS + STEPS // 2:
                raise KeyboardInterrupt

        yield advance


def test_an_interrupted_fit_resumes_and_ends_with_the_same_weights(
    project, fit, tmp_path, notes, monkeypatch
):
    home, whole = project
    with pytest.raises(KeyboardInterrupt):
        fit(home / "photos", tmp_path / "library", progress=Interrupting())
    batches, augmented = [], adapting.augmented
    monkeypatch.setattr(adapting, "augmented", lambda rgb: batches.append(rgb) or augmented(rgb))
    fit(home / "photos", tmp_path / "library", progress=notes).close()
    assert "goes on from its last checkpoint" in notes.text
    assert len(batches) == STEPS // 2 + STEPS
    assert weights_of(tmp_path / "library") == weights_of(whole.path)
    assert not (tmp_path / "library" / "checkpoints").exists()


@pytest.mark.slow
def test_a_killed_fit_resumes_even_from_a_damaged_checkpoint(project, fit, tiny_encoder, tmp_path, notes):
    home, whole = project
    code = (
        "from samekind.training import adapting, adapting_budget; from samekind.cli import main;"
        f"adapting_budget.MOST_STEPS = {STEPS}; adapting.STEPS_A_CHECKPOINT = {STEPS // 2}; main()"
    )
    words = ["fit", home / "photos", "-o", tmp_path / "library", "--encoder", tiny_encoder, "--adapt"]
    with subprocess.Popen([sys.executable, "-c", code, *words]) as process:
        while process.poll() is None and not any(tmp_path.glob("library/checkpoints/*-1.safetensors")):
            time.sleep(0.01)
        process.kill()
    (first,) = tmp_path.glob("library/checkpoints/*-0.safetensors")
    first.write_bytes(first.read_bytes()[:1000])
    fit(home / "photos", tmp_path / "library", progress=notes).close()
    assert "is damaged" in notes.text
    assert "goes on from its last checkpoint" in notes.text
    assert weights_of(tmp_path / "library") == weights_of(whole.path)


def test_pictures_and_shapes_adapt_together_and_a_resaved_shape_keeps_its_review(fit, tmp_path, monkeypatch):
    monkeypatch.setattr(adapting_budget, "MOST_STEPS", 12)
    truth = write_synthetic(tmp_path.resolve() / "things", each=4, domains=["icon", "cad"])
    rows = [(path, thing, path.parts[-3]) for path, thing in truth.items()]
    with (tmp_path / "things.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("path", "label", "domain"), *rows])
    with fit(tmp_path / "things.csv", tmp_path / "library") as library:
        adapted, features = stored(library)
        assert all(np.linalg.norm(row[adapted.columns]) == pytest.approx(1) for row in features.values())
        entry = next(one for one in library.audit().entries if one.path.suffix == ".obj")
        library.decide({entry.id: entry.label})
        entry.path.write_text("# saved again\n" + entry.path.read_text())
        (changed,) = library.update().changed
        assert changed.reviewed
        before, after = features[entry.path.name], stored(library)[1][entry.path.name]
        assert not np.allclose(before, after, atol=1e-3)
        np.testing.assert_allclose(*(np.delete(row, adapted.columns) for row in (before, after)), atol=1e-4)


def test_tiny_classes_and_unlabelled_items_are_judged(fit, colours, paint, tmp_path):
    rows = [(path, path.parent.name) for path in colours.glob("*/*.png")]
    rows.append((paint(colours / "green.png", (30, 200, 30)), "green"))
    rows.append((paint(colours / "unlabelled.png", RED, seed=9), ""))
    with (tmp_path / "list.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("path", "label"), *rows])
    with fit(tmp_path / "list.csv", tmp_path / "library") as library:
        audit = library.audit()
    assert not audit.flagged
    assert [entry.suggested_label for entry in audit.unlabelled] == ["red"]


def test_too_few_labels_for_the_folds_leave_a_plain_library(fit, paint, tmp_path, notes):
    paint(tmp_path / "photos" / "red" / "0.png", RED)
    paint(tmp_path / "photos" / "blue" / "0.png", BLUE)
    with fit(tmp_path / "photos", tmp_path / "library", progress=notes) as library:
        assert (library.info().adapt, library.info().adapted_from) == (True, None)
    assert "too few labels to adapt to" in notes.text


def test_networks_that_add_nothing_are_not_kept(project, fit, tmp_path, notes, monkeypatch):
    def noise(ensemble, items):
        return random.normal(size=(len(items), len(ensemble[0].centres) + 1)).astype(np.float32)

    random = np.random.default_rng(0)
    monkeypatch.setattr(adapt, "is_worth_keeping", is_worth_keeping)
    monkeypatch.setattr(adapting_budget, "MOST_STEPS", 1)
    monkeypatch.setattr(adapt.Ensemble, "block_of", noise)
    write_synthetic(tmp_path / "things", each=10, domains=["icon", "sketch"])
    with (
        fit(tmp_path / "things", tmp_path / "adapted", progress=notes) as adapted,
        fit(tmp_path / "things", tmp_path / "plain", adapt=False) as plain,
    ):
        assert "so they are not kept" in notes.text
        assert [e.p_wrong for e in adapted.audit().entries] == [e.p_wrong for e in plain.audit().entries]
    assert not any(tmp_path.glob("adapted/generations/*/backbones.safetensors"))


@pytest.mark.parametrize(
    ("before", "after", "weight", "is_kept"),
    [
        (0.6, 0.65, 1.0, True),
        (0.6, 0.62, 1.0, False),
        (0.96, 0.98, 1.0, True),
        (0.996, 0.999, 1.0, False),
        (1.0, 1.0, 1.0, False),
        (None, 0.5, 0.5, True),
        (None, None, 0.0, False),
        (0.6, None, 1.0, False),
    ],
)
def test_networks_are_kept_if_they_clearly_raise_the_accuracy(before, after, weight, is_kept):
    model = samekind.learn(np.eye(2), ["a", "b"], method="none")
    with_block = replace(model, accuracy=after, block_weights={"adapted": weight})
    assert is_worth_keeping(replace(model, accuracy=before), with_block) == is_kept


@pytest.mark.parametrize(
    ("options", "told"),
    [
        ({"finetune": "last", "method": "ce"}, "--adapt is for a frozen encoder"),
        ({"method": "none"}, "none reads no labels"),
        ({"method": "dcca"}, "dcca reads no labels"),
    ],
)
def test_options_that_cannot_adapt_are_refused_before_any_work(fit, colours, tmp_path, options, told):
    with pytest.raises(InputError, match=told):
        fit(colours, tmp_path / "library", **options)
    assert not (tmp_path / "library").exists()


def test_a_collection_without_two_classes_is_refused_before_any_work(fit, colours, tmp_path):
    with pytest.raises(InputError, match="two classes or more"):
        fit(colours / "red", tmp_path / "library")
    assert not (tmp_path / "library").exists()


def test_labels_that_only_reviews_gave_are_trained_on(fit, colours, tmp_path):
    files = sorted(colours.glob("*/*.png"))
    (tmp_path / "list.csv").write_text("\n".join(["path,label", *(f"{file}," for file in files)]))
    with fit(tmp_path / "list.csv", tmp_path / "library", adapt=False) as library:
        library.decide({e.id: e.path.parent.name for e in library.audit().entries}, new_classes=True)
    with fit(tmp_path / "list.csv", tmp_path / "library") as library:
        assert library.info().adapted_from


@pytest.mark.slow
@pytest.mark.parametrize("options", [{"method": "roda"}, {"second_look": "resnet18.tv_in1k"}], ids=str)
def test_other_methods_and_a_second_look_adapt(project, fit, tmp_path, options):
    home, _ = project
    with fit(home / "photos", tmp_path / "library", **options) as library:
        assert library.info().adapted_from
        assert library.search(home / "query.png", k=1)[0].path.name.startswith(("red", "misfiled"))


@pytest.mark.slow
def test_the_default_encoder_s_library_searches_by_words_and_converts_nothing(
    project, feature_cache, tmp_path
):
    home, _ = project
    with samekind.fit(home / "photos", tmp_path / "library", adapt=True) as library:
        assert list(library.info().block_weights)[-1] == "adapted"
        graphs = set(feature_cache.glob("*.graph"))
        assert library.search(text="a red picture", k=1)[0].suggested_label == "red"
        assert library.search(home / "query.png", k=1)[0].suggested_label == "red"
        assert set(feature_cache.glob("*.graph")) == graphs


@pytest.mark.slow
def test_the_default_encoder_s_blocks_are_exported_with_the_adapted_one(project, tmp_path):
    """Both sides are in float32, since a space of a few similar pictures magnifies the noise of 8 bits."""
    home, _ = project
    with samekind.fit(home / "photos", tmp_path / "library", adapt=True, runtime="torch") as library:
        assert exported_cosine(library, home / "query.png", 224, tmp_path) > 0.999


@pytest.mark.slow
def test_a_cluster_gives_the_vectors_of_a_local_run(project, paint, tmp_path):
    _, library = project
    files = [paint(tmp_path / "new" / f"{seed}.png", BLUE, seed) for seed in range(40, 43)]
    with local_cluster(tmp_path, workers=1) as (address, _):
        spread = library.embed(files, scheduler=address).vectors
    np.testing.assert_allclose(spread, library.embed(files).vectors, atol=1e-4)


def test_the_plan_says_how_long_adapting_takes(project, run, tiny_encoder, tmp_path):
    words = ["fit", project[0] / "photos", "-o", tmp_path / "library", "--encoder", tiny_encoder, "--dry-run"]
    assert "Then adapting: about" in run(*words, "--adapt").stdout
    assert "adapting" not in run(*words).stdout


@pytest.mark.parametrize(
    ("changes", "is_suggested"),
    [
        ({}, True),
        ({"accuracy": 0.95}, False),
        ({"accuracy": None}, False),
        ({"adapt": True}, False),
        ({"classes": {"red": 20, "blue": 20}}, False),
        ({"classes": dict.fromkeys(map(str, range(200)), 2)}, False),
    ],
)
def test_adapting_is_suggested_only_where_it_may_help(project, capsys, changes, is_suggested):
    poor = {"adapt": False, "accuracy": 0.7, "items": 400, "classes": {"red": 200, "blue": 200}}
    show_features(replace(project[1].info(), **poor | changes))
    assert ("--adapt" in capsys.readouterr().out) == is_suggested
