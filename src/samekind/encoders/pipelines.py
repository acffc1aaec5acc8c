"""The work that threads and Dask workers do on batches of files: hashing, checking and encoding them."""

import importlib
import math
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from PIL.Image import Image

from samekind.arrays import Floats, unit
from samekind.encoders.builtin import is_built_in
from samekind.encoders.cache import cache_folder
from samekind.encoders.pictures.measurement import PictureSummary, summarise
from samekind.encoders.runtimes import RECIPES, Runtime, require_gpu, runtime_of
from samekind.encoders.weights import Weights
from samekind.encoders.workers import idle_cores
from samekind.errors import InputError
from samekind.formats import (
    UnreadableFile,
    check_picture,
    content_digest,
    is_shape,
    limiting_memory,
    read_image,
    read_picture,
    read_shape,
    stored_bytes,
)
from samekind.progress import SILENT, Progress
from samekind.shapes import describe_blocks, read_poses, views_of

if TYPE_CHECKING:
    from samekind.encoders.families.network import Network
    from samekind.encoders.onnx.picture_model import PictureModel
    from samekind.encoders.onnx.tower import OnnxTower
    from samekind.encoders.torch_tower import TorchTower

VIEW_SIZE = 224

_MAX_ASPECT_RATIO = 32
_GRAPH_VERSION = 3
"""Raise this number when the converted model changes and its features do not."""
_READ_BEFORE_HASHING_BYTES = 500 * 10**6


class EncodedFile(NamedTuple):
    """A file's features, and the summary of its pixels if it is a picture and the pipeline makes one."""

    features: Floats
    summary: PictureSummary | None


class Pipeline(ABC):
    """A model and its preprocessing, which turn files into features without any cache.

    Threads may share a pipeline. It is pickled without its weights, and a Dask worker loads them once.
    """

    batch_size = 8

    def __init__(self) -> None:
        self._loading = threading.RLock()

    @abstractmethod
    def load(self) -> object:
        """Load the model unless it is loaded already, and return it."""

    def load_for(self, files: int) -> None:
        """Load the model unless it is loaded already, for the local threads to encode so many files."""
        self.load()

    @abstractmethod
    def prepare(self, path: Path) -> Any:
        """Read one file, and make of it the input that `features` takes. Raises `UnreadableFile`."""

    @abstractmethod
    def features(self, inputs: Sequence[Any]) -> list[Floats]:
        """The feature vector of each file, from what `prepare` returned for it."""

    def encode(self, files: Sequence[tuple[Path, str]]) -> list[EncodedFile | UnreadableFile]:
        """The features of each file, or the reason why it cannot be read.

        Each path comes with the digest that the file must still have.
        """
        self.load()
        results = [result_or_error(self._prepare_unchanged, path, digest) for path, digest in files]
        inputs = [result[0] for result in results if not isinstance(result, UnreadableFile)]
        features = iter(self.features(inputs) if inputs else [])
        return [
            result if isinstance(result, UnreadableFile) else EncodedFile(next(features), result[1])
            for result in results
        ]

    def _prepare_and_summarise(self, path: Path) -> tuple[Any, PictureSummary | None]:
        """What `prepare` returns, and the summary of a picture if the same decoding can give it."""
        return self.prepare(path), None

    def _prepare_unchanged(self, path: Path, digest: str) -> tuple[Any, PictureSummary | None]:
        content = self._prepare_and_summarise(path)
        check_unchanged(path, digest)
        return content


class EncoderPipeline(Pipeline):
    """A pipeline that makes all of a file's features, and not only one block of them."""

    @abstractmethod
    def picture_network(self) -> "Network":
        """The network that makes a picture's features, in float32 on the CPU."""

    def picture_model(self) -> "PictureModel":
        """The same network as a float32 ONNX model."""
        from samekind.encoders.onnx.converting import to_onnx

        return to_onnx(self.picture_network())


class Pretrained(EncoderPipeline):
    """The pipeline of a frozen pretrained model.

    A picture's features are the model's output at unit length. A 3D item's are the mean of that over its
    rendered views, followed by its geometry descriptor.
    """

    def __init__(self, weights: Weights, runtime: Runtime, progress: Progress = SILENT) -> None:
        super().__init__()
        self.weights = weights
        self.runtime = runtime
        self._progress = progress
        self._threads: int | None = None
        self.batch_size = 64 if runtime == "gpu" else Pipeline.batch_size

    def __reduce__(self) -> tuple[Any, ...]:
        return _on_worker, (self.weights, RECIPES[self.runtime])

    def load(self) -> "OnnxTower | TorchTower":
        with self._loading:
            return self._tower

    def load_for(self, files: int) -> None:
        # onnxruntime gets only the idle cores, since its threads would slow those that have a batch.
        self._threads = 1 + idle_cores(math.ceil(files / self.batch_size))
        self.load()

    @limiting_memory()
    def prepare(self, path: Path) -> tuple[list[Any], Floats]:
        """The file's preprocessed views and its geometry descriptor.

        A picture has one view, and an empty descriptor.
        """
        tower = self.load()
        if not is_shape(path):
            return self.prepare_picture(read_image(path, least_side=tower.least_side))
        poses = read_poses(path, self.weights.pose)
        views = [tower.prepare(one) for one in views_of(poses, VIEW_SIZE)]
        return views, describe_blocks(poses, self.weights.geometry)

    @limiting_memory()
    def _prepare_and_summarise(self, path: Path) -> tuple[Any, PictureSummary | None]:
        if is_shape(path):
            return self.prepare(path), None
        picture = read_picture(path, self.load().least_side)
        return self.prepare_picture(picture.image), summarise(picture)

    def prepare_picture(self, image: Image) -> tuple[list[Any], Floats]:
        return [self.load().prepare(_limit_aspect_ratio(image))], np.empty(0, dtype=np.float32)

    def features(self, inputs: Sequence[tuple[list[Any], Floats]]) -> list[Floats]:
        embeddings = unit(self.load().encode_image([pixels for views, _ in inputs for pixels in views]))
        by_file = np.split(embeddings, np.cumsum([len(views) for views, _ in inputs])[:-1])
        return [
            np.concatenate([unit(of_views.sum(axis=0)), geometry])
            for of_views, (_, geometry) in zip(by_file, inputs, strict=True)
        ]

    def encode_text(self, texts: list[str]) -> Floats:
        """The unit-length embedding of each phrase. The text tower always runs in float32 on the CPU."""
        with self._loading:
            embed = self._text_tower
        with self._as_input_error("used for words", "Choose another --encoder."):
            return unit(embed(texts))

    def graph(self) -> bytes:
        """The image tower as a serialised 8-bit ONNX model, which is converted once and then cached."""
        from samekind.encoders.onnx.tower import cached_graph

        def load_model() -> "PictureModel":
            self.weights.fetch()  # its download, and its failure, come before the note
            self._progress.note("Converting the encoder for this machine's CPU. That is done only once.")
            return self.picture_model()

        name = f"{self.weights.key}-{RECIPES['onnx']}-{_GRAPH_VERSION}.graph"
        with self._as_input_error("converted to 8 bits", "Pass --runtime torch."):
            return cached_graph(cache_folder() / name, load_model)

    @cached_property
    def network(self) -> "Network":
        """The model and its extra blocks in PyTorch, which are loaded on first use and then kept."""
        return self._with_extras(self._main_network)

    @cached_property
    def _main_network(self) -> "Network":
        return self._load_main_network()

    @cached_property
    def _text_tower(self) -> Callable[[list[str]], Floats]:
        if is_built_in(self.weights):
            from samekind.encoders.builtin.text_towers import text_tower

            with self._as_input_error("loaded", "Choose another --encoder."):
                return text_tower(self.weights).embed
        import torch

        encode_text = self._main_network.encode_text
        assert encode_text is not None
        return torch.inference_mode()(lambda texts: encode_text(texts).numpy())

    @cached_property
    def _tower(self) -> "OnnxTower | TorchTower":
        if self.runtime == "onnx":
            from samekind.encoders.onnx.tower import OnnxTower

            return OnnxTower(self.graph(), self._threads)
        from samekind.encoders.torch_tower import TorchTower

        device = require_gpu() if self.runtime == "gpu" else None
        return TorchTower(self.network, device, self._progress)

    def picture_network(self) -> "Network":
        return self._with_extras(self._load_main_network())

    def picture_model(self) -> "PictureModel":
        if not is_built_in(self.weights):
            return super().picture_model()
        from samekind.encoders.builtin.image_towers import ImageTowers
        from samekind.encoders.onnx.picture_model import PictureModel

        with self._as_input_error("loaded", "Choose another --encoder."):
            towers = ImageTowers(self.weights)
            return PictureModel.traced(towers.features, towers.preprocessing)

    def _with_extras(self, network: "Network") -> "Network":
        from samekind.encoders.extractors import extractor_of, with_extractors, with_whole_picture

        if self.weights.framing == "whole":
            network = with_whole_picture(network)
        if not self.weights.extras:
            return network
        return with_extractors(network, [extractor_of(extra) for extra in self.weights.extras])

    def _load_main_network(self) -> "Network":
        folder = self.weights.fetch()
        family = importlib.import_module(f"samekind.encoders.families.{self.weights.family}_model")
        with self._as_input_error("loaded", "Choose another --encoder."):
            network: Network = family.load(folder)
        return network

    @contextmanager
    def _as_input_error(self, action: str, advice: str) -> Iterator[None]:
        """Raise any failure of the model's library as an `InputError` that names the action and advises."""
        try:
            yield
        except InputError:
            raise
        except Exception as error:  # each library has its own ways to reject a model
            cause = str(error).strip()[:300]
            if "trust_remote_code" in str(error):
                cause = "it needs code of its own, which is never run"
            message = f"The encoder {self.weights.name} cannot be {action} ({cause}). {advice}"
            raise InputError(message) from error


@lru_cache(maxsize=1)
def _on_worker(weights: Weights, recipe: str) -> Pretrained:
    """Unpickle a pipeline on a worker, which reuses it from batch to batch."""
    return Pretrained(weights, runtime_of(recipe))


def digests_of(paths: Sequence[Path]) -> list[str | UnreadableFile]:
    """The digest of each file's content, or the reason why the file cannot be read."""

    def digest(path: Path) -> str:
        if stored_bytes(path) > _READ_BEFORE_HASHING_BYTES:
            _check_readable(path)  # a file past a limit is refused from its size or its header, at once
        return content_digest(path)

    return [result_or_error(digest, path) for path in paths]


def read_errors_of(paths: Sequence[Path]) -> list[UnreadableFile | None]:
    """The reason why each file cannot be read, or None for a file that looks as if it can."""
    return [result_or_error(_check_readable, path) for path in paths]


def _check_readable(path: Path) -> None:
    """Read a 3D file, or the header and the ending of a picture. Raises `UnreadableFile`."""
    if is_shape(path):
        read_shape(path)
    else:
        check_picture(path)


def check_unchanged(path: Path, digest: str) -> None:
    """Raise `UnreadableFile` unless the file still has this digest.

    Without this check, the cache could keep one content's features under the digest of another.
    """
    with suppress(OSError):
        if content_digest(path) == digest:
            return
    raise UnreadableFile("it changed while samekind was at work; run `samekind update`")


def result_or_error(work: Callable[..., Any], path: Path, *others: object) -> Any:
    """The result of `work` on the file, or the reason why the file cannot be read."""
    try:
        return work(path, *others)
    except OSError as error:
        return UnreadableFile(f"the file cannot be opened ({error.strerror})")
    except UnreadableFile as error:
        return UnreadableFile(str(error))  # without the traceback, which holds all that was read


def _limit_aspect_ratio(image: Image) -> Image:
    """Squeeze a very thin picture, since scaling its short side up to the network's would take gigabytes."""
    longest = _MAX_ASPECT_RATIO * min(image.size)
    if max(image.size) <= longest:
        return image
    return image.resize((min(image.width, longest), min(image.height, longest)))
