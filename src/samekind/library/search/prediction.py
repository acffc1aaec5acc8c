"""Classifying files, and pictures or shapes in memory, as the library's classes."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from samekind.arguments import checked_methods
from samekind.arrays import blocks
from samekind.collection import Collection, Item, NothingToRead, Skipped, fitted_domain, name_key
from samekind.library.data_frames import Backend, data_frame, field_columns
from samekind.library.notebook import grid_html, prediction_tile
from samekind.library.outputs import write_table
from samekind.library.search.confidence import knows_files
from samekind.library.search.encoding import QueryFeatures, QueryReader
from samekind.library.search.queries import Query, query_features
from samekind.library.sources import PathLike, ReadOptions
from samekind.library.store.snapshot import Snapshot
from samekind.library.store.stored_items import LabelColumn
from samekind.methods.prediction import check_can_classify, classify, is_calibrated
from samekind.methods.samples import ABSENT
from samekind.phrases import counted, some_of
from samekind.progress import Progress

_COLUMNS = ["path", "label", "confidence", "known"]


@dataclass(frozen=True)
class Prediction:
    """The class of one file.

    >>> (prediction,) = library.predict("query.png")
    >>> prediction.path.name, prediction.label, prediction.confidence > 0.9
    ('query.png', 'red', True)
    """

    path: Path | None
    """It is None for a picture or a shape that was given in memory."""
    label: str
    """The likeliest class. There is one even if the file is not `known`."""
    confidence: float
    """The probability that the label is right, if the file is of any of the classes."""
    known: bool
    """False if the file looks like none of the classes."""


@checked_methods()
@dataclass(frozen=True)
class Predictions:
    """The predictions in the order of their sources. It can be iterated and indexed like the list of them.

    >>> predictions = library.predict("photos/red")
    >>> len(predictions), predictions[0].label
    (6, 'red')
    """

    predictions: list[Prediction]
    skipped: list[Skipped]
    """The files that could not be read."""
    calibrated: bool
    """Whether the confidence is calibrated. If not, it is the classifier's own probability."""
    _protected: Sequence[Path] = field(repr=False)
    """The sources, which `to_csv` never writes over."""

    def __repr__(self) -> str:
        return f"<Predictions: {counted(len(self), 'file')}, {len(self.skipped):,} skipped>"

    def _repr_html_(self) -> str:
        tiles = (prediction_tile(one.path, one.label, one.confidence, one.known) for one in self)
        return grid_html(self.summary, tiles, len(self))

    @property
    def summary(self) -> str:
        """The number of predictions, and of those that are not `known`, in words."""
        unknown = sum(not one.known for one in self)
        return f"{counted(len(self), 'prediction')}, {unknown:,} like none of the classes"

    def __iter__(self) -> Iterator[Prediction]:
        yield from self.predictions  # a loop then keeps this object alive, and any pictures unpacked for it

    def __len__(self) -> int:
        return len(self.predictions)

    def __getitem__(self, row: int) -> Prediction:
        return self.predictions[row]

    def to_frame(self, backend: Backend = "pandas") -> Any:
        """The columns of `to_csv` as a frame of pandas, polars or pyarrow.

        >>> library.predict("query.png").to_frame("polars")["label"].to_list()
        ['red']
        """
        return data_frame(field_columns(self.predictions, _COLUMNS), backend)

    def to_csv(self, file: PathLike, *, overwrite: bool = False) -> None:
        """Write the columns `path`, `label`, `confidence` and `known`.

        >>> library.predict("query.png").to_csv("classes.csv")
        >>> Path("classes.csv").read_text().splitlines()[0]
        'path,label,confidence,known'
        """
        rows = [(one.path, one.label, f"{one.confidence:.6f}", str(one.known).lower()) for one in self]
        write_table(file, [_COLUMNS, *rows], self._protected, overwrite)


@dataclass(frozen=True)
class Predictor:
    """Classifies by the library as it is in one snapshot."""

    snapshot: Snapshot
    reader: QueryReader

    def __post_init__(self) -> None:
        """Refuse a fit that cannot classify before a network is loaded, and note what limits any other."""
        generation, items = self.snapshot.generation, self.snapshot.items
        fit, progress = generation.record.fit, self.reader.progress
        fitted = set(map(name_key, fit.classes))
        check_can_classify(len(fitted))
        if new := [name for name in items.classes if name_key(name) not in fitted]:
            progress.note(
                f"These classes cannot be predicted until `samekind update --refit`: {some_of(new)}."
            )
        if not self.is_calibrated:
            remedy = fit.caveat if not fit.judged else "A new fit with the default method calibrates it."
            progress.note(f"This fit has not calibrated the confidence. {remedy}")

    @property
    def is_calibrated(self) -> bool:
        return is_calibrated(self.snapshot.generation.space)

    def of_sources(
        self, sources: Sequence[Path], layout: str | None, columns: Mapping[str, str] | None, home: Path
    ) -> tuple[list[Prediction], list[Skipped]]:
        """The prediction for each readable file of the sources, and the other files.

        Embedded pictures are unpacked below `home`.
        """
        progress, kinds = self.reader.progress, self.snapshot.generation.record.fit.kinds
        collection = _files_of(sources, layout, columns, progress, home)
        files = self.reader.encode_files([_without_new_domain(item, kinds) for item in collection.items])
        skipped = [*collection.skipped, *files.skipped]
        for one in skipped:
            progress.note(f"Skipped {one.path}: {one.reason}.")
        paths = [item.path for item in files.items]
        return self._classified(files, [item.kind for item in files.items], paths), skipped

    def of_queries(self, queries: Sequence[Query]) -> list[Prediction]:
        features = QueryFeatures.joined([query_features(self.reader, query) for query in queries])
        return self._classified(features, [query.kind for query in queries], [None] * len(queries))

    def _classified(
        self, query: QueryFeatures, kinds: Sequence[str], paths: Sequence[Path | None]
    ) -> list[Prediction]:
        generation, items = self.snapshot.generation, self.snapshot.items
        fitted = generation.record.fit.classes
        merged_into = LabelColumn.of(fitted).class_numbers(fitted)
        columns, confidence = classify(generation.space, query.features, query.domains, merged_into)
        classes = LabelColumn.of(fitted).class_numbers(items.classes)[columns]
        for row, own in enumerate(query.positions):
            # The classifier has learnt from its own guess at such an item, and the audit's is out of fold.
            if own is not None and self._has_suggestion(own):
                classes[row], confidence[row] = items.suggested[own], items.confidence[own]
        known: list[bool] = []
        for block in blocks(*query.features.shape):
            some = QueryFeatures(query.features[block], query.domains[block], query.positions[block])
            fused = generation.space.fused_items(some.features, some.domains)
            known += knows_files(self.snapshot, self.reader, some, fused, kinds[block]).tolist()
        labels = [items.classes[number] for number in classes]
        return list(map(Prediction, paths, labels, confidence.tolist(), known))

    def _has_suggestion(self, position: int) -> bool:
        """Whether this item of the library is unlabelled, and the audit suggests a class for it."""
        items = self.snapshot.items
        is_open = items.labels[position] == ABSENT and not items.reviewed[position]
        return bool(is_open and items.stored.has_alternative[position])


def _files_of(
    sources: Sequence[Path],
    layout: str | None,
    columns: Mapping[str, str] | None,
    progress: Progress,
    home: Path,
) -> Collection:
    """The sources' files. Without a `layout`, a folder gives all of its files, whatever else it holds."""
    if layout is None and any(map(os.path.isdir, sources)):
        with suppress(NothingToRead):  # its pictures may be embedded in parquet files
            return ReadOptions("*", columns).collection(sources, progress, home)
    return ReadOptions(layout, columns).collection(sources, progress, home)


def _without_new_domain(item: Item, kinds: Mapping[str, str]) -> Item:
    """The item, without its domain if the fit lacks that. A folder of new files is named anything."""
    is_fitted = item.domain is None or fitted_domain(item.domain, item.kind, kinds)
    return item if is_fitted else replace(item, domain=None)
