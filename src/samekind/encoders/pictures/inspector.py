"""Serves pictures' measurements and thumbnails through a cache that all encoders share."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from samekind.arrays import Floats
from samekind.encoders.cache import FeatureCache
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


class Inspector:
    """Gives the summaries of pictures. One is decoded only if its summary was not kept when it was encoded.

    Each method takes the pictures' paths by digest, and leaves out those that cannot be read any more.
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


def _summarise_all(files: Sequence[tuple[Path, str]]) -> list[PictureSummary | UnreadableFile]:
    return [result_or_error(_summarise_unchanged, *file) for file in files]


@limiting_memory()
def _summarise_unchanged(path: Path, digest: str) -> PictureSummary:
    summary = summarise(read_picture(path, least_side=2 * WORKING_SIDE))
    check_unchanged(path, digest)
    return summary
