"""The methods of `Library` that record people's decisions."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from samekind.collection.manifests.frames import DataFrame
from samekind.library.facade.opened import OpenLibrary
from samekind.library.review.class_names import ClassNames
from samekind.library.review.decisions import Proposal, Reviewed, Seen, record_decisions
from samekind.library.review.rename import Renamed, rename_class
from samekind.library.review.sheets import read_decisions
from samekind.library.scratch import ScratchFolder
from samekind.library.sources import PathLike, source_paths
from samekind.library.store.catalogue import Entry
from samekind.library.store.reviews.database import Decision
from samekind.library.store.reviews.writes import undo
from samekind.library.store.snapshot import Snapshot

SeenItems = Mapping[int, Entry | Seen]


class ReviewMethods(OpenLibrary):
    """Reviewing, renaming and undoing."""

    def review(
        self,
        file: PathLike | DataFrame,
        *,
        columns: Mapping[str, str] | None = None,
        new_classes: bool = False,
    ) -> Reviewed:
        r"""Take all the decisions in an edited audit, an edited export, or a table of paths and labels.

        If any row is unclear, none is taken. A row whose item has been decided otherwise since is passed
        over, and listed in `stale`.

        >>> _ = Path("decided.csv").write_text("path,label\nmisfiled.png,red")
        >>> library.review("decided.csv").corrected
        1
        """
        if not isinstance(file, str | os.PathLike):
            with ScratchFolder() as scratch:
                (saved,) = source_paths(file, columns, home=scratch.path)
                return self.review(saved, columns=columns, new_classes=new_classes)
        with self._deciding() as snapshot:
            path = Path(file).expanduser()
            proposals = read_decisions(path, snapshot, columns or {}, new_classes, self._progress)
            return record_decisions(snapshot, proposals, self._progress)

    def decide(
        self,
        labels: Mapping[int, str | int | None],
        *,
        new_classes: bool = False,
        seen: SeenItems | None = None,
    ) -> Reviewed:
        """Take a label for each of these item ids. None sets an item aside.

        `seen` gives the entries as the person saw them. If one has since been replaced or decided otherwise,
        `Stale` is raised and nothing is taken.

        >>> reviewed = library.decide({8: "red", 7: None})
        >>> reviewed.corrected, reviewed.set_aside
        (1, 1)
        """
        with self._deciding() as snapshot:
            classes = ClassNames(snapshot.generation, new_classes)
            decisions: dict[int, Decision] = {
                id_: ("aside", None) if label is None else ("label", classes.exactly(str(label)))
                for id_, label in labels.items()
            }
            return self._take(snapshot, decisions, seen or {})

    def withdraw(self, ids: Iterable[int], *, seen: SeenItems | None = None) -> Reviewed:
        """Make these items undecided again, whenever they were decided. `seen` is as for `decide`.

        >>> _ = library.decide({8: "red"})
        >>> library.withdraw([8]).cleared, library.item(8).label
        (1, 'blue')
        """
        with self._deciding() as snapshot:
            return self._take(snapshot, dict.fromkeys(ids, ("clear", None)), seen or {})

    def rename(self, old: str, new: str) -> Renamed:
        """Give a class another name, or merge it into the class that has that name. Reviews go along.

        The sources are not edited: their labels are read under the new name from now on.

        >>> library.rename("red", "crimson").items
        6
        >>> list(library.info().classes)
        ['blue', 'crimson']
        """
        with self._deciding() as snapshot:
            return rename_class(snapshot, old, new)

    def undo_review(self, batch: int | None = None) -> int:
        """Take back one `review`, `decide` or `rename`, by default the last that stands.

        It returns the number of items, or of classes, that this changes. An item that someone else has
        decided too keeps their decision.

        >>> reviewed = library.decide({8: "red"})
        >>> library.undo_review(reviewed.batch)
        1
        """
        with self._deciding() as snapshot:
            undone = undo(snapshot.review_store, batch)
        before, after = (one.generation.matched.log.renamings for one in (snapshot, self._snapshot))
        if any(one.batch in snapshot.generation.record.renamings for one in set(before) - set(after)):
            self._progress.note(
                "The items were stored under the new name. `samekind update` restores the old."
            )
        return undone

    @contextmanager
    def _deciding(self) -> Iterator[Snapshot]:
        """Give the library as it is now, and keep other writers of reviews waiting until the block ends."""
        with self._snapshot.review_store.locked():
            yield self._reopen()
        self._reopen()

    def _take(self, snapshot: Snapshot, decisions: Mapping[int, Decision], seen: SeenItems) -> Reviewed:
        """Record a decision for each item id. The caller must be within `_deciding`."""
        proposals = [Proposal.after(seen.get(id_), snapshot.find(id_), one) for id_, one in decisions.items()]
        return record_decisions(snapshot, proposals, self._progress)
