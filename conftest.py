"""The fixtures that the tests share with the examples in the source's docstrings."""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import samekind

RED = (200, 30, 30)
BLUE = (30, 30, 200)


@pytest.fixture(scope="session", autouse=True)
def feature_cache(tmp_path_factory):
    """One for all of xdist's workers, so that a run converts the encoder and encodes each file once."""
    own = tmp_path_factory.getbasetemp()
    folder = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "shared-cache"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SAMEKIND_CACHE", str(folder))
        yield folder


@pytest.fixture(scope="session")
def tiny_encoder():
    """A real pretrained model of half a million parameters, with no text tower."""
    return "test_resnet.r160_in1k"


@pytest.fixture(scope="session")
def paint():
    """Write a blotchy picture of about this colour. The seed decides the blotches."""

    def paint(path, colour=RED, seed=0):
        pixels = np.clip(colour + np.random.default_rng(seed).normal(0, 25, (8, 8, 3)), 0, 255)
        path.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(pixels.astype(np.uint8)).resize((64, 64)).save(path)
        return path

    return paint


@pytest.fixture(scope="session")
def example_project(paint, tiny_encoder, tmp_path_factory):
    """The folder that `samekind.library` describes for its examples, and a copy to restore it from."""
    folder = tmp_path_factory.mktemp("examples").resolve() / "project"
    for seed in range(6):
        paint(folder / "photos" / "blue" / f"blue{seed}.png", BLUE, seed)
        paint(folder / "photos" / "red" / f"red{seed}.png", RED, seed)
    shutil.copy(folder / "photos" / "blue" / "blue0.png", folder / "photos" / "blue" / "copy.png")
    paint(folder / "photos" / "blue" / "misfiled.png", RED, seed=6)
    paint(folder / "query.png", RED, seed=7)
    samekind.fit(folder / "photos", folder / "photos.library", encoder=tiny_encoder).close()
    return folder, shutil.copytree(folder, folder.with_name("pristine"))


@pytest.fixture(autouse=True)
def example_library(request):
    """Run each example of `samekind.library` in a fresh example project, with `library` open."""
    name = request.node.name
    is_about_a_library = name == "samekind" or name.startswith("samekind.library.")
    if not (isinstance(request.node, pytest.DoctestItem) and is_about_a_library):
        yield
        return
    folder, pristine = request.getfixturevalue("example_project")
    # Restored in place, since a library that has moved treats its sources with suspicion.
    shutil.rmtree(folder)
    shutil.copytree(pristine, folder)
    request.getfixturevalue("monkeypatch").chdir(folder)
    with samekind.Library("photos.library") as library:
        request.node.dtest.globs.update(samekind=samekind, library=library, Path=Path)
        yield
