"""The method of `Library` that classifies new files."""

import os
from collections.abc import Iterable, Mapping
from itertools import chain, groupby
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from samekind.arguments import checked_as
from samekind.collection import Skipped
from samekind.collection.manifests.frames import DataFrame
from samekind.encoders.given import unit_rows
from samekind.errors import InputError
from samekind.library.facade.opened import OpenLibrary
from samekind.library.scratch import ScratchFolder
from samekind.library.search.in_memory import InMemory, each_of
from samekind.library.search.prediction import Prediction, Predictions, Predictor
from samekind.library.search.queries import Query, content_query
from samekind.library.search.vector_query import vector_query
from samekind.library.sources import PathLike, source_paths

Predictable = PathLike | DataFrame | InMemory | Query


class PredictMethods(OpenLibrary):
    """Predicting."""

    @checked_as(layout=str | None, columns=Mapping[str, str] | None, scheduler=str | None)
    def predict(
        self,
        sources: Predictable | Iterable[Predictable] = (),
        *,
        vectors: ArrayLike | None = None,
        layout: str | None = None,
        columns: Mapping[str, str] | None = None,
        scheduler: str | None = None,
    ) -> Predictions:
        """The likeliest class of each file, with a calibrated confidence. The library is unchanged.

        A source is a file, a folder, a manifest or a data frame, or else a PIL image, an array, bytes or a
        `query`. Any labels that the sources have are ignored. `vectors` holds an embedding in each row, for
        a library that was fitted on your own.

        >>> [one.label for one in library.predict(["query.png", Path("photos/blue/blue1.png").read_bytes()])]
        ['red', 'blue']
        """
        snapshot = self._snapshot
        reader = self._reader(snapshot, scheduler)
        predictor = Predictor(snapshot, reader)
        rows = () if vectors is None else unit_rows(vectors)
        # Pictures are encoded as they come, so that a generator's are never all in memory.
        given: Iterable[Any] = chain(_each_source(sources), (vector_query(reader, row, None) for row in rows))
        predicted: list[Prediction] = []
        skipped: list[Skipped] = []
        protected = snapshot.generation.source_paths
        with ScratchFolder() as scratch:
            # Neighbouring paths are read together, since a manifest may find its files in a folder beside it.
            for lists_files, run in groupby(given, _lists_files):
                if lists_files:
                    paths = source_paths(run, columns, self._progress, scratch.path)
                    of_files, unread = predictor.of_sources(paths, layout, columns, scratch.path)
                    predicted += of_files
                    skipped += unread
                    protected += paths
                else:
                    queries = [one if isinstance(one, Query) else content_query(reader, one) for one in run]
                    predicted += predictor.of_queries(queries)
            if not predicted:
                raise InputError("There is nothing to predict. Name a file, a folder or a manifest.")
            predictions = Predictions(predicted, skipped, predictor.is_calibrated, protected)
            scratch.keep_for(predictions, (one.path for one in predicted))
        return predictions


def _each_source(sources: object) -> Iterable[Any]:
    """The sources one by one. An array of four dimensions is a batch of pictures."""
    return sources if isinstance(sources, np.ndarray) and sources.ndim == 4 else each_of(sources)


def _lists_files(source: object) -> bool:
    return isinstance(source, str | os.PathLike | DataFrame)
