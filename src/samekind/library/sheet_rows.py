"""What one row of a person's table decides, for each of the three sorts of table."""

from collections.abc import Container, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass

from samekind.collection import loose_key
from samekind.errors import InputError
from samekind.library.catalogue import Entry
from samekind.library.class_names import ClassNames
from samekind.library.finding import Finder
from samekind.library.reviewing import Seen
from samekind.library.reviews import Decision
from samekind.library.row_keys import KEY_COLUMN, REVIEW_COLUMN, RowKey, mark

Cells = Mapping[str, str]
"""By role, and by the `loose_key` of each title."""

_WORDS = {"accept": "accept", "accepted": "accept", "keep": "keep", "kept": "keep", "undo": "undo"}
_WORDS |= dict.fromkeys(["aside", "set aside", "drop", "remove", "delete", "exclude"], "aside")
_AMBIGUOUS = {"x", "y", "yes", "n", "no", "ok", "true", "false", "right", "wrong", "correct", "reject", "?"}


@dataclass(frozen=True)
class RowReader:
    finder: Finder
    classes: ClassNames
    ever_reviewed: Container[int]

    def labelled(self, cells: Cells) -> tuple[Entry, Decision] | None:
        if not (label := cells["label"]):
            return None
        if label not in self.classes and loose_key(label) in _WORDS:
            raise InputError(f'"{label}" is no class; to use such words, call the column "decision"')
        return self.finder.entry(cells["path"]), ("label", self.classes.meant_by(label))

    def exported(self, cells: Cells) -> tuple[Entry, Decision] | None:
        """An unedited row decides nothing, except to restore a review that this library never had."""
        label, review = cells["label"], cells.get(loose_key(REVIEW_COLUMN), "")
        if (key := RowKey.read(cells[loose_key(KEY_COLUMN)])) is None:
            return self.labelled(cells)
        key = key.in_present_marks(label, review)
        new_label, new_review = not self.classes.is_unedited(label, key.label), mark(review) != key.other
        if not (new_label or new_review or (review and key.id)):
            return None
        entry, word = self.finder.entry(cells["path"], key), _WORDS.get(loose_key(review))
        if not (new_label or new_review) and entry.id in self.ever_reviewed:
            return None
        if new_review and not new_label and loose_key(review) in ("", "undo"):
            return entry, ("clear", None)
        if not label or (word == "aside" and (new_review or not new_label)):
            return entry, ("aside", None)
        if new_review and review and word != "keep" and loose_key(review) not in ("confirmed", "corrected"):
            raise InputError(
                f'{REVIEW_COLUMN} is "{review}"; write confirmed or set aside, or edit the label'
            )
        return entry, ("label", self.classes.meant_by(label, key.label))

    def audited(self, cells: Cells) -> tuple[Entry, Decision] | None:
        key, typed = RowKey.read(cells.get("key", "")), cells.get("decision", "")
        shown = {"keep": cells.get("label"), "accept": cells.get("suggested label")}
        key = key and key.in_present_marks(shown["keep"], shown["accept"])
        marks = {"keep": key.label, "accept": key.other} if key else {}
        meant = {
            self.classes.meant_by(cell)
            for word, cell in shown.items()
            if cell and key and not self.classes.is_unedited(cell, marks[word])
        }
        if not typed and not meant:
            if key is None:
                self._check_is_unedited(cells["path"], shown["keep"])
            return None
        entry, word = self.finder.entry(cells["path"], key), self._word(typed)
        if word in ("aside", "undo"):
            return entry, ("aside" if word == "aside" else "clear", None)
        if word:
            # What the person saw in the row, which later reviews or a later fit may no longer suggest.
            label: str | None
            if (cell := shown[word]) is not None:
                label = cell and self.classes.meant_by(cell, marks.get(word, ""))
            else:
                current = entry.label if word == "keep" else entry.suggested_label
                label = self.classes.marked(marks.get(word, "")) or current
            if not label:
                raise InputError(f"there is no label to {word}; write a class")
            meant.add(label)
        elif typed:
            meant.add(self.classes.meant_by(typed))
        if len(meant) > 1:
            raise InputError(f"its edits and its decision name {' and '.join(sorted(meant))}; leave one")
        return entry, ("label", meant.pop())

    def seen(self, entry: Entry, key: RowKey | None, given: str | None) -> Seen | None:
        """What a row showed of its item's review, by its key or an audit's given label. None if unknown."""
        if key is not None:
            return Seen(
                None, key.review is None or key.review.startswith("r"), self.classes.marked(key.label)
            )
        if given and not self.classes.is_unedited(given, mark(entry.label)):
            return Seen(None, False, given)
        return None

    def predates_renaming(self, rows: Iterable[Cells], key_title: str) -> bool:
        """Whether the rows use names that have since passed to other classes, going by their items."""
        votes = 0
        for cells in rows:
            with suppress(InputError):  # reported if the row decides something
                if (key := RowKey.read(cells.get(key_title, ""))) and key.label in self.classes.passed_on:
                    label = self.finder.entry(cells["path"], key).label
                    votes += (label == self.classes.passed_on[key.label]) - (mark(label) == key.label)
        return votes > 0

    def _check_is_unedited(self, path: str, given: str | None) -> None:
        """Without a key, an edited label cannot be told from one that the library has changed since."""
        if given:
            entry = self.finder.entry(path)
            if not any(
                self.classes.is_unedited(given, mark(one)) for one in (entry.label, entry.source_label)
            ):
                raise InputError(f'the library does not have "{given}" there; if you mean it, decide "keep"')

    def _word(self, typed: str) -> str | None:
        key = loose_key(typed)
        if typed in self.classes and key in _WORDS:
            raise InputError(
                f'"{typed}" is both a class and a decision; write class:{typed}, or another class'
            )
        if typed not in self.classes and key in _AMBIGUOUS:
            raise InputError(f'"{typed}" could mean either label; write accept, keep, aside or a class')
        return _WORDS.get(key)
