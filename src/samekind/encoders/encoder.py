"""Files and words to features, through the cache. The network is loaded only if the cache falls short."""

import time
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL.Image import Resampling

from samekind.arrays import Floats, unit
from samekind.encoders.cache import FeatureCache
from samekind.encoders.pipelines import Pipeline, Pretrained, check_unchanged, faults_of
from samekind.encoders.runtimes import RECIPES, choose_runtime
from samekind.encoders.survey import FILES_READ_TOGETHER, Known, Survey
from samekind.encoders.weights import PRESETS, Weights
from samekind.encoders.workers import Workers
from samekind.errors import InputError
from samekind.formats import UnreadableFile, is_shape, read_image
from samekind.progress import SILENT, Progress
from samekind.shapes import GEOMETRY_WIDTH

_WORDS_READ_TOGETHER = 16
_TIMED_BATCHES = 4
_GLIMPSE = 16


@dataclass(frozen=True)
class Encoded:
    """Row i of `features` belongs to the file with `digests[i]`."""

    digests: list[str]
    features: Floats
    """The image encoder's columns and, if any file is 3D, the geometry's, which are 0 for a picture."""
    parts: tuple[int, ...]
    """The widths of those one or two groups of columns."""


class Encoder:
    def __init__(
        self,
        weights: Weights,
        progress: Progress = SILENT,
        runtime: str | None = None,
        scheduler: str | None = None,
    ) -> None:
        self.weights, self.runtime = weights, choose_runtime(weights, runtime, scheduler is None, progress)
        self.recipe = RECIPES[self.runtime]
        self.pipeline: Pipeline = Pretrained(weights, self.runtime, progress)
        self._progress, self._workers = progress, Workers(scheduler, progress)
        self._cache = FeatureCache(f"{weights.revision}-{self.recipe}", progress)

    def with_weights(self, weights: Weights) -> "Encoder":
        """Another model on the same workers and runtime, but in 8 bits only if that is its own default."""
        runtime = "torch" if self.runtime == "onnx" and weights not in PRESETS.values() else self.runtime
        return Encoder(weights, self._progress, runtime, self._workers.scheduler)

    def survey(self, paths: Sequence[Path], known: Known | None = None, held: Container[str] = ()) -> Survey:
        """Find which files are cached, which are to be encoded and which cannot be read.

        `held` are the digests whose features the caller has already.
        """
        survey = Survey.of(paths, known or {}, self._workers)
        wanted = [path for path, digest in survey.digests.items() if digest not in held]
        cached = self._cache.present(map(survey.key, wanted))
        new = [path for path in wanted if survey.key(path) not in cached]
        faults: dict[Path, UnreadableFile | None] = {}
        with self._progress.task("Checking new files", len(new)) as advance:
            for done in self._workers.each(faults_of, new, FILES_READ_TOGETHER):
                faults.update(done)
                advance(len(done))
        for path in new:
            if fault := faults[path]:
                del survey.digests[path]
                survey.unreadable[path] = str(fault)
            else:
                survey.pending.setdefault(survey.key(path), path)
        return survey

    def seconds_needed(self, survey: Survey) -> float | None:
        """Estimate the encoding from a few batches, spread over the files, which are then done.

        None for a cluster, which so few would not fill.
        """
        if self._workers.scheduler is not None:
            return None
        count = _TIMED_BATCHES * self.pipeline.batch_size
        if not (sample := list(survey.pending)[:: max(1, len(survey.pending) // count)][:count]):
            return 0.0
        self.pipeline.load()
        started = time.perf_counter()
        timed = sum(self._encode(survey, sample))
        return (time.perf_counter() - started) / timed * len(survey.pending)

    def encode(self, survey: Survey, paths: Sequence[Path]) -> Encoded:
        """Features of those of `paths` that prove readable, in their order. The others join `unreadable`."""
        while pending := list(survey.pending):
            if self._workers.scheduler is None:
                self.pipeline.load()
            with self._progress.task("Encoding", len(pending)) as advance:
                for finished in self._encode(survey, pending):
                    advance(finished)
        paths = [path for path in paths if path in survey.digests]
        features = self._cache.table([survey.key(path) for path in paths])
        width = features.shape[1]
        parts = (width - GEOMETRY_WIDTH, GEOMETRY_WIDTH) if any(map(is_shape, paths)) else (width,)
        return Encoded([survey.digests[path] for path in paths], features, parts)

    def encode_uncached(self, path: Path) -> Floats:
        """One file's features, of which no trace is kept. Raises `UnreadableFile`."""
        return self.pipeline.features([self.pipeline.read(path)])[0]

    def encode_words_uncached(self, texts: Sequence[str]) -> Floats:
        """Unit features, comparable with as many leading columns of an item's features as they have."""
        if not (self.weights.reads_words and isinstance(self.pipeline, Pretrained)):
            raise InputError(
                f"The encoder {self.weights.name} has no text tower, so it cannot search by words. "
                "Search by a file, or fit with --encoder fast or accurate."
            )
        return self.pipeline.read_words([_valid_unicode(text) for text in texts])

    def encode_words(self, texts: Sequence[str]) -> Floats:
        keys = [f"words:{_valid_unicode(text)}" for text in texts]
        cached = self._cache.present(keys)
        pending = [key for key in dict.fromkeys(keys) if key not in cached]
        for start in range(0, len(pending), _WORDS_READ_TOGETHER):
            batch = pending[start : start + _WORDS_READ_TOGETHER]
            features = self.encode_words_uncached([key.removeprefix("words:") for key in batch])
            self._cache.put(dict(zip(batch, features, strict=True)))
        return self._cache.table(keys)

    def encode_class_names(self, classes: Sequence[str]) -> Floats | None:
        """None without a text tower."""
        captions = [f"a photo of a {name.replace('_', ' ')}." for name in classes]
        return self.encode_words(captions) if self.weights.reads_words else None

    def pixel_signatures(self, paths: Mapping[str, Path]) -> dict[str, Floats]:
        """By digest: a picture's pixels, shrunk, centred and at unit length. Zero if it is unreadable now."""
        seen = {key.removeprefix("glimpse:"): v for key, v in self._cache.get(f"glimpse:{d}" for d in paths)}
        new = {}
        for digest in paths.keys() - seen.keys():
            with suppress(UnreadableFile):
                image = read_image(paths[digest], 4 * _GLIMPSE).resize((_GLIMPSE, _GLIMPSE), Resampling.BOX)
                check_unchanged(paths[digest], digest)
                pixels = np.asarray(image, dtype=np.float32).ravel()
                new[digest] = unit(pixels - pixels.mean())
        if new:
            self._cache.put({f"glimpse:{digest}": glimpse for digest, glimpse in new.items()})
        return dict.fromkeys(paths, np.zeros(3 * _GLIMPSE**2, dtype=np.float32)) | seen | new

    def _encode(self, survey: Survey, keys: Sequence[str]) -> Iterator[int]:
        """Into the cache. It yields the size of each batch that is done."""
        files = [(path := survey.pending[key], survey.digests[path]) for key in keys]
        for done in self._workers.each(self.pipeline.encode, files, self.pipeline.batch_size):
            encoded = {}
            for (path, _), result in done:
                if isinstance(result, UnreadableFile):
                    survey.give_up(path, str(result))
                else:
                    encoded[survey.key(path)] = result
                    del survey.pending[survey.key(path)]
            self._cache.put(encoded)
            survey.encoded += len(encoded)
            yield len(done)


def _valid_unicode(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()
