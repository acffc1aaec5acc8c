import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pytest
import timm
import torch
import transformers
from PIL import Image, ImageFile

import samekind
from samekind import InputError
from samekind.demo import draw
from samekind.encoders import PRESETS, Encoder, find_weights
from samekind.encoders.cache import FeatureCache
from samekind.encoders.pictures.measurement import PictureMeasurements
from samekind.formats import content_digest


def encode(weights, paths):
    encoder = Encoder(weights)
    return encoder.encode(encoder.survey(paths), paths).features


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SAMEKIND_CACHE", str(tmp_path / "cache"))


@pytest.mark.parametrize(
    ("framing", "timm_options"), [("crop", {}), ("whole", {"crop_mode": "squash", "crop_pct": 1.0})]
)
def test_a_timm_model_gives_the_features_that_timm_gives(tiny_encoder, long_tools, framing, timm_options):
    path, weights = long_tools[0], replace(find_weights(tiny_encoder), framing=framing)
    model = timm.create_model(tiny_encoder, pretrained=True, num_classes=0).eval()
    prepare = timm.data.create_transform(**timm.data.resolve_model_data_config(model) | timm_options)
    expected = torch.nn.functional.normalize(model(prepare(Image.open(path))[None])).detach()
    np.testing.assert_allclose(encode(weights, [path]), expected, atol=1e-5)


def test_format_1_s_cache_is_not_trusted_with_a_picture_that_it_read_as_flat(
    tiny_encoder, tmp_path, own_cache
):
    path = tmp_path / "thermal.png"
    Image.fromarray(np.arange(7600, 8000, dtype=np.uint16).reshape(20, 20)).save(path)
    weights = replace(find_weights(tiny_encoder), framing="crop", pose="upright", geometry=("upright",))
    fresh = Encoder(weights).encode_uncached(path)
    FeatureCache(f"{weights.revision}-torch-float32-1").put({content_digest(path): -fresh})
    np.testing.assert_allclose(encode(weights, [path])[0], fresh, atol=1e-5)


def test_a_preset_s_model_comes_without_extra_blocks_under_its_hub_name():
    assert PRESETS["fast"].extras
    assert find_weights(PRESETS["fast"].name).extras == ()


def test_a_timm_model_has_the_same_weights_under_each_of_its_names(tiny_encoder):
    assert find_weights("test_resnet") == find_weights(tiny_encoder) == find_weights(f"timm/{tiny_encoder}")


def test_the_default_encoder_matches_pictures_with_their_names(synthetic):
    truth = synthetic[1]
    icons = [path for path in truth if "icon" in path.parts]
    classes = sorted(set(truth.values()))
    words = Encoder(PRESETS["fast"]).encode_class_names(classes)
    guesses = (encode(PRESETS["fast"], icons)[:, :512] @ words.T).argmax(axis=1)
    assert np.mean([classes[guess] == truth[path] for guess, path in zip(guesses, icons, strict=True)]) > 0.7


@pytest.mark.slow
def test_the_accurate_preset_gives_each_picture_its_own_caption(tmp_path):
    """It downloads 1.5 GB. It runs in float32, which spares the conversion to 8 bits."""
    encoder = Encoder(find_weights("accurate"), runtime="torch")
    classes = ["boat", "car", "house"]
    captions = encoder.encode_text_uncached([f"a drawing of a {name}" for name in classes])
    assert captions.shape == (3, 768)  # the width of SigLIP 2 B/16
    for name in classes:
        draw(name, "icon", np.random.default_rng(0)).save(tmp_path / "icon.png")
        features = encoder.encode_uncached(tmp_path / "icon.png")
        assert features.shape == (2 * 768 + 2 * 384 + 8**3 + 5**3,)  # SigLIP 2, DINOv2, gradients, colours
        assert classes[(captions @ features[:768]).argmax()] == name


def test_a_transformers_folder_gives_the_cosines_that_transformers_gives(tmp_path, colours):
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 3, "num_attention_heads": 2}
    torch.manual_seed(0)
    config = transformers.CLIPConfig(text_config=sizes, vision_config=sizes, projection_dim=8)
    model = transformers.CLIPModel(config).eval()
    tokenizer = transformers.CLIPTokenizer.from_pretrained(PRESETS["fast"].fetch())
    processor = transformers.CLIPProcessor(transformers.CLIPImageProcessor(), tokenizer)
    for part in (model, processor):
        part.save_pretrained(tmp_path / "clip")
    # It needs no resampling, in which transformers and Pillow round some pixels differently.
    Image.open(colours / "red" / "0.png").resize((224, 224)).save(path := tmp_path / "picture.png")
    expected = model(**processor(text=["a mug"], images=Image.open(path), return_tensors="pt"))

    weights = find_weights(str(tmp_path / "clip"))
    features = encode(weights, [path])
    assert features.shape == (1, 8 + 16)
    np.testing.assert_allclose(features[:, :8] * 2**0.5, expected.image_embeds.detach(), atol=1e-5)
    np.testing.assert_allclose(
        Encoder(weights).encode_text(["a mug"]), expected.text_embeds.detach(), atol=1e-5
    )


def test_a_model_s_folder_is_pinned_by_its_content(tiny_encoder, tmp_path, colours):
    folder = shutil.copytree(find_weights(tiny_encoder).fetch(), tmp_path / "model")
    weights, paths = find_weights(str(folder)), [colours / "red" / "0.png"]
    np.testing.assert_allclose(encode(weights, paths), encode(find_weights(tiny_encoder), paths), atol=1e-5)
    config = json.loads((folder / "config.json").read_text())
    config["pretrained_cfg"]["crop_pct"] = 0.5
    (folder / "config.json").write_text(json.dumps(config))
    assert find_weights(str(folder)).revision != weights.revision
    with pytest.raises(InputError, match="has changed since the fit"):
        encode(weights, [colours / "red" / "1.png"])


@pytest.mark.parametrize(
    ("name", "message"),
    [("quick", "Use fast or accurate"), ("./models/gone", "does not exist"), (".", "neither")],
)
def test_an_unknown_encoder_is_named(name, message):
    with pytest.raises(InputError, match=message):
        find_weights(name)


def test_an_encoder_without_a_text_tower_says_so(tiny_encoder):
    with pytest.raises(InputError, match="no text tower"):
        Encoder(find_weights(tiny_encoder)).encode_text(["mug"])


@pytest.mark.usefixtures("own_cache")
def test_the_cache_follows_content_and_not_names(tiny_encoder, colours, paint):
    encoder, paths = Encoder(find_weights(tiny_encoder)), sorted(colours.rglob("*.png"))
    encoder.encode(encoder.survey(paths), paths)
    renamed = paths[0].rename(colours / "renamed.png")
    changed = paint(paths[1], seed=99)
    assert list(encoder.survey([renamed, *paths[1:]]).pending.values()) == [changed]


@pytest.mark.usefixtures("own_cache")
def test_no_other_file_takes_the_row_of_one_that_cannot_be_read(tiny_encoder, colours):
    encoder, paths = Encoder(find_weights(tiny_encoder)), sorted(colours.rglob("*.png"))[:5]
    paths[0].write_bytes(paths[0].read_bytes()[:200])
    survey = encoder.survey(paths)
    paths[2].unlink()  # after it was found readable
    features = encoder.encode(survey, paths).features
    assert list(survey.unreadable) == [paths[0], paths[2]]
    alone = [encode(encoder.weights, [paths[row]])[0] for row in (1, 3, 4)]
    np.testing.assert_array_equal(features, alone)


def test_a_thin_strip_is_encoded_like_a_square_of_its_colour(tiny_encoder, tmp_path):
    for name, size in (("strip.png", (60_000, 1)), ("square.png", (50, 50))):
        Image.new("RGB", size, "teal").save(tmp_path / name)
    strip, square = encode(find_weights(tiny_encoder), [tmp_path / "strip.png", tmp_path / "square.png"])
    np.testing.assert_allclose(strip, square, atol=1e-5)


@pytest.mark.usefixtures("own_cache")
@pytest.mark.parametrize(
    "damage", ["vector = zeroblob(length(vector))", "vector = x'01'", "vector = NULL", "vector = 'text'"]
)
def test_a_damaged_cache_entry_is_encoded_again(tiny_encoder, colours, tmp_path, damage):
    weights, paths = find_weights(tiny_encoder), sorted(colours.rglob("*.png"))[:3]
    expected = encode(weights, paths)
    with closing(sqlite3.connect(next((tmp_path / "cache").glob(f"{weights.key}*")))) as cache, cache:
        cache.execute(f"UPDATE entries SET {damage} WHERE rowid = 2")
    assert len(Encoder(weights).survey(paths).pending) == 1
    np.testing.assert_allclose(encode(weights, paths), expected, atol=1e-5)
    assert not Encoder(weights).survey(paths).pending


@pytest.mark.usefixtures("own_cache")
@pytest.mark.parametrize("intact", [0, 4096, 8192])
def test_a_damaged_cache_file_is_started_afresh(tiny_encoder, colours, tmp_path, intact):
    weights, paths = find_weights(tiny_encoder), sorted(colours.rglob("*.png"))
    expected = encode(weights, paths)
    (cache,) = (tmp_path / "cache").glob(f"{weights.key}*")
    content = cache.read_bytes()
    cache.write_bytes(content[:intact].ljust(len(content), b"?"))
    np.testing.assert_allclose(encode(weights, paths), expected, atol=1e-5)
    assert not Encoder(weights).survey(paths).pending


def test_without_a_usable_cache_the_work_goes_on(tiny_encoder, colours, monkeypatch, notes):
    weights, paths = find_weights(tiny_encoder), sorted(colours.rglob("*.png"))
    expected = encode(weights, paths)
    monkeypatch.setenv("SAMEKIND_CACHE", str(paths[0] / "under a file"))
    encoder = Encoder(weights, notes)
    np.testing.assert_allclose(encoder.encode(encoder.survey(paths), paths).features, expected, atol=1e-5)
    assert notes.text.count("cannot be used") == 1


@pytest.mark.usefixtures("own_cache")
def test_a_file_that_changes_during_the_work_does_not_poison_the_cache(tiny_encoder, colours, paint):
    encoder = Encoder(find_weights(tiny_encoder))
    first, copy = colours / "red" / "0.png", colours / "copy.png"
    shutil.copy(first, copy)
    survey = encoder.survey([first, copy])
    paint(first, (0, 200, 0))
    (features,) = encoder.encode(survey, [first, copy]).features
    assert list(survey.unreadable) == [first]
    assert features @ encode(encoder.weights, [first])[0] < 0.99


@pytest.fixture
def decoded(monkeypatch):
    """The names of the files whose pixels Pillow decodes, once for each time."""
    names, load = [], ImageFile.ImageFile.load

    def recording(image):
        if image.tile:
            names.append(Path(image.fp.name).name)
        return load(image)

    monkeypatch.setattr(ImageFile.ImageFile, "load", recording)
    return names


@pytest.mark.usefixtures("own_cache")
def test_a_picture_is_decoded_once_and_again_only_if_its_summary_is_lost(
    tiny_encoder, colours, tmp_path, decoded
):
    fit = partial(samekind.fit, encoder=tiny_encoder)
    shutil.rmtree(colours / "blue")
    Image.open(colours / "red" / "0.png").save(colours / "red" / "resaved.jpg", quality=95)
    names = sorted(path.name for path in (colours / "red").iterdir())
    decoded.clear()
    library = fit(colours, tmp_path / "library")
    assert (len(library.audit().duplicates()), sorted(decoded)) == (1, names)
    decoded.clear()
    fit(colours, tmp_path / "second")
    assert decoded == []
    next((tmp_path / "cache").glob("pictures-*")).unlink()
    assert (len(fit(colours, tmp_path / "third").audit().duplicates()), sorted(decoded)) == (1, names)


@pytest.mark.usefixtures("own_cache")
@pytest.mark.parametrize("suffix", [".jpg", ".png", ".webp", ".bmp", ".gif", ".tif"])
def test_a_truncated_picture_is_skipped_and_in_the_common_formats_before_encoding(
    tiny_encoder, tmp_path, paint, suffix
):
    encoder, path = Encoder(find_weights(tiny_encoder)), paint(tmp_path / f"cut{suffix}")
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
    survey = encoder.survey([path])
    assert bool(survey.unreadable) == (suffix in (".jpg", ".png", ".webp"))
    assert encoder.encode(survey, [path]).digests == []
    assert "damaged" in survey.unreadable[path]


@pytest.mark.usefixtures("own_cache")
def test_a_jpeg_that_is_decoded_at_a_reduced_size_is_measured_at_its_own(tiny_encoder, tmp_path):
    encoder, path = Encoder(find_weights(tiny_encoder)), tmp_path / "large.jpg"
    Image.linear_gradient("L").resize((2500, 1600)).save(path)
    (row,) = encoder.inspector.measurements({content_digest(path): path}).values()
    assert PictureMeasurements(row[None]).statistics.side.item() == 2000
