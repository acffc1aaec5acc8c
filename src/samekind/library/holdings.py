"""The files that a library holds or is about to, as the reviews need to look them up."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Sequence, Set
from pathlib import Path

from samekind.arrays import Floats
from samekind.library.catalogue import Catalogue, Held
from samekind.library.record import Record
from samekind.library.signatures import Signature, feature_signature, pixel_signature

_MOST_NAMESAKES = 8
"""Each is decoded, to be compared with a reviewed file that has gone."""


class Holdings(ABC):
    def __init__(
        self, classes: Iterable[str], features: Floats | None, next_id: int, is_format_1: bool = False
    ) -> None:
        """`features` has a row for each item. Trained ones gather a whole class, and are not given."""
        self.classes, self.is_format_1 = sorted(classes), is_format_1
        self.renamings: Sequence[int] = ()
        """The batches of `samekind rename` that the labels were stored with."""
        self._features, self._next_id = features, next_id
        self._by_digest: dict[str, list[Held]] = {}

    @abstractmethod
    def all(self) -> Sequence[Held]: ...

    @abstractmethod
    def _with_digests(self, digests: Set[str]) -> Iterable[Held]: ...

    @abstractmethod
    def _has(self, id_: int) -> bool: ...

    def has_lost(self, id_: int) -> bool:
        """Whether the library once had an item with this id, and saw it leave."""
        return 0 < id_ < self._next_id and not self._has(id_)

    def with_digests(self, digests: Set[str]) -> list[Held]:
        """In the library's order. Each digest is looked up once."""
        if unknown := digests - self._by_digest.keys():
            found: dict[str, list[Held]] = {digest: [] for digest in unknown}
            for held in self._with_digests(unknown):
                found[held.digest].append(held)
            self._by_digest.update(found)
        return sorted(held for digest in digests for held in self._by_digest[digest])

    def named_like(self, paths: Iterable[Path]) -> dict[Path, list[Held]]:
        """For each path, the items with its stem in a folder of its folder's name.

        Where those are many, as with `SKU/images/front.jpg`, the folders further up must agree too.
        """
        found: dict[Path, list[Held]] = {path: [] for path in paths}
        wanted, folders = list(found), 1
        stems = {path.stem for path in wanted}
        items = [held for held in self.all() if held.path.stem in stems] if stems else []
        while wanted:
            by_ending = defaultdict(list)
            for held in items:
                by_ending[_ending(held.path, folders)].append(held)
            found |= {path: by_ending[_ending(path, folders)] for path in wanted}
            wanted = [p for p in wanted if len(found[p]) > _MOST_NAMESAKES and folders < len(p.parts)]
            folders += 1
        return found

    def pixel_signature(self, held: Held) -> Signature | None:
        return pixel_signature(held.path, held.digest) if held.kind == "image" else None

    def feature_signature(self, held: Held) -> Signature | None:
        return feature_signature(None if self._features is None else self._features[held.row])


class StoredHoldings(Holdings):
    """A generation's, found through its index."""

    def __init__(self, catalogue: Catalogue, record: Record, features: Floats, is_format_1: bool) -> None:
        super().__init__(record.classes, None if record.fit.tuned else features, record.next_id, is_format_1)
        self._catalogue, self.renamings = catalogue, record.renamings

    def _has(self, id_: int) -> bool:
        return self._catalogue.position_of(id_) is not None

    def all(self) -> Sequence[Held]:
        return self._catalogue.held()

    def _with_digests(self, digests: Set[str]) -> Iterable[Held]:
        return self._catalogue.held(digests)


class NewHoldings(Holdings):
    """Those of a generation that is yet to be written."""

    def __init__(self, held: Sequence[Held], features: Floats | None, next_id: int) -> None:
        super().__init__({one.label for one in held if one.label}, features, next_id)
        self._held, self._ids = held, {one.id for one in held}

    def _has(self, id_: int) -> bool:
        return id_ in self._ids

    def all(self) -> Sequence[Held]:
        return self._held

    def _with_digests(self, digests: Set[str]) -> Iterable[Held]:
        return (held for held in self._held if held.digest in digests)


def _ending(path: Path, folders: int) -> tuple[str, ...]:
    return *path.parts[-folders - 1 : -1], path.stem
