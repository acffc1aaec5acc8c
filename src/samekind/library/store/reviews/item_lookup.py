"""Looking up a library's items by content, id or path, as matching them with reviews requires."""

import os
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from functools import cached_property
from pathlib import Path

from samekind.arrays import Floats
from samekind.collection import Item
from samekind.library.store.catalogue import Catalogue, ItemFile
from samekind.library.store.record import Record
from samekind.library.store.reviews.signatures import (
    Signature,
    feature_signature,
    pixel_signature,
    shape_signature,
)

_MOST_SIMILAR_PATHS = 8
"""The most items to decode and compare with one reviewed file that has gone."""


class ItemLookup(ABC):
    """The items of a stored generation, or of one that is about to be written."""

    def __init__(
        self, classes: Iterable[str], features: Floats | None, next_id: int, is_format_1: bool = False
    ) -> None:
        """Keep the items' features, which are None after fine-tuning: those are alike across a class."""
        self.classes = sorted(classes)
        self.is_format_1 = is_format_1
        self.renamings: Sequence[int] = ()
        """The batches of `samekind rename` that the labels were stored with."""
        self._features, self._next_id = features, next_id
        self._by_digest: dict[str, list[ItemFile]] = {}

    @abstractmethod
    def labels_and_digests(self) -> Iterable[tuple[str | None, str]]:
        """The label that its source gives to each item, and its digest."""

    @abstractmethod
    def _locations(self) -> Sequence[str]: ...

    @abstractmethod
    def _at(self, rows: Sequence[int]) -> list[ItemFile]: ...

    @abstractmethod
    def _with_digests(self, digests: Set[str]) -> Iterable[ItemFile]: ...

    @abstractmethod
    def _has(self, id_: int) -> bool: ...

    @abstractmethod
    def _measurement(self, item: ItemFile) -> Floats | None: ...

    def has_lost(self, id_: int) -> bool:
        """Whether the library once had an item with this id, and saw it leave."""
        return 0 < id_ < self._next_id and not self._has(id_)

    def with_digests(self, digests: Set[str]) -> list[ItemFile]:
        """The items with these digests, in the library's order. Each digest is looked up only once."""
        if unknown := digests - self._by_digest.keys():
            found: dict[str, list[ItemFile]] = {digest: [] for digest in unknown}
            for item in self._with_digests(unknown):
                found[item.digest].append(item)
            self._by_digest.update(found)
        return sorted(item for digest in digests for item in self._by_digest[digest])

    def with_similar_paths(self, paths: Iterable[Path]) -> dict[Path, list[ItemFile]]:
        """For each path, the items that have its stem and its folder's name.

        Where those are many, as with `SKU/images/front.jpg`, the folders further up must agree too.
        """
        found: dict[Path, list[ItemFile]] = {path: [] for path in paths}
        wanted = list(found)
        folders = 1
        items = self._with_stems({path.stem for path in wanted})
        while wanted:
            by_ending = defaultdict(list)
            for item in items:
                by_ending[_ending(item.path, folders)].append(item)
            found |= {path: by_ending[_ending(path, folders)] for path in wanted}
            wanted = [p for p in wanted if len(found[p]) > _MOST_SIMILAR_PATHS and folders < len(p.parts)]
            folders += 1
        return found

    def _with_stems(self, stems: Set[str]) -> list[ItemFile]:
        if not stems:
            return []
        names = (location.rpartition(os.sep)[2] for location in self._locations())
        return self._at([row for row, name in enumerate(names) if name.rpartition(".")[0] in stems])

    def pixel_signature(self, item: ItemFile) -> Signature | None:
        return pixel_signature(item.path, item.digest) if item.kind == "image" else None

    def shape_signature(self, item: ItemFile) -> Signature | None:
        measurement = self._measurement(item)
        return None if measurement is None else shape_signature(measurement)

    def feature_signature(self, item: ItemFile) -> Signature | None:
        return None if self._features is None else feature_signature(self._features[item.row])


class CatalogueLookup(ItemLookup):
    """The items of a stored generation, found through its catalogue's indexes."""

    def __init__(self, catalogue: Catalogue, record: Record, features: Floats, is_format_1: bool) -> None:
        super().__init__(record.classes, None if record.fit.tuned else features, record.next_id, is_format_1)
        self._catalogue, self.renamings = catalogue, record.renamings
        self._fit = record.fit

    def feature_signature(self, item: ItemFile) -> Signature | None:
        if self._features is None:
            return None
        return feature_signature(self._fit.without_adapted(self._features[[item.row]])[0])

    def _has(self, id_: int) -> bool:
        return self._catalogue.position_of(id_) is not None

    def _measurement(self, item: ItemFile) -> Floats | None:
        return self._catalogue.measurement(item.row)

    def labels_and_digests(self) -> Iterable[tuple[str | None, str]]:
        return zip(self._catalogue.column("label"), self._catalogue.column("digest"), strict=True)

    def _locations(self) -> Sequence[str]:
        return self._catalogue.locations()

    def _at(self, rows: Sequence[int]) -> list[ItemFile]:
        return self._catalogue.files_at(rows)

    def _with_digests(self, digests: Set[str]) -> Iterable[ItemFile]:
        return self._catalogue.files_with(digests)


class ListLookup(ItemLookup):
    """The items of a generation that is about to be written."""

    def __init__(
        self,
        items: Sequence[Item],
        ids: Sequence[int],
        digests: Sequence[str],
        features: Floats | None,
        measured: Mapping[str, Floats],
        next_id: int,
    ) -> None:
        super().__init__({item.label for item in items if item.label}, features, next_id)
        self._items = items
        self._ids = ids
        self._digests = digests
        self._measured = measured

    @cached_property
    def _id_set(self) -> set[int]:
        return set(self._ids)

    def _has(self, id_: int) -> bool:
        return id_ in self._id_set

    def _measurement(self, item: ItemFile) -> Floats | None:
        return self._measured.get(item.digest)

    def labels_and_digests(self) -> Iterable[tuple[str | None, str]]:
        return zip((item.label for item in self._items), self._digests, strict=True)

    def _locations(self) -> Sequence[str]:
        return [item.location for item in self._items]

    def _at(self, rows: Sequence[int]) -> list[ItemFile]:
        items = ((row, self._items[row]) for row in rows)
        return [
            ItemFile(row, self._ids[row], item.path, self._digests[row], item.kind, item.label)
            for row, item in items
        ]

    def _with_digests(self, digests: Set[str]) -> Iterable[ItemFile]:
        return self._at([row for row, digest in enumerate(self._digests) if digest in digests])


def _ending(path: Path, folders: int) -> tuple[str, ...]:
    return *path.parts[-folders - 1 : -1], path.stem
