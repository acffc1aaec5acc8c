"""Pins the features of each recipe, so that old and new features never mix in a cache or a library.

If a test here fails, the features have changed. Either undo that, or give the recipe a new name in `RECIPES`
and run this file as a script, which adds the new name to recipes.json. Never edit a pinned recipe's values.

A vector is pinned by 16 Gaussian random projections. The root mean square of their changes estimates the
Euclidean distance by which the vector has moved.
"""

import json
import tempfile
from pathlib import Path

import numpy as np
import onnx
import pytest
from PIL import Image, ImageDraw
from scipy.spatial.transform import Rotation

from samekind.encoders import PRESETS, RECIPES, Encoder
from samekind.encoders.devices import Gpu

PINNED = Path(__file__).with_name("recipes.json")
PHRASE = "A red armchair, seen from behind"
IMAGE_COLUMNS = 512 + 768  # CLIP ViT-B/32's embedding and its mean patch

# How far a unit vector may move. Tilting the camera by one degree moves the views' features by 0.08.
TOLERANCES = {"input": 0.001, "geometry": 0.003, "text": 0.0001, "weights": 0}
NETWORK_TOLERANCES = {
    # Another CPU's linear algebra flips a few pixels of a view, which moves its features by about 0.005.
    "torch": {"image": 0.001, "views": 0.02},
    "gpu": {"image": 0.008, "views": 0.02},
    # Another CPU rounds 8-bit activations differently, which can move features as far as quantising does
    # (a cosine of 0.9995 is a distance of 0.03). So the input and the quantised weights are pinned too.
    "onnx": {"image": 0.06, "views": 0.06},
}

LEGS = [((x, y, 0), (x + 0.08, y + 0.08, 0.9)) for x in (0, 0.82) for y in (0, 0.92)]
CHAIR = np.array([*LEGS, ((0, 0, 0.9), (0.9, 1, 1)), ((0, 0.9, 1), (0.9, 1, 2))])
CUBE_CORNERS = np.array(list(np.ndindex(2, 2, 2)))
CUBE_SIDES = np.array([[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]])


def write_files(folder):
    """Write a picture, a photo large enough to be decoded at a reduced size, a mesh and a cloud."""
    random = np.random.RandomState(0)  # NumPy never changes this generator's stream
    picture = Image.fromarray(random.randint(256, size=(52, 81, 3)).astype(np.uint8))
    picture = picture.resize((405, 260), Image.Resampling.NEAREST)
    ImageDraw.Draw(picture).rectangle((140, 120, 280, 230), fill="tan")
    ImageDraw.Draw(picture).rectangle((120, 70, 300, 120), fill="darkred")
    picture.save(folder / "picture.png")
    picture.resize((2430, 1560), Image.Resampling.NEAREST).save(folder / "photo.jpg", quality=95)

    # The chair has y up and faces no axis, so its pose must be found.
    corners = np.array([low + (high - low) * CUBE_CORNERS for low, high in CHAIR]).reshape(-1, 3)
    vertices = 25.4 * Rotation.from_euler("zx", [124, -90], degrees=True).apply(corners) + 7
    quads = np.vstack([CUBE_SIDES + 8 * box for box in range(len(CHAIR))])
    with (folder / "mesh.obj").open("w") as file:
        np.savetxt(file, vertices, "v %.4f %.4f %.4f")
        np.savetxt(file, quads + 1, "f %d %d %d %d")

    # The scan has more points than are kept, and outliers.
    sides = vertices[quads[random.randint(len(quads), size=12_000)]]
    along, across = random.uniform(size=(2, len(sides), 1))
    scan = sides[:, 0] + along * (sides[:, 1] - sides[:, 0]) + across * (sides[:, 3] - sides[:, 0])
    np.savetxt(folder / "cloud.xyz", np.vstack([scan, random.normal(0, 900, (12, 3))]), "%.4f")
    return [folder / name for name in ("picture.png", "photo.jpg", "mesh.obj", "cloud.xyz")]


def projections(vector):
    return (np.random.RandomState(0).normal(size=(16, len(vector))) @ vector).round(6).tolist()


def measure(runtime, paths):
    """The values that are pinned for a runtime, under keys of the form "part of file"."""
    with pytest.MonkeyPatch.context() as patch:
        # A CPU stands in for the GPU, since it runs float16 autocast too.
        patch.setattr("samekind.encoders.runtimes.find_gpu", lambda: Gpu("cpu"))
        encoder = Encoder(PRESETS["fast"], runtime=runtime)
        encoder.pipeline.load()
    measured = {}
    for path in paths:
        prepared = encoder.pipeline.prepare(path)
        (features,) = encoder.pipeline.features([prepared])
        if len(features) > IMAGE_COLUMNS:
            measured[f"views of {path.name}"] = projections(features[:IMAGE_COLUMNS])
            measured[f"geometry of {path.name}"] = projections(features[IMAGE_COLUMNS:])
        else:
            measured[f"image of {path.name}"] = projections(features)
            pixels = np.asarray(prepared[0][0], dtype=float).ravel()
            measured[f"input of {path.name}"] = projections(pixels / np.linalg.norm(pixels))
    measured["text of a phrase"] = projections(encoder.encode_text_uncached([PHRASE])[0])
    if runtime == "onnx":
        tensors = onnx.load_from_string(encoder.pipeline.graph()).graph.initializer
        quantised = [onnx.numpy_helper.to_array(t) for t in tensors if t.data_type == onnx.TensorProto.INT8]
        measured["weights of the graph"] = [sum(int(np.abs(w).sum(dtype=np.int64)) for w in quantised)]
    return measured


# Most CPUs emulate float16, slowly.
@pytest.mark.parametrize("runtime", ["onnx", "torch", pytest.param("gpu", marks=pytest.mark.slow)])
def test_a_recipe_gives_the_features_that_it_always_gave(runtime, tmp_path):
    recipe, pinned = RECIPES[runtime], json.loads(PINNED.read_text())
    assert recipe in pinned, f"Pin the new recipe: python {__file__}"
    measured = measure(runtime, write_files(tmp_path))
    assert measured.keys() == pinned[recipe].keys()
    tolerances = TOLERANCES | NETWORK_TOLERANCES[runtime]
    moved = {}
    for key, expected in pinned[recipe].items():
        distance = np.sqrt(np.mean(np.subtract(measured[key], expected) ** 2))
        if not distance <= tolerances[key.split()[0]]:
            moved[key] = distance
    assert not moved, f"The features of {recipe} have changed, so it needs a new name in RECIPES."


def pin_new_recipes():
    pinned = json.loads(PINNED.read_text())
    with tempfile.TemporaryDirectory() as folder:
        paths = write_files(Path(folder))
        for runtime, recipe in RECIPES.items():
            if recipe not in pinned:
                pinned[recipe] = measure(runtime, paths)
    PINNED.write_text(json.dumps(pinned).replace('], "', '],\n  "').replace('}, "', '},\n "') + "\n")


if __name__ == "__main__":
    pin_new_recipes()
