"""Reading decisions from a sheet: an edited audit, an edited export, or a table of paths and labels."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from samekind.collection import loose_key
from samekind.collection.manifests.frame_files import base_of, is_saved_frame
from samekind.collection.manifests.header import Header, HeaderFinder
from samekind.collection.manifests.rows import read_rows
from samekind.collection.manifests.tables import TABLE_SUFFIXES, Row
from samekind.errors import InputError
from samekind.formats import kind_of
from samekind.library.review.class_names import ClassNames
from samekind.library.review.decisions import Proposal
from samekind.library.review.row_keys import KEY_COLUMN, REVIEW_COLUMN
from samekind.library.review.sheet_paths import FileGone, ItemFinder
from samekind.library.review.sheet_rows import Cells, Form, RowReader
from samekind.library.store.catalogue import Entry
from samekind.library.store.snapshot import Snapshot
from samekind.phrases import counted, some_of
from samekind.progress import Progress

_CORRECTION = re.compile(r"(correct|corrected|new|fixed|true|right|final) ?(label|class|category)|correction")
_MANY_FLAGGED = 10

_Row = tuple[int, Cells]


def read_decisions(
    file: Path, snapshot: Snapshot, columns: Mapping[str, str], new_classes: bool, progress: Progress
) -> list[Proposal]:
    """The decisions in a sheet. If any row cannot be understood, `InputError` lists the faulty rows."""
    if file.suffix.lower() not in TABLE_SUFFIXES:
        raise InputError(f"{file} is not a table. Save the decisions as CSV or XLSX.")
    generation = snapshot.generation
    notes: list[str] = []
    header, table = _open_table(file, columns, generation.record.titles, notes)
    notes.clear()  # what the reader says of a header is meant for manifests
    entries = snapshot.items.entries()
    form = _form_of(file, header, columns)
    if form != "export" and file.resolve() in (Path(one.path).resolve() for one in generation.sources):
        raise InputError(
            f"{file} is the library's own manifest. Run `samekind update` to follow edits to it."
        )
    finder = ItemFinder(entries, base_of(file), generation.matched.contents)
    reader = RowReader(form, finder, ClassNames(generation, new_classes), generation.matched.ever_reviewed)
    proposals = _proposals(file, reader, _by_title(header, table), notes)
    for note in notes:
        progress.note(note)
    if not proposals:
        raise InputError(
            f"{file} holds no decision. Fill in an audit's last column, or list paths with labels."
        )
    if form == "plain":
        _check_is_no_manifest(file, entries, proposals)
    return proposals


def _proposals(file: Path, reader: RowReader, rows: Iterable[_Row], notes: list[str]) -> list[Proposal]:
    """One proposal for each item that the rows decide on."""
    if reader.classes.reused_names:
        rows = list(rows)
        if reader.predates_renaming(cells for _, cells in rows):
            reader.classes.use_earlier_meanings()
    # A frame is saved in a new folder each time, under a name that tells its content.
    sheet = Path(file.name) if is_saved_frame(file) else file.resolve()
    decided: dict[int, tuple[Proposal, int]] = {}
    faults, gone = [], []
    for number, cells in rows:
        try:
            if proposal := reader.proposal(cells, sheet):
                earlier, first = decided.setdefault(proposal.entry.id, (proposal, number))
                if proposal.decision != earlier.decision:
                    raise InputError(f"row {first} decides otherwise on {proposal.entry.path.name}")
        except FileGone as path:
            gone.append(str(path))
        except InputError as fault:
            faults.append(f"Row {number}: {fault}".removesuffix(".") + ".")
    if faults:
        raise InputError(f"Nothing was taken from {file}. {some_of(faults, separator=' ')}")
    if gone:
        notes.append(
            f"Passed over {counted(len(gone), 'file')} no longer in the library, or changed since the "
            f"table was written: {some_of(gone)}."
        )
    return [proposal for proposal, _ in decided.values()]


def _by_title(header: Header, table: Iterable[Row]) -> Iterator[_Row]:
    """Yield each row's number, and its cells by title and by role."""
    titles = [loose_key(title) for title in header.titles]
    for number, cells in table:
        by_role = {role: cells[place] for role, place in header.roles.items()}
        yield number, dict(zip(titles, cells, strict=True)) | by_role


def _open_table(
    file: Path, columns: Mapping[str, str], titles: Mapping[str, str], notes: list[str]
) -> tuple[Header, Iterator[Row]]:
    """The sheet's header and rows. It may use the column titles of the library's own manifest."""
    own = {role: titles[role] for role in ("path", "label") if role in titles}
    try:
        return read_rows(file, kind_of, HeaderFinder({**own, **columns}), notes)
    except InputError:
        return read_rows(file, kind_of, HeaderFinder(columns), notes)


def _form_of(file: Path, header: Header, columns: Mapping[str, str]) -> Form:
    """Tell the sheet's form from its header. A header that is unclear raises `InputError`."""
    titles = {loose_key(title): title for title in header.titles}
    if loose_key(KEY_COLUMN) in titles and "label" in header.roles and "label" not in columns:
        return "export"
    if "label" in columns:
        return "plain"
    if loose_key(REVIEW_COLUMN) in titles:
        raise InputError(
            f"{file} has lost its labels or {KEY_COLUMN}, so edits cannot be told. Export again."
        )
    if correction := next((title for key, title in titles.items() if _CORRECTION.fullmatch(key)), None):
        raise InputError(f'{file} has a column "{correction}". Pass --columns "label={correction}".')
    if titles.keys() & {"decision", "p wrong", "suggested label", "given label"}:
        return "audit"
    if "label" not in header.roles:
        raise InputError(
            f'{file} has no "label" or "decision" column. Add one, or pass --columns label=NAME.'
        )
    return "plain"


def _check_is_no_manifest(file: Path, entries: Sequence[Entry], decisions: Sequence[Proposal]) -> None:
    """Refuse a copy of the manifest with a few corrections, whose wrong labels would all be confirmed.

    The test items may have a manifest of their own, so they are counted apart.
    """
    for held_out in (False, True):
        part = [entry for entry in entries if entry.held_out == held_out]
        decided = [one for one in decisions if one.entry.held_out == held_out]
        confirmed = sum(one.entry.flagged and one.entry.label == one.decision[1] for one in decided)
        flagged = sum(entry.flagged for entry in part)
        if len(decided) > 0.9 * len(part) and confirmed >= max(_MANY_FLAGGED, flagged / 2):
            raise InputError(
                f"{file} lists nearly every item, and would confirm {confirmed:,} flagged labels. Keep only "
                'the rows that someone has checked or, if all were, rename the label column to "decision".'
            )
