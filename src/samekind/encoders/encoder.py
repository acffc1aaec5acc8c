"""Files and words to features, through the cache. The network is loaded only if the cache falls short."""

import importlib
import time
from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from PIL.Image import Image, Resampling

from samekind.arrays import Floats, unit, widened
from samekind.encoders.cache import FeatureCache
from samekind.encoders.families import FAMILIES
from samekind.encoders.shapes import GEOMETRY_WIDTH, HEADINGS, describe, read_upright, view
from samekind.encoders.survey import Known, Survey
from samekind.encoders.weights import Weights
from samekind.errors import InputError
from samekind.formats import UnreadableFile, content_digest, is_shape, read_image, read_shape
from samekind.progress import SILENT, Progress

if TYPE_CHECKING:
    from samekind.encoders.families.network import Network

RECIPE = "torch-float32-1"
"""Names the runtime, the renderer and the descriptors. Change it whenever any features would change."""

_BATCH = 16
_LONGEST_STRIP = 32
_VIEW_SIZE = 224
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
    def __init__(self, weights: Weights, progress: Progress = SILENT) -> None:
        self.weights = weights
        self._progress = progress
        self._cache = FeatureCache(f"{weights.revision}-{RECIPE}", progress)

    def load(self) -> object:
        """Load the network now, and not when it is first needed."""
        return self._network

    def survey(self, paths: Sequence[Path], known: Known | None = None, held: Container[str] = ()) -> Survey:
        """Find which files are cached, which are to be encoded and which cannot be read.

        `held` are the digests whose features the caller has already.
        """
        survey = Survey()
        with self._progress.task("Reading files", len(paths)) as advance:
            for path in paths:
                survey.add(path, known or {})
                advance(1)
        wanted = [path for path, digest in survey.digests.items() if digest not in held]
        cached = self._cache.present(map(survey.key, wanted))
        new = [path for path in wanted if survey.key(path) not in cached]
        with self._progress.task("Checking new files", len(new)) as advance:
            for path in new:
                try:
                    _check(path)
                    survey.pending.setdefault(survey.key(path), path)
                except UnreadableFile as error:
                    del survey.digests[path]
                    survey.unreadable[path] = str(error)
                advance(1)
        return survey

    def seconds_needed(self, survey: Survey) -> float:
        """Estimate the encoding from one batch, spread over the files, which is then done."""
        sample = list(survey.pending)[:: max(1, len(survey.pending) // _BATCH)][:_BATCH]
        if not sample:
            return 0.0
        self.load()
        started = time.perf_counter()
        self._encode_batch(survey, sample)
        return (time.perf_counter() - started) / len(sample) * len(survey.pending)

    def encode(self, survey: Survey, paths: Sequence[Path]) -> Encoded:
        """Features of those of `paths` that prove readable, in their order. The others join `unreadable`."""
        while pending := list(survey.pending):
            self.load()
            with self._progress.task("Encoding", len(pending)) as advance:
                for start in range(0, len(pending), _BATCH):
                    batch = pending[start : start + _BATCH]
                    self._encode_batch(survey, batch)
                    advance(len(batch))
        paths = [path for path in paths if path in survey.digests]
        features = self._cached([survey.key(path) for path in paths])
        width = features.shape[1]
        parts = (width - GEOMETRY_WIDTH, GEOMETRY_WIDTH) if any(map(is_shape, paths)) else (width,)
        return Encoded([survey.digests[path] for path in paths], features, parts)

    def encode_uncached(self, path: Path) -> Floats:
        """One file's features, of which no trace is kept. Raises `UnreadableFile`."""
        self.load()
        return self._features([self._read(path)])[0]

    def encode_words_uncached(self, texts: Sequence[str]) -> Floats:
        """Unit features, comparable with as many leading columns of an item's features as they have."""
        if not self.weights.reads_words:
            raise InputError(
                f"The encoder {self.weights.name} has no text tower, so it cannot search by words. "
                "Search by a file, or fit with --encoder fast or accurate."
            )
        import torch

        assert self._network.read is not None
        with torch.inference_mode():
            return unit(self._network.read([_valid_unicode(text) for text in texts]).numpy())

    def encode_words(self, texts: Sequence[str]) -> Floats:
        keys = [f"words:{_valid_unicode(text)}" for text in texts]
        cached = self._cache.present(keys)
        pending = [key for key in dict.fromkeys(keys) if key not in cached]
        for start in range(0, len(pending), _BATCH):
            batch = pending[start : start + _BATCH]
            features = self.encode_words_uncached([key.removeprefix("words:") for key in batch])
            self._cache.put(dict(zip(batch, features, strict=True)))
        return self._cached(keys)

    def encode_class_names(self, classes: Sequence[str]) -> Floats | None:
        """None without a text tower."""
        captions = [f"a photo of a {name.replace('_', ' ')}." for name in classes]
        return self.encode_words(captions) if self.weights.reads_words else None

    def glimpses(self, paths: Mapping[str, Path]) -> dict[str, Floats]:
        """By digest: a picture's pixels, shrunk, centred and at unit length. Zero if it is unreadable now."""
        seen = {key.removeprefix("glimpse:"): v for key, v in self._cache.get(f"glimpse:{d}" for d in paths)}
        new = {}
        for digest in paths.keys() - seen.keys():
            with suppress(UnreadableFile):
                image = read_image(paths[digest], 4 * _GLIMPSE).resize((_GLIMPSE, _GLIMPSE), Resampling.BOX)
                _check_unchanged(paths[digest], digest)
                pixels = np.asarray(image, dtype=np.float32).ravel()
                new[digest] = unit(pixels - pixels.mean())
        if new:
            self._cache.put({f"glimpse:{digest}": glimpse for digest, glimpse in new.items()})
        return dict.fromkeys(paths, np.zeros(3 * _GLIMPSE**2, dtype=np.float32)) | seen | new

    @cached_property
    def _network(self) -> "Network":
        folder = self.weights.fetch()
        family = importlib.import_module(FAMILIES[self.weights.family].module)
        try:
            network: Network = family.load(folder)
        except Exception as error:  # each library has its own ways to reject a folder
            raise InputError(
                f"The encoder {self.weights.name} cannot be loaded ({error}). Choose another --encoder."
            ) from error
        return network

    def _encode_batch(self, survey: Survey, keys: Sequence[str]) -> None:
        read = {}
        for key in keys:
            try:
                content = self._read(path := survey.pending[key])
                _check_unchanged(path, survey.digests[path])
                read[key] = content
                del survey.pending[key]
            except UnreadableFile as error:
                survey.give_up(survey.pending[key], str(error))
        survey.encoded += len(read)
        if read:
            self._cache.put(dict(zip(read, self._features(list(read.values())), strict=True)))

    def _read(self, path: Path) -> tuple[Any, Any]:
        """What `_features` needs of one file."""
        images, geometry = _sights(path)
        return [self._network.prepare(image) for image in images], geometry

    def _features(self, read: Sequence[tuple[Any, Any]]) -> list[Floats]:
        import torch

        with torch.inference_mode():
            seen = self._network.see(torch.stack([pixels for views, _ in read for pixels in views]))
        looks = (
            unit(unit(rows.numpy()).sum(axis=0)) for rows in seen.split([len(views) for views, _ in read])
        )
        return [np.concatenate([look, geometry]) for look, (_, geometry) in zip(looks, read, strict=True)]

    def _cached(self, keys: Sequence[str]) -> Floats:
        """A row for each key, the shorter ones filled up with zeros."""
        features = np.empty((len(keys), 0), dtype=np.float32)
        rows = defaultdict(list)
        for row, key in enumerate(keys):
            rows[key].append(row)
        for key, vector in self._cache.get(keys):
            features = widened(features, len(vector))
            features[rows.pop(key), : len(vector)] = vector
        if rows:
            raise InputError(
                f"The feature cache {self._cache.path} lost entries while in use. Run this again."
            )
        return features


def _valid_unicode(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()


def _check(path: Path) -> None:
    """Read all of the file, as cheaply as that can be done."""
    if is_shape(path):
        read_shape(path)
    else:
        read_image(path, longest_side=32)


def _check_unchanged(path: Path, digest: str) -> None:
    """Otherwise the cache would keep one content's features under another's digest."""
    with suppress(OSError):
        if content_digest(path) == digest:
            return
    raise UnreadableFile("it changed while samekind was at work; run `samekind update`")


def _sights(path: Path) -> tuple[list[Image], Floats]:
    """What the network is to see of a file, and its geometry, which is empty for a picture."""
    if not is_shape(path):
        return [_shortened(read_image(path))], np.empty(0, dtype=np.float32)
    surface = read_upright(path)
    return [view(surface, heading, _VIEW_SIZE) for heading in HEADINGS], describe(surface)


def _shortened(image: Image) -> Image:
    """Squeeze a very thin strip: scaling its short side up to the network's would take gigabytes."""
    longest = _LONGEST_STRIP * min(image.size)
    if max(image.size) <= longest:
        return image
    return image.resize((min(image.width, longest), min(image.height, longest)))
