"""Serves pictures' measurements and thumbnails through a cache that all encoders share."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL.Image import Image

from samekind.arrays import Bools, Floats
from samekind.encoders.cache import FeatureCache
from samekind.encoders.pictures.details import DETAIL_SIDE, agree_in_detail
from samekind.encoders.pictures.measurement import (
    THUMBNAIL_SIDE,
    VERSION,
    WORKING_SIDE,
    PictureSummary,
    summarise,
)
from samekind.encoders.pipelines import check_unchanged, result_or_error
from samekind.encoders.survey import READ_BATCH_SIZE
from samekind.encoders.workers import Workers
from samekind.formats import UnreadableFile, limiting_memory, read_picture

_KEPT_DECODED = 16
"""A picture is often in several pairs of a batch, so this many are kept once they are decoded."""


class AlignedPair(NamedTuple):
    """Two pictures, and the way in which their thumbnails fit together."""

    first: Path
    second: Path
    digests: tuple[str, str]
    offsets: list[float]
    mirrored: bool

    @property
    def cache_key(self) -> str:
        return f"details:{':'.join(sorted(self.digests))}"


class Inspector:
    """Gives the summaries of pictures. One is decoded only if its summary was not kept when it was encoded.

    Pictures are given as paths by digest. Those that cannot be read any more are left out of the results.
    """

    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        # It is silent, since the feature cache beside it reports a folder that cannot be used.
        self._cache = FeatureCache(f"pictures-{VERSION}", dtype="u1")

    def measurements(self, paths: Mapping[str, Path]) -> dict[str, Floats]:
        """Each picture's row of `PictureMeasurements`, by digest."""
        found = self._through_cache("measurement", paths)
        return {digest: content.view("<f2").astype(np.float32) for digest, content in found.items()}

    def thumbnails(self, paths: Mapping[str, Path]) -> dict[str, NDArray[np.uint8]]:
        """Each picture's thumbnail, by digest."""
        found = self._through_cache("thumbnail", paths)
        return {digest: content.reshape(THUMBNAIL_SIDE, -1, 3) for digest, content in found.items()}

    def agree_in_detail(self, pairs: Sequence[AlignedPair]) -> Bools:
        """A mask of the pairs that can be read, and that differ nowhere at full size."""
        verdicts = dict(self._cache.get(pair.cache_key for pair in pairs)) if pairs else {}
        pending = [pair for pair in pairs if pair.cache_key not in verdicts]
        for done in self._workers.map_batches(_compare_all, pending, READ_BATCH_SIZE):
            new = {pair.cache_key: np.array([one], np.uint8) for pair, one in done if isinstance(one, bool)}
            self._cache.put(new)
            verdicts.update(new)
        return np.array([verdicts.get(pair.cache_key, [0])[0] for pair in pairs], dtype=bool)

    def keep(self, summaries: Mapping[str, PictureSummary]) -> None:
        """Add summaries to the cache, by their pictures' digests."""
        entries = {}
        for digest, summary in summaries.items():
            entries[f"measurement:{digest}"] = summary.measurement.astype("<f2").view(np.uint8)
            entries[f"thumbnail:{digest}"] = summary.thumbnail.ravel()
        if entries:
            self._cache.put(entries)

    def decode(self, files: Sequence[tuple[Path, str]]) -> dict[Path, UnreadableFile]:
        """Decode these files, keep their summaries, and return the reasons why some cannot be read."""
        errors = {}
        with self._workers.progress.task("Measuring pictures", len(files)) as advance:
            for done in self._workers.map_batches(_summarise_all, files, READ_BATCH_SIZE):
                errors.update({path: one for (path, _), one in done if isinstance(one, UnreadableFile)})
                self.keep({digest: one for (_, digest), one in done if isinstance(one, PictureSummary)})
                advance(len(done))
        return errors

    def _through_cache(self, part: str, paths: Mapping[str, Path]) -> dict[str, NDArray[np.uint8]]:
        """The bytes of one part of each picture's summary, by digest."""
        digests = {f"{part}:{digest}": digest for digest in paths}
        found = dict(self._cache.get(digests)) if digests else {}
        if missing := [key for key in digests if key not in found]:
            self.decode([(paths[digests[key]], digests[key]) for key in missing])
            found.update(self._cache.get(missing))
        return {digests[key]: content for key, content in found.items()}


def _compare_all(pairs: Sequence[AlignedPair]) -> list[bool | UnreadableFile]:
    read = lru_cache(_KEPT_DECODED)(_read_grey_unchanged)

    def compare(pair: AlignedPair) -> bool | UnreadableFile:
        first = result_or_error(read, pair.first, pair.digests[0])
        second = result_or_error(read, pair.second, pair.digests[1])
        if isinstance(first, UnreadableFile):
            return first
        if isinstance(second, UnreadableFile):
            return second
        return agree_in_detail(first, second, pair.offsets, pair.mirrored)

    return [compare(pair) for pair in pairs]


@limiting_memory()
def _read_grey_unchanged(path: Path, digest: str) -> Image:
    image = read_picture(path, least_side=DETAIL_SIDE).image.convert("L")
    check_unchanged(path, digest)
    image.thumbnail((2 * DETAIL_SIDE, 2 * DETAIL_SIDE))
    return image


def _summarise_all(files: Sequence[tuple[Path, str]]) -> list[PictureSummary | UnreadableFile]:
    return [result_or_error(_summarise_unchanged, *file) for file in files]


@limiting_memory()
def _summarise_unchanged(path: Path, digest: str) -> PictureSummary:
    summary = summarise(read_picture(path, least_side=2 * WORKING_SIDE))
    check_unchanged(path, digest)
    return summary
