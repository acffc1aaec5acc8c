import json
import zipfile
from dataclasses import fields
from datetime import date

import numpy as np
import pytest
from scipy.special import expit

import samekind
from samekind import InputError, Model, learn
from samekind.methods.platt import fit_platt, platt_confidence


def calibration_error(confidence, is_right):
    bins = np.minimum((confidence * 10).astype(int), 9)
    return np.abs(np.bincount(bins, confidence - is_right)).sum() / len(bins)


def test_platt_scaling_recovers_the_curve_that_drew_the_outcomes():
    random = np.random.default_rng(0)
    margins = random.uniform(0, 10, 20_000)
    is_right = random.random(20_000) < expit(0.6 * margins - 1)
    logits = np.column_stack([margins, np.zeros(20_000), -np.ones(20_000)])
    np.testing.assert_allclose(fit_platt(logits, np.eye(3)[np.where(is_right, 0, 1)]), [0.6, -1], atol=0.06)


def test_confidence_follows_the_margin_and_is_never_below_a_guess():
    probabilities = np.float32([[0.8, 0.2], [0.5, 0.5], [1, 0]])
    confidence = platt_confidence(probabilities, np.float32([[2, 0], [1, -3], [1, 0]]))
    np.testing.assert_allclose(confidence, [16 / 17, 0.5, 1], rtol=1e-5)


def test_predictions_from_noisy_labels_are_as_often_right_as_they_claim(make_world):
    world = make_world(classes=20, domains=1, spread=2.2)
    features, truth, _ = world.draw(40)
    model = learn(features, world.spoil(truth, 0.3))
    new, expected, _ = world.draw(200)
    predicted = model.predict(new)
    is_right = np.array(predicted.labels) == expected
    assert predicted.calibrated
    assert 0.6 < is_right.mean() < 0.95
    assert calibration_error(predicted.confidence, is_right) < 0.05


def test_an_item_of_a_class_that_was_never_fitted_is_not_known(make_world):
    features, truth, _ = make_world(classes=7, domains=1).draw(60)
    is_fitted = (truth < 6) & (np.arange(len(truth)) % 2 == 0)
    known = learn(features[is_fitted], truth[is_fitted]).predict(features).known
    assert known[truth == 6].mean() < 0.1
    assert known[(truth < 6) & ~is_fitted].mean() > 0.85


def test_another_method_predicts_and_says_that_it_is_not_calibrated(make_world):
    features, truth, _ = make_world(domains=1).draw(10)
    predicted = learn(features, truth, method="none").predict(features)
    assert (predicted.labels, predicted.calibrated) == (truth.tolist(), False)


def test_a_model_of_one_class_refuses_to_predict():
    with pytest.raises(InputError, match="fewer than two classes"):
        learn(np.eye(4), ["cup"] * 4).predict(np.eye(4))


@pytest.fixture(scope="module")
def rows_and_model(make_world):
    """Rows of two widths, and a model whose classes are named in every way that a file can hold."""
    world = make_world(domains=1)
    features, truth, _ = world.draw(12)
    rows = [*features, *features[:, :20]]
    names = ["007", 7, 7.5, ("a", (1, 2)), "Maße", np.int64(8)]
    labels = [None, *(names[number] for number in world.spoil(truth, 0.1)[1:])]
    return rows, learn(rows, labels * 2, objects=[*range(72)] * 2)


@pytest.fixture
def saved(rows_and_model, tmp_path):
    rows_and_model[1].save(tmp_path / "new" / "things.model")
    return tmp_path / "new" / "things.model"


def test_a_loaded_model_has_every_field_and_answers_as_the_saved_one(rows_and_model, saved):
    rows, model = rows_and_model
    loaded = samekind.Model.load(saved)
    for name in {field.name for field in fields(Model)} - {"space", "noise"}:
        assert isinstance(getattr(model, name), type(getattr(loaded, name))), name
        np.testing.assert_equal(getattr(loaded, name), getattr(model, name))
    np.testing.assert_equal(vars(loaded.noise), vars(model.noise))
    np.testing.assert_equal(vars(loaded.predict(rows)), vars(model.predict(rows)))
    np.testing.assert_allclose(loaded.embed(rows), model.embed(rows), atol=1e-6)
    assert [path.name for path in saved.parent.iterdir()] == ["things.model"]


def test_the_file_holds_only_json_and_arrays_and_a_later_version_is_refused(saved):
    with zipfile.ZipFile(saved) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    assert list(members) == ["model.json", "noise.safetensors", "space.safetensors", "verdicts.safetensors"]
    record = json.loads(members["model.json"])
    assert (record["format"], record["version"]) == ("samekind model", 1)
    with zipfile.ZipFile(saved, "w") as archive:
        archive.writestr("model.json", json.dumps(record | {"version": 2}))
    with pytest.raises(InputError, match="Upgrade samekind"):
        Model.load(saved)


@pytest.mark.parametrize("damage", ["cut", "flipped", "text"])
def test_a_damaged_file_is_refused(saved, damage):
    content = bytearray(saved.read_bytes())
    content[len(content) // 2] ^= 1
    saved.write_bytes({"cut": content[:1000], "flipped": content, "text": b"notes"}[damage])
    with pytest.raises(InputError, match="is damaged, or is no file"):
        Model.load(saved)


def test_saving_replaces_an_earlier_model_and_nothing_else(rows_and_model, saved):
    _, model = rows_and_model
    model.save(saved)
    saved.write_text("notes")
    with pytest.raises(InputError, match="overwrite=True"):
        model.save(saved)
    assert saved.read_text() == "notes"
    model.save(saved, overwrite=True)
    assert Model.load(saved).classes == model.classes


def test_a_name_that_no_file_can_hold_and_a_wrong_path_are_input_errors(tmp_path):
    with pytest.raises(InputError, match="cannot be saved"):
        learn(np.eye(4), [date(2020, 1, 1)] * 4).save(tmp_path / "dates.model")
    with pytest.raises(InputError, match="cannot be read"):
        Model.load(tmp_path / "dates.model")
    with pytest.raises(InputError, match="takes a string or a path"):
        Model.load(3)
