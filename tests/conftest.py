import gc
import io
import json
import shutil
import subprocess
import sys
from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import settings
from PIL import Image, ImageDraw

import samekind
from samekind.cli import main
from samekind.demo import write_synthetic
from samekind.encoders import PRESETS
from samekind.encoders.pipelines import Pretrained
from samekind.library.store.checksums import COMPLETE, mark_complete
from samekind.methods.registry import COMPARED_WITH_RODA, COMPARED_WITH_RONO, make_method

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)  # before -m selects
def pytest_collection_modifyitems(items):
    compared = COMPARED_WITH_RODA | COMPARED_WITH_RONO
    for item in items:
        if item.get_closest_marker("sweep") and item.callspec.params["method"] in compared:
            item.add_marker(pytest.mark.slow)


def pytest_collection_finish():
    gc.freeze()  # or every full collection walks through all that torch and its kin have imported


@pytest.fixture(scope="session")
def empty_cache(feature_cache, tmp_path_factory):
    """Make a cache folder without features. It has the default encoder's graph, which is slow to convert."""

    def empty_cache():
        Pretrained(PRESETS["fast"], "onnx").graph()
        (graph,) = feature_cache.glob(f"{PRESETS['fast'].key}-*.graph")
        folder = tmp_path_factory.mktemp("cache")
        shutil.copy(graph, folder)
        return folder

    return empty_cache


@pytest.fixture(scope="session")
def synthetic(tmp_path_factory):
    """A folder of 108 drawings with 16 misfiled, and what each one shows."""
    folder = tmp_path_factory.mktemp("synthetic").resolve()
    return folder, write_synthetic(folder, each=6, domains=["icon", "painting", "sketch"])


@pytest.fixture(scope="session")
def library(synthetic, tmp_path_factory):
    """Fitted on `synthetic` with every default."""
    with samekind.fit(synthetic[0], tmp_path_factory.mktemp("fitted") / "drawings.library") as fitted:
        yield fitted


@pytest.fixture
def colours(tmp_path, paint):
    """A folder of six red and six blue pictures, filed by colour."""
    folder = tmp_path.resolve() / "colours"
    for seed in range(6):
        paint(folder / "red" / f"{seed}.png", (200, 30, 30), seed)
        paint(folder / "blue" / f"{seed}.png", (30, 30, 200), seed)
    return folder


@pytest.fixture(scope="session")
def long_tools(tmp_path_factory):
    """The paths of a hammer and a fork on 3:1 pictures, which are identical but for their right quarter."""
    folder = tmp_path_factory.mktemp("tools").resolve()
    prongs = [(700, top, 880, top + 16) for top in range(70, 230, 48)]
    heads = {"hammer": [(720, 30, 850, 270)], "fork": [(700, 70, 730, 230), *prongs]}
    for name, boxes in heads.items():
        picture = Image.new("RGB", (900, 300), "white")
        ImageDraw.Draw(picture).rectangle((30, 135, 720, 165), fill="peru")
        for box in boxes:
            ImageDraw.Draw(picture).rectangle(box, fill="slategrey")
        picture.save(folder / f"{name}.png")
    return [folder / f"{name}.png" for name in heads]


@pytest.fixture(scope="session")
def rewrite_fit():
    def rewrite_fit(library, **keys):
        """Make a library's record say that its fit had these values."""
        (file,) = library.glob("generations/*/record.json")
        record = json.loads(file.read_text())
        record["fit"] |= keys
        file.write_text(json.dumps(record))
        file.with_name(COMPLETE).unlink()
        mark_complete(file.parent)

    return rewrite_fit


class Notes(samekind.Progress):
    text = ""

    def note(self, message):
        self.text += message + "\n"


@pytest.fixture
def notes():
    """A progress that keeps its notes in `text`."""
    return Notes()


def run_here(words):
    """Call the command's `main` as a process would, with pipes for its output."""
    stdout = io.TextIOWrapper(io.BytesIO(), "utf-8")
    stderr = io.TextIOWrapper(io.BytesIO(), "utf-8", errors="backslashreplace")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "argv", ["samekind", *words])
        patch.setattr(sys, "stdout", stdout)
        patch.setattr(sys, "stderr", stderr)
        with pytest.raises(SystemExit) as ending:
            main()
    stdout.seek(0)
    stderr.seek(0)
    return subprocess.CompletedProcess(words, ending.value.code or 0, stdout.read(), stderr.read())


@pytest.fixture(scope="session")
def run():
    """Run the command in this process, which spares the seconds that importing torch takes.

    It gets a process of its own with `process=True`, or with options for `python`. That is for tests of what
    is imported, and of settings that are read at the start.
    """

    def run(*arguments, status=0, python=(), process=False):
        words = list(map(str, arguments))
        if process or python:
            command = [sys.executable, *python, "-m", "samekind", *words]
            done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
        else:
            done = run_here(words)
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def shortened():
    """A method's settings for so many epochs, of which a quarter warm up. Some methods have none."""

    def shortened(method, epochs):
        wanted = {"epochs": epochs, "warm_up_epochs": max(1, epochs // 4)}
        return {key: value for key, value in wanted.items() if hasattr(make_method(method), key)}

    return shortened


@dataclass
class World:
    """Gaussian classes seen through domains that each add an offset of their own."""

    classes: int = 6
    domains: int = 3
    spread: float = 0.7
    width: int = 48
    seed: int = 0

    def __post_init__(self):
        self.random = np.random.default_rng(self.seed)
        self.centres = self.random.normal(size=(self.classes, self.width))
        self.offsets = 1.5 * self.random.normal(size=(self.domains, self.width))

    def features(self, truth, domains):
        noise = self.spread * self.random.normal(size=(len(truth), self.width))
        return (self.centres[truth] + self.offsets[domains] + noise).astype(np.float32)

    def draw(self, sizes):
        """Features, true classes and domains, for this many items of each class."""
        truth = np.repeat(np.arange(self.classes), sizes)
        domains = self.random.integers(self.domains, size=len(truth))
        return self.features(truth, domains), truth, domains

    def spoil(self, truth, rate, kind="sym"):
        steps = self.random.integers(1, self.classes, len(truth)) if kind == "sym" else 1
        return np.where(self.random.random(len(truth)) < rate, (truth + steps) % self.classes, truth)


@pytest.fixture(scope="session")
def make_world():
    return World
