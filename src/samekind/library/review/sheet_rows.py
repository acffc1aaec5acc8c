"""Reading the decision in one row of a sheet."""

from collections.abc import Container, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from samekind.collection import loose_key
from samekind.errors import InputError
from samekind.library.review.class_names import ClassNames
from samekind.library.review.decisions import Proposal, Seen
from samekind.library.review.row_keys import KEY_COLUMN, REVIEW_COLUMN, RowKey, label_hash
from samekind.library.review.sheet_paths import ItemFinder
from samekind.library.store.catalogue import Entry
from samekind.library.store.reviews.database import Decision, Origin

Form = Literal["audit", "export", "plain"]
"""What a sheet is: an edited audit, an edited export, or a plain list of paths and labels."""

Cells = Mapping[str, str]
"""The cells of a row, by their role and by the `loose_key` of their column's title."""

_DECISION_WORDS = {"accept": "accept", "accepted": "accept", "keep": "keep", "kept": "keep", "undo": "undo"}
_DECISION_WORDS |= dict.fromkeys(["aside", "set aside", "drop", "remove", "delete", "exclude"], "aside")
_AMBIGUOUS = {"x", "y", "yes", "n", "no", "ok", "true", "false", "right", "wrong", "correct", "reject", "?"}
"""The words that could speak of the given label or of the suggested one."""


@dataclass(frozen=True)
class RowReader:
    """Turns the rows of one sheet into proposals. A row that is unclear raises `InputError`."""

    form: Form
    finder: ItemFinder
    classes: ClassNames
    ever_reviewed: Container[int]

    def proposal(self, cells: Cells, sheet: Path) -> Proposal | None:
        """What one row of the sheet decides, or None if it decides nothing."""
        read = {"audit": self._audit_row, "export": self._export_row, "plain": self._plain_row}[self.form]
        if (found := read(cells)) is None:
            return None
        entry, decision = found
        key = None if self.form == "plain" else self._key(cells)
        origin = Origin(sheet, str(key or entry.path))
        return Proposal.after(self._seen(entry, key, cells), entry, decision, origin)

    def predates_renaming(self, rows: Iterable[Cells]) -> bool:
        """Whether the rows use names that have since passed to other classes, going by their items."""
        earlier, present = 0, 0
        for cells in rows:
            with suppress(InputError):  # reported if the row decides something
                if (key := self._key(cells)) and key.label in self.classes.reused_names:
                    label = self.finder.entry(cells["path"], key).label
                    earlier += label == self.classes.reused_names[key.label]
                    present += label_hash(label) == key.label
        return earlier > present

    def _key(self, cells: Cells) -> RowKey | None:
        return RowKey.read(cells.get(loose_key(KEY_COLUMN) if self.form == "export" else "key", ""))

    def _plain_row(self, cells: Cells) -> tuple[Entry, Decision] | None:
        if not (label := cells["label"]):
            return None
        if label not in self.classes and loose_key(label) in _DECISION_WORDS:
            raise InputError(f'"{label}" is no class; to use such words, call the column "decision"')
        return self.finder.entry(cells["path"]), ("label", self.classes.meant_by(label))

    def _export_row(self, cells: Cells) -> tuple[Entry, Decision] | None:
        """Read a row of an export. An unedited one only restores a review that this library never had."""
        label, review = cells["label"], cells.get(loose_key(REVIEW_COLUMN), "")
        if (key := self._key(cells)) is None:
            return self._plain_row(cells)
        key = key.with_current_hashes(label, review)
        new_label = not self.classes.is_unedited(label, key.label)
        new_review = label_hash(review) != key.other
        if not (new_label or new_review or (review and key.id)):
            return None
        entry = self.finder.entry(cells["path"], key)
        word = _DECISION_WORDS.get(loose_key(review))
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

    def _audit_row(self, cells: Cells) -> tuple[Entry, Decision] | None:
        """Read a row of an audit, in which the decision, the label or the suggestion may have been edited."""
        key, typed = self._key(cells), cells.get("decision", "")
        shown = {"keep": cells.get("label"), "accept": cells.get("suggested label")}
        key = key and key.with_current_hashes(shown["keep"], shown["accept"])
        hashes = {"keep": key.label, "accept": key.other} if key else {}
        meant = {
            self.classes.meant_by(cell)
            for word, cell in shown.items()
            if cell and key and not self.classes.is_unedited(cell, hashes[word])
        }
        if not typed and not meant:
            if key is None:
                self._check_is_unedited(cells["path"], shown["keep"])
            return None
        entry = self.finder.entry(cells["path"], key)
        word = self._word(typed)
        if word in ("aside", "undo"):
            return entry, ("aside" if word == "aside" else "clear", None)
        if word:
            # What the person saw in the row, which later reviews or a later fit may no longer suggest.
            label: str | None
            if (cell := shown[word]) is not None:
                label = cell and self.classes.meant_by(cell, hashes.get(word, ""))
            else:
                current = entry.label if word == "keep" else entry.suggested_label
                label = self.classes.with_hash(hashes.get(word, "")) or current
            if not label:
                raise InputError(f"there is no label to {word}; write a class")
            meant.add(label)
        elif typed:
            meant.add(self.classes.meant_by(typed))
        if len(meant) > 1:
            raise InputError(f"its edits and its decision name {' and '.join(sorted(meant))}; leave one")
        return entry, ("label", meant.pop())

    def _seen(self, entry: Entry, key: RowKey | None, cells: Cells) -> Seen | None:
        """The review that a row showed, going by its key or an audit's given label. None if unknown."""
        given = cells.get("label")
        if key is not None:
            was_reviewed = key.review is None or key.review.startswith("r")
            label = self.classes.with_hash(key.with_current_hashes(given, None).label)
            return Seen(None, was_reviewed, label)
        if self.form == "audit" and given and not self.classes.is_unedited(given, label_hash(entry.label)):
            return Seen(None, False, given)
        return None

    def _check_is_unedited(self, path: str, given: str | None) -> None:
        """Refuse a row without a key whose label is not the library's: either of them may have changed."""
        if given:
            entry = self.finder.entry(path)
            known = (label_hash(entry.label), label_hash(entry.source_label))
            if not any(self.classes.is_unedited(given, one) for one in known):
                raise InputError(f'the library does not have "{given}" there; if you mean it, decide "keep"')

    def _word(self, typed: str) -> str | None:
        """The decision that a word such as `accept` or `drop` stands for, or None for any other text."""
        key = loose_key(typed)
        if typed in self.classes and key in _DECISION_WORDS:
            raise InputError(
                f'"{typed}" is both a class and a decision; write class:{typed}, or another class'
            )
        if typed not in self.classes and key in _AMBIGUOUS:
            raise InputError(f'"{typed}" could mean either label; write accept, keep, aside or a class')
        return _DECISION_WORDS.get(key)
