"""From files to their features, with no cache. This is the work that threads and Dask workers are given."""

import importlib
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from PIL.Image import Image

from samekind.arrays import Floats, unit
from samekind.encoders.cache import cache_folder
from samekind.encoders.families import FAMILIES
from samekind.encoders.runtimes import RECIPES, Runtime, choose_runtime, runtime_of
from samekind.encoders.weights import Weights
from samekind.errors import InputError
from samekind.formats import (
    UnreadableFile,
    content_digest,
    holding_a_file,
    is_shape,
    read_image,
    read_shape,
    stored_bytes,
)
from samekind.progress import SILENT, Progress
from samekind.shapes import HEADINGS, describe, read_upright, view

if TYPE_CHECKING:
    from samekind.encoders.families.network import Network
    from samekind.encoders.onnx.tower import OnnxTower
    from samekind.encoders.torch_tower import TorchTower

_LONGEST_STRIP = 32
_VIEW_SIZE = 224
_GRAPH_VERSION = 2
"""Raise it when the converted model changes and its features do not."""
_READ_BEFORE_HASHING_BYTES = 500 * 10**6


class Pipeline(ABC):
    """Threads may share one. It is pickled by name, and a worker loads each network once."""

    batch_size = 8

    def __init__(self) -> None:
        self._loading = threading.RLock()

    @abstractmethod
    def load(self) -> object:
        """Load the network now, and not when it is first needed."""

    @abstractmethod
    def read(self, path: Path) -> Any:
        """What `features` needs of one file. Raises `UnreadableFile`."""

    @abstractmethod
    def features(self, read: Sequence[Any]) -> list[Floats]: ...

    @abstractmethod
    def picture_network(self) -> "Network":
        """What makes a picture's features, in float32 on the CPU."""

    def encode(self, files: Sequence[tuple[Path, str]]) -> list[Floats | UnreadableFile]:
        """Each file comes with the digest that it must still have."""
        self.load()
        read = [_attempt(self._read_unchanged, *file) for file in files]
        readable = [one for one in read if not isinstance(one, UnreadableFile)]
        features = iter(self.features(readable) if readable else [])
        return [one if isinstance(one, UnreadableFile) else next(features) for one in read]

    def _read_unchanged(self, path: Path, digest: str) -> Any:
        content = self.read(path)
        check_unchanged(path, digest)
        return content


class Pretrained(Pipeline):
    def __init__(self, weights: Weights, runtime: Runtime, progress: Progress = SILENT) -> None:
        super().__init__()
        self.weights, self.runtime, self._progress = weights, runtime, progress
        self.batch_size = 64 if runtime == "gpu" else Pipeline.batch_size

    def __reduce__(self) -> tuple[Any, ...]:
        return _on_worker, (self.weights, RECIPES[self.runtime])

    def load(self) -> "OnnxTower | TorchTower":
        with self._loading:
            return self._tower

    @holding_a_file()
    def read(self, path: Path) -> tuple[list[Any], Floats]:
        """The network's inputs, and the geometry, which is empty for a picture."""
        tower = self.load()
        if not is_shape(path):
            image = _shortened(read_image(path, least_side=tower.least_side))
            return [tower.prepare(image)], np.empty(0, dtype=np.float32)
        surface = read_upright(path)
        return [tower.prepare(view(surface, heading, _VIEW_SIZE)) for heading in HEADINGS], describe(surface)

    def features(self, read: Sequence[tuple[list[Any], Floats]]) -> list[Floats]:
        seen = unit(self.load().encode_image([pixels for views, _ in read for pixels in views]))
        looks = np.split(seen, np.cumsum([len(views) for views, _ in read])[:-1])
        return [
            np.concatenate([unit(views.sum(axis=0)), geometry])
            for views, (_, geometry) in zip(looks, read, strict=True)
        ]

    def read_words(self, texts: list[str]) -> Floats:
        """The text tower always runs in float32, on the CPU."""
        import torch

        with self._loading:
            read = self.network.encode_text
        assert read is not None
        with torch.inference_mode(), self._explaining("used for words", "Choose another --encoder."):
            return unit(read(texts).numpy())

    def graph(self) -> bytes:
        """The 8-bit model."""
        from samekind.encoders.onnx.tower import cached_graph

        def network() -> "Network":
            loaded = self.picture_network()  # and let go of afterwards
            self._progress.note("Converting the encoder for this machine's CPU. That is done only once.")
            return loaded

        name = f"{self.weights.revision}-{RECIPES['onnx']}-{_GRAPH_VERSION}.graph"
        with self._explaining("converted to 8 bits", "Pass --runtime torch."):
            return cached_graph(cache_folder() / name, network)

    @cached_property
    def network(self) -> "Network":
        return self.picture_network()

    @cached_property
    def _tower(self) -> "OnnxTower | TorchTower":
        if self.runtime == "onnx":
            from samekind.encoders.onnx.tower import OnnxTower

            return OnnxTower(self.graph())
        from samekind.encoders.devices import find_gpu
        from samekind.encoders.torch_tower import TorchTower

        device = find_gpu().device if choose_runtime(self.weights, self.runtime) == "gpu" else None
        return TorchTower(self.network, device, self._progress)

    def picture_network(self) -> "Network":
        folder = self.weights.fetch()
        family = importlib.import_module(FAMILIES[self.weights.family].module)
        with self._explaining("loaded", "Choose another --encoder."):
            network: Network = family.load(folder)
        return network

    @contextmanager
    def _explaining(self, deed: str, cure: str) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except Exception as error:  # each library has its own ways to reject a model
            is_code = "trust_remote_code" in str(error)
            cause = "it needs code of its own, which is never run" if is_code else str(error).strip()[:300]
            raise InputError(f"The encoder {self.weights.name} cannot be {deed} ({cause}). {cure}") from error


@lru_cache(maxsize=1)
def _on_worker(weights: Weights, recipe: str) -> Pretrained:
    return Pretrained(weights, runtime_of(recipe))


def digests_of(paths: Sequence[Path]) -> list[str | UnreadableFile]:
    def digest(path: Path) -> str:
        if stored_bytes(path) > _READ_BEFORE_HASHING_BYTES:
            _read_through(path)  # a file past a limit is refused from its size or its header, at once
        return content_digest(path)

    return [_attempt(digest, path) for path in paths]


def faults_of(paths: Sequence[Path]) -> list[UnreadableFile | None]:
    return [_attempt(_read_through, path) for path in paths]


def _read_through(path: Path) -> None:
    """Read all of the file, as cheaply as that can be done."""
    _ = read_shape(path) if is_shape(path) else read_image(path, longest_side=32)


def check_unchanged(path: Path, digest: str) -> None:
    """Otherwise the cache would keep one content's features under another's digest."""
    with suppress(OSError):
        if content_digest(path) == digest:
            return
    raise UnreadableFile("it changed while samekind was at work; run `samekind update`")


def _attempt(work: Callable[..., Any], path: Path, *others: object) -> Any:
    """Its result, or why the file cannot be read."""
    try:
        return work(path, *others)
    except OSError as error:
        return UnreadableFile(f"the file cannot be opened ({error.strerror})")
    except UnreadableFile as error:
        return UnreadableFile(str(error))  # without the traceback, which holds all that was read


def _shortened(image: Image) -> Image:
    """Squeeze a very thin strip: scaling its short side up to the network's would take gigabytes."""
    longest = _LONGEST_STRIP * min(image.size)
    if max(image.size) <= longest:
        return image
    return image.resize((min(image.width, longest), min(image.height, longest)))
