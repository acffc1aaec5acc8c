import json
import unicodedata
from pathlib import PurePosixPath, PureWindowsPath
from types import SimpleNamespace

from hypothesis import given, settings
from hypothesis import strategies as st

from samekind.library.clean.choices import Choice
from samekind.library.clean.layout import place_files

AWKWARD = ["..", ".", "a/b", "a\\b", "a_b", "A_B", "é", "e\u0301", "nul", "x.", "x", "X", "x (2)", "長" * 100]
AWKWARD += ["metadata.csv", "samekind.json", "unlabelled", "C:", " ", "長" * 101]
NAMES = st.sampled_from(AWKWARD) | st.text(min_size=1, max_size=3)


def choice(path, label="chair", domain="cad", split=None):
    return Choice(SimpleNamespace(path=path, domain=domain, split=split), label)


def folded(place):
    return unicodedata.normalize("NFC", str(place)).casefold()


@settings(max_examples=100)
@given(st.lists(st.tuples(NAMES, st.none() | NAMES, NAMES, st.none() | NAMES), min_size=1, max_size=12))
def test_any_names_stay_inside_the_folder_and_apart(rows):
    choices = [choice(PurePosixPath("/", name.replace("/", "") + "1.png"), *rest) for name, *rest in rows]
    places = [one.place for one in place_files(choices)]
    assert len(set(map(folded, places))) == len(rows)
    assert len({len(place.parts) for place in places}) == 1
    classes = {(one.label, folded(place.parent.name)) for one, place in zip(choices, places, strict=True)}
    assert len(classes) == len(dict(classes)) == len({folder for _, folder in classes})
    for place in places:
        assert PureWindowsPath(place).parts == place.parts
        assert place.suffix == ".png"
        assert place.parts[0] not in ("metadata.csv", "changes.csv", "samekind.json")
        for name in place.parts:
            assert name == name.strip(". ")
            assert len(name.encode()) <= 255
            assert not PureWindowsPath(name).is_reserved()


def test_a_model_brings_its_assets_and_no_other_file_that_it_names(tmp_path):
    for name in ("secret.txt", "shared/oak.png", "model/scene.bin", "absolute.png"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("content")
    uris = ["scene.bin", "../secret.txt", "../shared/oak.png", str(tmp_path / "absolute.png"), "gone.png"]
    (model := tmp_path / "model" / "scene.gltf").write_text(
        json.dumps({"buffers": [{"uri": u} for u in uris]})
    )
    (placed,) = place_files([choice(model)])
    assert str(placed.place) == "chair/scene/model/scene.gltf"
    assert {str(place): file for place, file in placed.companions.items()} == {
        "chair/scene/model/scene.bin": tmp_path / "model" / "scene.bin",
        "chair/scene/shared/oak.png": tmp_path / "shared" / "oak.png",
    }
