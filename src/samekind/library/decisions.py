"""People's decisions, from their own table: an edited audit, an edited export, or paths and labels."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from samekind.collection import loose_key
from samekind.collection.manifests.header import Header, HeaderFinder
from samekind.collection.manifests.reader import read_rows
from samekind.collection.manifests.tables import TABLE_SUFFIXES, Row
from samekind.errors import InputError
from samekind.formats import kind_of
from samekind.library.catalogue import Entry
from samekind.library.class_names import ClassNames
from samekind.library.finding import Departed, Finder
from samekind.library.reviewing import Proposal
from samekind.library.reviews import Decision, Origin
from samekind.library.row_keys import KEY_COLUMN, REVIEW_COLUMN, RowKey
from samekind.library.sheet_rows import Cells, RowReader
from samekind.library.snapshot import Snapshot
from samekind.phrases import counted, some_of
from samekind.progress import Progress

_CORRECTION = re.compile(r"(correct|corrected|new|fixed|true|right|final) ?(label|class|category)|correction")
_MANY_FLAGGED = 10


def read_decisions(
    file: Path,
    now: Snapshot,
    columns: Mapping[str, str],
    new_classes: bool,
    progress: Progress,
) -> list[Proposal]:
    """All rows are understood, or none is taken."""
    if file.suffix.lower() not in TABLE_SUFFIXES:
        raise InputError(f"{file} is not a table. Save the decisions as CSV or XLSX.")
    generation = now.generation
    notes: list[str] = []
    header, rows = _table(file, columns, generation.record.titles, notes)
    on_the_header, entries = len(notes), now.ledger.entries()
    matched = generation.matched
    classes = ClassNames(generation.class_names(), new_classes, matched.former_names())
    reader = RowReader(Finder(entries, file.parent, matched.contents), classes, matched.ever_reviewed)
    read = _suited(reader, file, header, columns)
    if read != reader.exported and file.resolve() in (Path(one.path).resolve() for one in generation.sources):
        raise InputError(
            f"{file} is the library's own manifest. Run `samekind update` to follow edits to it."
        )
    decided: dict[int, tuple[Proposal, int]] = {}
    sheet, key_title = file.resolve(), loose_key(KEY_COLUMN) if read == reader.exported else "key"
    faults, departed, titles = [], [], [loose_key(title) for title in header.titles]

    def titled(cells: list[str]) -> Cells:
        by_role = {role: cells[place] for role, place in header.roles.items()}
        return dict(zip(titles, cells, strict=True)) | by_role

    if classes.passed_on:
        rows = iter(listed := list(rows))
        if reader.predates_renaming((titled(cells) for _, cells in listed), key_title):
            classes.read_as_before()
    for number, cells in rows:
        try:
            if found := read(row := titled(cells)):
                entry, decision = found
                key = None if read == reader.labelled else RowKey.read(row.get(key_title, ""))
                seen = reader.seen(
                    entry,
                    key and key.in_present_marks(row.get("label"), None),
                    row.get("label") if read == reader.audited else None,
                )
                proposal = Proposal.after(seen, entry, decision, Origin(sheet, str(key or entry.path)))
                earlier, first = decided.setdefault(entry.id, (proposal, number))
                if decision != earlier.decision:
                    raise InputError(f"row {first} decides otherwise on {entry.path.name}")
        except Departed as path:
            departed.append(str(path))
        except InputError as fault:
            faults.append(f"Row {number}: {fault}".removesuffix(".") + ".")
    if faults:
        raise InputError(f"Nothing was taken from {file}. {some_of(faults, separator=' ')}")
    if departed:
        notes.append(
            f"Passed over {counted(len(departed), 'file')} no longer in the library, or changed since the "
            f"table was written: {some_of(departed)}."
        )
    for note in notes[on_the_header:]:
        progress.note(note)
    if not decided:
        raise InputError(
            f"{file} holds no decision. Fill in an audit's last column, or list paths with labels."
        )
    decisions = [proposal for proposal, _ in decided.values()]
    if read == reader.labelled:
        _check_is_no_manifest(file, entries, decisions)
    return decisions


def _table(
    file: Path, columns: Mapping[str, str], titles: Mapping[str, str], notes: list[str]
) -> tuple[Header, Iterator[Row]]:
    """A file that was made from the library's manifest has that manifest's titles."""
    own = {role: titles[role] for role in ("path", "label") if role in titles}
    try:
        return read_rows(file, kind_of, HeaderFinder({**own, **columns}), notes)
    except InputError:
        return read_rows(file, kind_of, HeaderFinder(columns), notes)


def _suited(
    reader: RowReader, file: Path, header: Header, columns: Mapping[str, str]
) -> Callable[[Cells], tuple[Entry, Decision] | None]:
    titles = {loose_key(title): title for title in header.titles}
    if loose_key(KEY_COLUMN) in titles and "label" in header.roles and "label" not in columns:
        return reader.exported
    if "label" in columns:
        return reader.labelled
    if loose_key(REVIEW_COLUMN) in titles:
        raise InputError(
            f"{file} has lost its labels or {KEY_COLUMN}, so edits cannot be told. Export again."
        )
    if correction := next((title for key, title in titles.items() if _CORRECTION.fullmatch(key)), None):
        raise InputError(f'{file} has a column "{correction}". Pass --columns "label={correction}".')
    if titles.keys() & {"decision", "p wrong", "suggested label", "given label"}:
        return reader.audited
    if "label" not in header.roles:
        raise InputError(
            f'{file} has no "label" or "decision" column. Add one, or pass --columns label=NAME.'
        )
    return reader.labelled


def _check_is_no_manifest(file: Path, entries: Sequence[Entry], decisions: Sequence[Proposal]) -> None:
    """A copy of the manifest with a few corrections would have all its wrong labels trusted too.

    The test items may have a manifest of their own, so they are counted apart.
    """
    for held_out in (False, True):
        part = [entry for entry in entries if entry.held_out == held_out]
        decided = [(entry, label) for entry, (_, label), *_ in decisions if entry.held_out == held_out]
        confirmed = sum(entry.flagged and entry.label == label for entry, label in decided)
        flagged = sum(entry.flagged for entry in part)
        if len(decided) > 0.9 * len(part) and confirmed >= max(_MANY_FLAGGED, flagged / 2):
            raise InputError(
                f"{file} lists nearly every item, and would confirm {confirmed:,} flagged labels. Keep only "
                'the rows that someone has checked or, if all were, rename the label column to "decision".'
            )
