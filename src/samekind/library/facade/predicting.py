"""The method of `Library` that classifies new files."""

import os
from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import Any, cast

from numpy.typing import ArrayLike

from samekind.collection import Skipped
from samekind.collection.manifests.frames import DataFrame
from samekind.encoders.given import unit_rows
from samekind.errors import InputError
from samekind.library.facade.opened import OpenLibrary
from samekind.library.search.in_memory import InMemory, is_in_memory
from samekind.library.search.prediction import Prediction, Predictions, Predictor
from samekind.library.search.queries import Query, content_query
from samekind.library.search.vector_query import vector_query
from samekind.library.sources import PathLike, source_paths

Predictable = PathLike | DataFrame | InMemory | Query


class PredictMethods(OpenLibrary):
    """Predicting."""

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
        given: list[Any] = [sources] if _is_one_source(sources) else list(cast(Iterable[Any], sources))
        if not given and vectors is None:
            raise InputError("There is nothing to predict. Name a file, a folder or a manifest.")
        snapshot = self._snapshot
        predictor = Predictor(snapshot, self._reader(snapshot, scheduler))
        if vectors is not None:
            given += [vector_query(predictor.reader, row, None) for row in unit_rows(vectors)]
        predictions: list[Prediction] = []
        skipped: list[Skipped] = []
        protected = snapshot.generation.source_paths
        # Neighbouring paths are read together, since a manifest may find its files in a folder beside it.
        for lists_files, run in groupby(given, _lists_files):
            if lists_files:
                paths = source_paths(run, columns, self._progress)
                predicted, unread = predictor.of_sources(paths, layout, columns)
                predictions += predicted
                skipped += unread
                protected += paths
            else:
                for one in run:
                    query = one if isinstance(one, Query) else content_query(predictor.reader, one)
                    predictions.append(predictor.of_query(query))
        return Predictions(predictions, skipped, predictor.is_calibrated, protected)


def _lists_files(source: object) -> bool:
    return isinstance(source, str | os.PathLike | DataFrame)


def _is_one_source(sources: object) -> bool:
    return _lists_files(sources) or is_in_memory(sources) or isinstance(sources, Query)
