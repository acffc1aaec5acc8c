"""The two tables of a clean collection: the labels of its files, and what was changed or left out."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass, fields
from pathlib import Path
from typing import Literal

from samekind.collection import DISAGREEMENT_COLUMN, Skipped
from samekind.collection.manifests.header import HeaderFinder
from samekind.collection.manifests.tables import Row
from samekind.library.clean.choices import Choice, Reason
from samekind.library.clean.layout import Placed
from samekind.library.review.row_keys import KEY_COLUMN, REVIEW_COLUMN

_ROLE_TITLES = ("file_name", "label", "domain", "split", "object")
"""`file_name` is Hugging Face's title, by which a fit knows that the table labels the folder."""
_SOURCE_TITLE = "samekind_source"
_OUTDATED_TITLES = (KEY_COLUMN, REVIEW_COLUMN, DISAGREEMENT_COLUMN, _SOURCE_TITLE)


@dataclass(frozen=True)
class Change:
    """A row of `changes.csv`: a file that was relabelled or left out, or that is kept and needs a look."""

    path: Path
    """The file in the source."""
    action: Literal["relabelled", "left out", "kept"]
    reason: Reason
    detail: str
    given_label: str | None
    """The label in the source."""
    label: str | None
    """The label in the exported folder."""
    split: str | None
    exported_as: str | None
    """The path in the exported folder."""


def list_changes(
    choices: Iterable[Choice], placed: Iterable[Placed], skipped: Iterable[Skipped]
) -> list[Change]:
    """A change for each choice that has a reason, and for each file that the library could not read."""
    places = {one.choice.entry.id: str(one.place) for one in placed}
    changes = []
    for choice in choices:
        if choice.reason is not None:
            entry = choice.entry
            changes.append(
                Change(
                    path=entry.path,
                    action=_action(choice),
                    reason=choice.reason,
                    detail=choice.detail,
                    given_label=entry.source_label,
                    label=choice.label if choice.is_kept else None,
                    split=entry.split,
                    exported_as=places.get(entry.id),
                )
            )
    unread = (
        Change(one.path, "left out", "unreadable", one.reason, None, None, None, None) for one in skipped
    )
    return [*changes, *unread]


def change_rows(changes: Iterable[Change]) -> Iterator[Sequence[object]]:
    """Yield the header of `changes.csv`, and then its rows."""
    yield [field.name for field in fields(Change)]
    yield from map(astuple, changes)


def label_rows(placed: Sequence[Placed]) -> Iterator[Sequence[object]]:
    """Yield the header of `metadata.csv`, and then a row for each exported item, with its further cells."""
    names = dict.fromkeys(name for one in placed for name in one.choice.entry.columns)
    further = [name for name in names if name not in _OUTDATED_TITLES]
    yield [*_ROLE_TITLES, *map(_harmless_title, further), _SOURCE_TITLE]
    for choice, place, _ in placed:
        entry = choice.entry
        cells = [entry.columns.get(name) for name in further]
        yield [place, choice.label, entry.domain, entry.split, entry.object, *cells, entry.path]


def _action(choice: Choice) -> Literal["relabelled", "left out", "kept"]:
    if not choice.is_kept:
        return "left out"
    return "relabelled" if choice.is_relabelled else "kept"


def _harmless_title(title: str) -> str:
    """A further column's title, with a prefix if a fit would otherwise read the paths or votes from it."""
    roles = HeaderFinder({}).likeliest([Row(1, [*_ROLE_TITLES, title])]).roles
    takes_role = title in _ROLE_TITLES or len(_ROLE_TITLES) in roles.values()
    return f"source {title}" if takes_role else title
