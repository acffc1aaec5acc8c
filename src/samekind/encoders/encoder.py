"""Files and words to features, through the cache. The network is loaded only if the cache falls short."""

import hashlib
import importlib
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PIL.Image import Image

from samekind.arrays import Floats, unit
from samekind.encoders.cache import FeatureCache
from samekind.encoders.families import FAMILIES
from samekind.encoders.weights import Weights
from samekind.errors import InputError
from samekind.formats import UnreadableFile, read_image, thumbnail
from samekind.progress import SILENT, Progress

if TYPE_CHECKING:
    from samekind.encoders.families.network import Network

RECIPE = "torch-float32-1"
"""Names the runtime and the way from a file to features. Change it whenever the features would change."""

_BATCH = 16
_LONGEST_STRIP = 32


@dataclass
class Survey:
    """The work that a list of files needs."""

    digests: dict[Path, str] = field(default_factory=dict)
    """SHA-256 of each readable file."""
    pending: dict[str, Path] = field(default_factory=dict)
    """One file for each content that is not in the cache."""
    unreadable: dict[Path, str] = field(default_factory=dict)

    def give_up(self, digest: str, reason: str) -> None:
        self.pending.pop(digest, None)
        for path in [path for path, other in self.digests.items() if other == digest]:
            del self.digests[path]
            self.unreadable[path] = reason


@dataclass(frozen=True)
class Encoded:
    """Row i of `features` belongs to the file with `digests[i]`."""

    digests: list[str]
    features: Floats


class Encoder:
    def __init__(self, weights: Weights, progress: Progress = SILENT) -> None:
        self.weights = weights
        self._progress = progress
        self._cache = FeatureCache(f"{weights.revision}-{RECIPE}")

    def survey(self, paths: Sequence[Path]) -> Survey:
        """Find which files are cached, which are to be encoded and which cannot be read."""
        survey = Survey()
        with self._progress.task("Reading files", len(paths)) as advance:
            for path in paths:
                try:
                    with path.open("rb") as file:
                        survey.digests[path] = hashlib.file_digest(file, "sha256").hexdigest()
                except OSError as error:
                    survey.unreadable[path] = f"the file cannot be opened ({error.strerror})"
                advance(1)
        cached = self._cache.present(survey.digests.values())
        new = [path for path, digest in survey.digests.items() if digest not in cached]
        with self._progress.task("Checking new files", len(new)) as advance:
            for path in new:
                try:
                    thumbnail(path, 32)  # the cheapest full decoding
                    survey.pending.setdefault(survey.digests[path], path)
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
        network = self._network
        started = time.perf_counter()
        self._encode_batch(network, survey, sample)
        return (time.perf_counter() - started) / len(sample) * len(survey.pending)

    def encode(self, survey: Survey, paths: Sequence[Path]) -> Encoded:
        """Features of those of `paths` that prove readable, in their order. The others join `unreadable`."""
        if pending := list(survey.pending):
            network = self._network
            with self._progress.task("Encoding", len(pending)) as advance:
                for start in range(0, len(pending), _BATCH):
                    batch = pending[start : start + _BATCH]
                    self._encode_batch(network, survey, batch)
                    advance(len(batch))
        digests = [survey.digests[path] for path in paths if path in survey.digests]
        return Encoded(digests, self._cached(digests))

    def encode_words(self, texts: Sequence[str]) -> Floats:
        """Unit features, comparable with as many leading columns of a picture's features as they have."""
        if not self.weights.reads_words:
            raise InputError(
                f"The encoder {self.weights.name} has no text tower, so it cannot search by words. "
                "Search by a file, or fit with --encoder fast or accurate."
            )
        keys = [f"words:{text}".encode(errors="backslashreplace").decode() for text in texts]
        cached = self._cache.present(keys)
        pending = [key for key in dict.fromkeys(keys) if key not in cached]
        for start in range(0, len(pending), _BATCH):
            import torch

            batch = pending[start : start + _BATCH]
            assert self._network.read is not None
            with torch.inference_mode():
                features = self._network.read([key.removeprefix("words:") for key in batch])
            self._cache.put(dict(zip(batch, unit(features.numpy()), strict=True)))
        return self._cached(keys)

    def encode_class_names(self, classes: Sequence[str]) -> Floats | None:
        """None without a text tower."""
        captions = [f"a photo of a {name.replace('_', ' ')}." for name in classes]
        return self.encode_words(captions) if self.weights.reads_words else None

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

    def _encode_batch(self, network: "Network", survey: Survey, digests: Sequence[str]) -> None:
        import torch

        pixels = {}
        for digest in digests:
            try:
                pixels[digest] = network.prepare(_shortened(read_image(survey.pending[digest])))
                del survey.pending[digest]
            except UnreadableFile as error:
                survey.give_up(digest, str(error))
        if pixels:
            with torch.inference_mode():
                features = network.see(torch.stack(list(pixels.values())))
            self._cache.put(dict(zip(pixels, unit(features.numpy()), strict=True)))

    def _cached(self, keys: Sequence[str]) -> Floats:
        features = np.empty((0, 0), dtype=np.float32)
        found = 0
        for found, (_, vector) in enumerate(self._cache.get(keys), start=1):
            if found == 1:
                features = np.empty((len(keys), len(vector)), dtype=np.float32)
            features[found - 1] = vector
        if found != len(keys):
            raise InputError(f"The feature cache {self._cache.path} was emptied while in use. Run again.")
        return features


def _shortened(image: Image) -> Image:
    """Squeeze a very thin strip: scaling its short side up to the network's would take gigabytes."""
    longest = _LONGEST_STRIP * min(image.size)
    if max(image.size) <= longest:
        return image
    return image.resize((min(image.width, longest), min(image.height, longest)))
