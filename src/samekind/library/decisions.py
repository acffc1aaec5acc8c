"""People's decisions, from their own table: an edited audit, an edited export, or paths and labels."""

import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from samekind.collection import name_key
from samekind.collection.header import Header, HeaderFinder
from samekind.collection.manifests import read_rows
from samekind.collection.tables import TABLE_SUFFIXES, Row
from samekind.errors import InputError
from samekind.formats import kind_of
from samekind.library.catalogue import Entry
from samekind.library.exporting import REVIEW_COLUMN, SET_ASIDE
from samekind.library.generation import Generation
from samekind.library.reviews import Action
from samekind.library.row_keys import RowKey
from samekind.library.typed import ClassNames, Finder
from samekind.phrases import some_of
from samekind.progress import Progress

Decision = tuple[Action, str | None]
_Cells = Mapping[str, str]
"""By role, and by the `name_key` of each title."""

_WORDS = {"accept": "accept", "accepted": "accept", "keep": "keep", "kept": "keep", "undo": "undo"}
_WORDS |= dict.fromkeys(["aside", "set aside", "drop", "remove", "delete", "exclude"], "aside")
_AMBIGUOUS = {"x", "y", "yes", "n", "no", "ok", "true", "false", "right", "wrong", "correct", "reject", "?"}
_NAMED_CLASS = re.compile(r"class\s*:\s*(.+)", re.IGNORECASE | re.DOTALL)
_CORRECTION = re.compile(r"(correct|corrected|new|fixed|true|right|final) ?(label|class|category)|correction")
_MANY_FLAGGED = 10


def read_decisions(
    file: Path,
    generation: Generation,
    columns: Mapping[str, str] | None,
    new_classes: bool,
    progress: Progress,
) -> list[tuple[Entry, Decision]]:
    """All rows are understood, or none is taken."""
    if file.suffix.lower() not in TABLE_SUFFIXES:
        raise InputError(f"{file} is not a table. Save the decisions as CSV or XLSX.")
    if file.resolve() in (Path(source.path).resolve() for source in generation.sources):
        raise InputError(
            f"{file} is the library's own manifest. Run `samekind update` to follow edits to it."
        )
    notes: list[str] = []
    header, rows = _table(file, columns, generation.record.titles, notes)
    sheet = _Sheet(generation, file.parent, new_classes)
    on_the_header = len(notes)
    read = sheet.reader_for(file, header, columns or {})
    decided: dict[int, tuple[Entry, Decision, int]] = {}
    faults = []
    for number, cells in rows:
        by_title = dict(zip(map(name_key, header.titles), cells, strict=True))
        try:
            if found := read(by_title | {role: cells[place] for role, place in header.roles.items()}):
                entry, decision, first = decided.setdefault(found[0].id, (*found, number))
                if decision != found[1]:
                    raise InputError(f"row {first} decides otherwise on {entry.path.name}")
        except InputError as fault:
            faults.append(f"Row {number}: {fault}".removesuffix(".") + ".")
    for note in notes[on_the_header:]:  # such as rows passed over
        progress.note(note)
    if faults:
        raise InputError(f"Nothing was taken from {file}. {some_of(faults, separator=' ')}")
    if not decided:
        raise InputError(
            f"{file} holds no decision. Fill in an audit's last column, or list paths with labels."
        )
    decisions = [(entry, decision) for entry, decision, _ in decided.values()]
    if read == sheet.labelled_row:
        sheet.check_is_no_manifest(file, decisions)
    return decisions


def _table(
    file: Path, columns: Mapping[str, str] | None, titles: Mapping[str, str], notes: list[str]
) -> tuple[Header, Iterator[Row]]:
    """A file that was made from the library's manifest has that manifest's titles."""
    own = {role: titles[role] for role in ("path", "label") if role in titles}
    try:
        return read_rows(file, kind_of, HeaderFinder({**own, **(columns or {})}), notes)
    except InputError:
        return read_rows(file, kind_of, HeaderFinder(columns or {}), notes)


class _Sheet:
    def __init__(self, generation: Generation, folder: Path, new_classes: bool) -> None:
        self._entries = generation.catalogue.entries()
        self._finder = Finder(self._entries, folder)
        self._classes = ClassNames(generation.class_names(), new_classes)
        self._listed = {
            listing.path: listing.cells.get("label", "") for listing in generation.catalogue.listings()
        }

    def reader_for(
        self, file: Path, header: Header, columns: Mapping[str, str]
    ) -> Callable[[_Cells], tuple[Entry, Decision] | None]:
        titles = {name_key(title): title for title in header.titles}
        if "label" in columns and name_key(REVIEW_COLUMN) not in titles:
            return self.labelled_row
        correction = next((title for key, title in titles.items() if _CORRECTION.fullmatch(key)), None)
        if correction and "label" not in columns:
            raise InputError(f'{file} has a column "{correction}". Pass --columns "label={correction}".')
        if titles.keys() & {"decision", "p wrong", "suggested label"}:
            return self._audited_row
        if "label" not in header.roles:
            raise InputError(
                f'{file} has no "label" or "decision" column. Add one, or pass --columns label=NAME.'
            )
        return self._exported_row if name_key(REVIEW_COLUMN) in titles else self.labelled_row

    def labelled_row(self, cells: _Cells) -> tuple[Entry, Decision] | None:
        if not cells["label"]:
            return None
        entry = self._finder.entry(cells["path"])
        return entry, ("label", self._class(cells["label"]))

    def check_is_no_manifest(self, file: Path, decisions: list[tuple[Entry, Decision]]) -> None:
        """A copy of the manifest with a few corrections would have all its wrong labels trusted too."""
        confirmed = sum(entry.flagged and entry.label == label for entry, (_, label) in decisions)
        flagged = sum(entry.flagged for entry in self._entries)
        if len(decisions) > 0.9 * len(self._entries) and confirmed >= max(_MANY_FLAGGED, flagged / 2):
            raise InputError(
                f"{file} lists nearly every item, and would confirm {confirmed:,} flagged labels. Keep only "
                'the rows that someone has checked or, if all were, rename the label column to "decision".'
            )

    def _exported_row(self, cells: _Cells) -> tuple[Entry, Decision] | None:
        """Only an edited row, or one that was reviewed before, is a decision."""
        label, review = cells["label"], cells[name_key(REVIEW_COLUMN)]
        path = self._finder.path(cells["path"])
        if not cells["path"] or (
            not review and path in self._listed and self._classes.is_unedited(self._listed[path], label)
        ):
            return None
        entry = self._finder.entry(cells["path"])
        if label:
            return entry, ("label", self._class(label, entry.label if review else None))
        if review and name_key(review) != SET_ASIDE:
            raise InputError(f'the label is empty; write a class, or "{SET_ASIDE}" under {REVIEW_COLUMN}')
        return entry, ("aside", None)

    def _audited_row(self, cells: _Cells) -> tuple[Entry, Decision] | None:
        key, typed = RowKey.read(cells.get("key", "")), cells.get("decision", "")
        given, suggested = cells.get("label", ""), cells.get("suggested label", "")
        written_given, written_suggested = (
            self._classes.marked(key.given),
            self._classes.marked(key.suggested),
        )
        if not typed:
            edits = {
                self._class(cell)
                for cell, written in ((given, written_given), (suggested, written_suggested))
                if cell and written is not None and not self._classes.is_unedited(written, cell)
            }
            if len(edits) > 1:
                raise InputError("both labels were edited; write the right one as the decision")
            return (self._finder.entry(cells["path"], key.content), ("label", edits.pop())) if edits else None
        entry, word = self._finder.entry(cells["path"], key.content), self._word(typed)
        if word is None:
            return entry, ("label", self._class(typed))
        if word in ("aside", "undo"):
            return entry, ("aside" if word == "aside" else "clear", None)
        # What the person saw in the row, which a later fit may no longer suggest.
        title, written = (
            ("suggested label", written_suggested) if word == "accept" else ("label", written_given)
        )
        if title not in cells:
            label = entry.suggested_label if word == "accept" else entry.label
        else:
            label = cells[title] and self._class(cells[title], written)
        if not label:
            raise InputError(f"there is no label to {word}; write a class")
        return entry, ("label", label)

    def _word(self, typed: str) -> str | None:
        key = name_key(typed)
        if typed in self._classes and key in _WORDS:
            raise InputError(
                f'"{typed}" is both a class and a decision; write class:{typed}, or another class'
            )
        if typed not in self._classes and key in _AMBIGUOUS:
            raise InputError(f'"{typed}" could mean either label; write accept, keep, aside or a class')
        return _WORDS.get(key)

    def _class(self, cell: str, written: str | None = None) -> str:
        if cell not in self._classes and (named := _NAMED_CLASS.fullmatch(cell)):
            return self._classes.exactly(named[1])
        return self._classes.meant_by(cell, written)
