"""The files that a library holds or is about to, as the reviews need to look them up."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Sequence, Set
from pathlib import Path

from samekind.arrays import Floats
from samekind.library.catalogue import Catalogue, Held
from samekind.library.signatures import Signature, feature_signature, pixel_signature


class Holdings(ABC):
    def __init__(self, classes: Iterable[str], features: Floats | None, is_format_1: bool = False) -> None:
        """`features` has a row for each item. Trained ones gather a whole class, and are not given."""
        self.classes, self.is_format_1, self._features = sorted(classes), is_format_1, features
        self._by_digest: dict[str, list[Held]] = {}

    @abstractmethod
    def all(self) -> Sequence[Held]: ...

    @abstractmethod
    def _with_digests(self, digests: Set[str]) -> Iterable[Held]: ...

    def with_digests(self, digests: Set[str]) -> list[Held]:
        """In the library's order. Each digest is looked up once."""
        if unknown := digests - self._by_digest.keys():
            found: dict[str, list[Held]] = {digest: [] for digest in unknown}
            for held in self._with_digests(unknown):
                found[held.digest].append(held)
            self._by_digest.update(found)
        return sorted(held for digest in digests for held in self._by_digest[digest])

    def named_like(self, paths: Iterable[Path]) -> dict[Path, list[Held]]:
        """For each path, the items with its stem in a folder of its folder's name."""
        wanted = {path: (path.parent.name, path.stem) for path in paths}
        stems, found = {stem for _, stem in wanted.values()}, defaultdict(list)
        for held in self.all() if stems else ():
            if held.path.stem in stems:
                found[held.path.parent.name, held.path.stem].append(held)
        return {path: found[name] for path, name in wanted.items()}

    def pixel_signature(self, held: Held) -> Signature | None:
        return pixel_signature(held.path, held.digest) if held.kind == "image" else None

    def feature_signature(self, held: Held) -> Signature | None:
        return feature_signature(None if self._features is None else self._features[held.row])


class StoredHoldings(Holdings):
    """A generation's, found through its index."""

    def __init__(
        self, catalogue: Catalogue, classes: Iterable[str], features: Floats | None, is_format_1: bool
    ) -> None:
        super().__init__(classes, features, is_format_1)
        self._catalogue = catalogue

    def all(self) -> Sequence[Held]:
        return self._catalogue.held()

    def _with_digests(self, digests: Set[str]) -> Iterable[Held]:
        return self._catalogue.held(digests)


class NewHoldings(Holdings):
    """Those of a generation that is yet to be written."""

    def __init__(self, held: Sequence[Held], features: Floats | None) -> None:
        super().__init__({one.label for one in held if one.label}, features)
        self._held = held

    def all(self) -> Sequence[Held]:
        return self._held

    def _with_digests(self, digests: Set[str]) -> Iterable[Held]:
        return (held for held in self._held if held.digest in digests)
