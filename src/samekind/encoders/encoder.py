"""Turns files and text into features. The model is loaded only if the feature cache lacks some."""

import re
import time
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from samekind.arrays import Floats
from samekind.encoders.blocks import Block
from samekind.encoders.cache import FeatureCache
from samekind.encoders.measurer import Measurer
from samekind.encoders.pictures.inspector import Inspector
from samekind.encoders.pipelines import EncoderPipeline, Pipeline, Pretrained, read_errors_of
from samekind.encoders.runtimes import RECIPES, choose_runtime, default_cpu_runtime
from samekind.encoders.survey import READ_BATCH_SIZE, KnownDigests, Survey
from samekind.encoders.weights import Weights
from samekind.encoders.workers import Workers
from samekind.errors import InputError
from samekind.formats import UnreadableFile, is_shape
from samekind.progress import SILENT, Progress

if TYPE_CHECKING:
    from samekind.encoders.onnx.picture_model import PictureModel

_WORD_SEPARATORS = re.compile(r"_|(?<=[^\W\d])-(?=[^\W\d])")
"""What stands for a space in a class's name: an underscore, or a hyphen between letters."""

_TEXT_BATCH_SIZE = 16
_TIMED_BATCHES = 4


@dataclass(frozen=True)
class Encoded:
    """The features of some files. Row i of `features` belongs to the file with `digests[i]`."""

    digests: list[str]
    features: Floats
    """The image encoder's part comes first. If any file is 3D, the geometry follows, 0 for pictures."""
    parts: tuple[int, ...]
    """These are the widths of the one or two parts of `features`."""
    picture_blocks: list[Block]
    """These divide the first part further."""
    geometry_blocks: list[Block]
    """These divide the second part, if there is one."""

    @property
    def blocks(self) -> list[Block]:
        return [*self.picture_blocks, *self.geometry_blocks]


class Encoder:
    """A frozen pretrained model, together with its feature cache and the workers that run it.

    Files are encoded in two steps. `survey` finds what is left to do, and `encode` does it. `runtime` is a
    key of `RECIPES`, and `scheduler` is the address of a Dask cluster.

    >>> from samekind.encoders import PRESETS
    >>> encoder = Encoder(PRESETS["fast"], runtime="onnx")
    >>> encoder.recipe
    'onnx-int8-1'
    >>> survey = encoder.survey([Path("missing.png")])
    >>> survey.pending, [path.name for path in survey.unreadable]
    ({}, ['missing.png'])
    """

    def __init__(
        self,
        weights: Weights,
        progress: Progress = SILENT,
        runtime: str | None = None,
        scheduler: str | None = None,
    ) -> None:
        self.weights = weights
        self.runtime = choose_runtime(weights, runtime, is_local=scheduler is None, progress=progress)
        self.recipe = RECIPES[self.runtime]
        self.pipeline: EncoderPipeline = Pretrained(weights, self.runtime, progress)
        self._progress = progress
        self._workers = Workers(scheduler, progress)
        self.measurer = Measurer(self._workers)
        self.inspector = Inspector(self._workers)
        self._cache = FeatureCache(f"{weights.key}-{self.recipe}", progress)

    def with_weights(self, weights: Weights) -> "Encoder":
        """An encoder for another model on the same workers and runtime, but in 8 bits only for a preset."""
        runtime = default_cpu_runtime(weights) if self.runtime == "onnx" else self.runtime
        return Encoder(weights, self._progress, runtime, self._workers.scheduler)

    def load(self) -> None:
        """Load every network that a file's features need, unless it is loaded already."""
        self.pipeline.load()

    def picture_model(self) -> "PictureModel":
        """One float32 ONNX model that makes all of a picture's features."""
        return self.pipeline.picture_model()

    def survey(
        self, paths: Sequence[Path], known: KnownDigests | None = None, held: Container[str] = ()
    ) -> Survey:
        """Find which files are cached, which are still to be encoded and which cannot be read.

        `known` spares unchanged files from being hashed again. `held` holds the digests whose features the
        caller has already. Pictures are not decoded yet, so `encode` may find more that cannot be read.
        """
        survey = Survey.of(paths, known or {}, self._workers)
        wanted = [path for path, digest in survey.digests.items() if digest not in held]
        cached = self._cache.present(map(survey.cache_key, wanted))
        new = [path for path in wanted if survey.cache_key(path) not in cached]
        # A 3D file is checked by measuring it, which spares the library reading it once more.
        measured = self.measurer.measurements(
            [(path, survey.digests[path]) for path in new if is_shape(path)]
        )
        errors = {path: result for path, result in measured.items() if isinstance(result, UnreadableFile)}
        pictures = [path for path in new if not is_shape(path)]
        with self._progress.task("Checking new files", len(pictures)) as advance:
            for done in self._workers.map_batches(read_errors_of, pictures, READ_BATCH_SIZE):
                errors.update({path: error for path, error in done if error is not None})
                advance(len(done))
        for path in new:
            if path not in errors:
                survey.pending.setdefault(survey.cache_key(path), path)
            else:
                del survey.digests[path]
                survey.unreadable[path] = str(errors[path])
        return survey

    def decode_pending(self, survey: Survey) -> None:
        """Decode the pending pictures, to find all that cannot be read, if they will not be encoded."""
        pictures = [(path, digest) for path, digest in survey.digests.items() if not is_shape(path)]
        files = [(path, digest) for path, digest in pictures if survey.cache_key(path) in survey.pending]
        for path, error in self.inspector.decode(files).items():
            survey.mark_unreadable(path, str(error))

    def seconds_needed(self, survey: Survey) -> float | None:
        """Estimate the time that the pending files will take, by encoding a few batches of them.

        On a cluster the result is None, because so few batches would not keep its workers busy.
        """
        if self._workers.scheduler is not None:
            return None
        count = _TIMED_BATCHES * self.pipeline.batch_size
        sample = list(survey.pending)[:: max(1, len(survey.pending) // count)][:count]
        if not sample:
            return 0.0
        self.pipeline.load_for(len(survey.pending))
        started = time.perf_counter()
        timed = sum(self._encode_into_cache(survey, sample))
        return (time.perf_counter() - started) / timed * len(survey.pending)

    def encode(self, survey: Survey, paths: Sequence[Path]) -> Encoded:
        """Encode the survey's pending files, and return the features of `paths` in their order.

        A file that proves unreadable gets no row, and is added to `survey.unreadable`.
        """
        while pending := list(survey.pending):  # a copy becomes pending if its original proves unreadable
            if self._workers.scheduler is None:
                self.pipeline.load_for(len(pending))
            with self._progress.task("Encoding", len(pending)) as advance:
                for finished in self._encode_into_cache(survey, pending):
                    advance(finished)
        paths = [path for path in paths if path in survey.digests]
        features = self._cache.table([survey.cache_key(path) for path in paths])
        geometry = self.weights.geometry_blocks if any(map(is_shape, paths)) else []
        geometry_width = sum(block.width for block in geometry)
        width = features.shape[1] - geometry_width
        parts = (width, geometry_width) if geometry else (width,)
        digests = [survey.digests[path] for path in paths]
        return Encoded(digests, features, parts, self.weights.blocks(width), geometry)

    def encode_uncached(self, path: Path) -> Floats:
        """One file's features, computed without the cache. Raises `UnreadableFile`."""
        return self.pipeline.features([self.pipeline.prepare(path)])[0]

    def encode_text_uncached(self, texts: Sequence[str]) -> Floats:
        """The unit-length text embedding of each phrase, computed without the cache.

        An embedding of width w is comparable with the first w columns of an item's features.
        """
        if not (self.weights.reads_words and isinstance(self.pipeline, Pretrained)):
            raise InputError(
                f"The encoder {self.weights.name} has no text tower, so it cannot search by words. "
                "Search by a file, or fit with --encoder fast or accurate."
            )
        return self.pipeline.encode_text([_valid_unicode(text) for text in texts])

    def encode_text(self, texts: Sequence[str]) -> Floats:
        """The unit-length text embedding of each phrase, taken from the cache or added to it."""
        keys = [f"words:{_valid_unicode(text)}" for text in texts]
        cached = self._cache.present(keys)
        pending = [key for key in dict.fromkeys(keys) if key not in cached]
        for start in range(0, len(pending), _TEXT_BATCH_SIZE):
            batch = pending[start : start + _TEXT_BATCH_SIZE]
            features = self.encode_text_uncached([key.removeprefix("words:") for key in batch])
            self._cache.put(dict(zip(batch, features, strict=True)))
        return self._cache.table(keys)

    def encode_class_names(self, classes: Sequence[str]) -> Floats | None:
        """The embedding of a zero-shot prompt for each class, or None if the model has no text tower."""
        captions = [f"a photo of a {_WORD_SEPARATORS.sub(' ', name)}." for name in classes]
        return self.encode_text(captions) if self.weights.reads_words else None

    def _encode_into_cache(self, survey: Survey, keys: Sequence[str]) -> Iterator[int]:
        """Encode the pending files with these keys into the cache, and yield the size of each batch done."""
        for by_path, count in self._run(self.pipeline, survey, [survey.pending[key] for key in keys]):
            encoded = {survey.cache_key(path): features for path, features in by_path.items()}
            for key in encoded:
                del survey.pending[key]
            self._cache.put(encoded)
            survey.encoded += len(encoded)
            yield count

    def _run(
        self, pipeline: Pipeline, survey: Survey, paths: Sequence[Path]
    ) -> Iterator[tuple[dict[Path, Floats], int]]:
        """Yield each batch's features by path, and its size. The survey is told of each unreadable file."""
        files = [(path, survey.digests[path]) for path in paths]
        for done in self._workers.map_batches(pipeline.encode, files, pipeline.batch_size):
            by_path, summaries = {}, {}
            for (path, digest), result in done:
                if isinstance(result, UnreadableFile):
                    survey.mark_unreadable(path, str(result))
                    continue
                by_path[path] = result.features
                if result.summary is not None:
                    summaries[digest] = result.summary
            self.inspector.keep(summaries)
            yield by_path, len(done)


def _valid_unicode(text: str) -> str:
    """The text with lone surrogates escaped, since neither SQLite nor a tokenizer accepts them."""
    return text.encode(errors="backslashreplace").decode()
