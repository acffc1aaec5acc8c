"""Stands in for the encoder of a library that is fitted on one's own embeddings. It loads no model."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from samekind.arrays import Floats, blocks, unit
from samekind.encoders.cache import FeatureCache
from samekind.encoders.encoder import Encoded, Encoder
from samekind.encoders.survey import KnownDigests, Survey
from samekind.encoders.weights import DEFAULT_ENCODER, PRESETS, Weights
from samekind.errors import InputError
from samekind.phrases import counted, some_of
from samekind.progress import SILENT, Progress

GIVEN = "given"
"""The family and the recipe that such a library records."""
GIVEN_NAME = "own embeddings"

_NO_ENCODER = "The library was fitted on your own embeddings, and has no encoder"


@dataclass(frozen=True)
class GivenWeights(Weights):
    """The record of a model that samekind has never seen. Its revision is the width of its embeddings."""

    @classmethod
    def of_width(cls, width: int) -> "GivenWeights":
        return cls(GIVEN_NAME, str(width), GIVEN, geometry=())

    @property
    def reads_words(self) -> bool:
        return False


class GivenEncoder(Encoder):
    """Looks files up among the given embeddings, and refuses whatever would take a model.

    `vectors` has unit rows by path. It is None for a fitted library, whose items have theirs stored.
    """

    def __init__(
        self, weights: GivenWeights, vectors: Mapping[Path, Floats] | None, progress: Progress = SILENT
    ) -> None:
        # Files are still hashed, checked and measured as for any encoder. No step of that loads the model.
        super().__init__(PRESETS[DEFAULT_ENCODER], progress, "onnx")
        self.weights = weights
        self.recipe = GIVEN
        self._cache = FeatureCache(GIVEN, progress)
        self._vectors = vectors
        self._by_digest: dict[str, Floats] = {}

    def load(self) -> None:
        """There is no network to load."""

    def survey(
        self, paths: Sequence[Path], known: KnownDigests | None = None, held: Container[str] = ()
    ) -> Survey:
        """Find which files cannot be read. Any other must be `held`, or have an embedding.

        Copies share the embedding of the first that has one, since a fit knows them by their equal features.
        """
        survey = super().survey(paths, known, held)
        self.decode_pending(survey)
        survey.pending.clear()
        for path, digest in survey.digests.items():
            if self._vectors and path in self._vectors:
                self._by_digest.setdefault(digest, self._vectors[path])
        lacking = (path for path, d in survey.digests.items() if d not in self._by_digest and d not in held)
        if missing := list(map(str, lacking)):
            raise self._missing_error(missing)
        return survey

    def encode(self, survey: Survey, paths: Sequence[Path]) -> Encoded:
        """The embeddings of the readable `paths`, in their order."""
        digests = [survey.digests[path] for path in paths if path in survey.digests]
        width = int(self.weights.revision)
        features = np.array([self._by_digest[digest] for digest in digests], np.float32).reshape(-1, width)
        return Encoded(digests, features, (width,), self.weights.blocks(width), [])

    def encode_uncached(self, path: Path) -> NoReturn:
        raise InputError(
            f"{_NO_ENCODER} for a new file. Search by one of its items or, in Python, by the file's "
            "embedding: library.search(vector=...)."
        )

    def encode_text(self, texts: Sequence[str]) -> NoReturn:
        self.encode_text_uncached(texts)

    def encode_text_uncached(self, texts: Sequence[str]) -> NoReturn:
        raise InputError(
            f"{_NO_ENCODER} for words. Search by one of its items or, in Python, by the words' embedding: "
            "library.search(vector=...)."
        )

    def picture_model(self) -> NoReturn:
        raise InputError(f"{_NO_ENCODER} to export. For an ONNX model, fit without --embeddings.")

    def _missing_error(self, paths: Sequence[str]) -> InputError:
        if self._vectors is None:
            return InputError(
                f"{_NO_ENCODER} for {counted(len(paths), 'new or changed file')} ({some_of(paths, 3)}). To "
                "add files, fit onto the library again with embeddings for all, which keeps its ids and "
                "reviews. To search by one, pass its embedding: library.search(vector=...)."
            )
        return InputError(
            f"There is no embedding for {counted(len(paths), 'file')} ({some_of(paths, 3)}). The first that "
            f"was given is for {next(iter(self._vectors))}. Give one for every file, or list only the "
            "files that have one in a manifest."
        )


def unit_rows(vectors: Any) -> Floats:
    """The vectors at length 1, as only their directions count. One with NaN or infinity becomes zeros."""
    try:
        table = np.asarray(vectors)
        # A column of a data frame holds each vector as an object.
        table = np.array(table.tolist() if table.dtype == object else table, dtype=np.float32)
    except (TypeError, ValueError, RuntimeError) as error:
        raise InputError(f"The embeddings must be rows of numbers, all of one width ({error}).") from error
    if table.ndim == 3 and table.shape[1] == 1:  # each came from a batch of one
        table = table[:, 0]
    if table.ndim != 2 or not len(table) or table.shape[1] < 2:
        raise InputError(f"The embeddings have shape {table.shape}. They must be (files, width).")
    for block in blocks(*table.shape):
        rows = table[block].astype(np.float64)
        table[block] = unit(np.where(np.isfinite(rows).all(axis=1, keepdims=True), rows, 0))
    return table
