"""Finds a manifest's header row, and the role of each column: path, label, domain and so on."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from samekind.collection.formula_escaping import unprotect_cell
from samekind.collection.manifests.tables import Row
from samekind.collection.names import loose_key
from samekind.errors import InputError
from samekind.phrases import some_of

# The titles that give a column each role, in order of preference and as `title_key` spells them.
_TITLES_BY_ROLE = {
    "path": [
        "path",
        "filepath",
        "imagepath",
        "imgpath",
        "filename",
        "file",
        "imagefile",
        "imagename",
        "image",
        "meshpath",
        "modelpath",
        "mesh",
        "imagefilename",
        "imageid",
    ],
    "label": ["label", "class", "category", "classname", "labels", "givenlabel", "choice"],
    "domain": ["domain"],
    "object": ["object"],
    "split": ["split"],
    "annotator": [
        "annotator",
        "annotatorid",
        "labeler",
        "labeller",
        "rater",
        "raterid",
        "worker",
        "workerid",
    ],
}

ITEM_TITLE = "title"
"""The key in `--columns` for the items' titles. It is no role, since its column stays a further column."""


@dataclass(frozen=True)
class Header:
    """A manifest's column titles, and which of them have roles."""

    row: int
    """The number of the header's row, or 0 if no row holds it."""
    titles: list[str]
    roles: dict[str, int]
    """The position of the column of each role that the manifest has."""

    def further_columns(self) -> dict[str, int]:
        """The positions of the titled columns without a role, under names that are unique and no role's."""
        further: dict[str, int] = {}
        for position, title in enumerate(self.titles):
            if title and position not in self.roles.values():
                name, copy = unprotect_cell(title), 1
                while name in further or name in _TITLES_BY_ROLE:
                    copy += 1
                    name = f"{unprotect_cell(title)} ({copy})"
                further[name] = position
        return further


class HeaderFinder:
    """Recognises header rows. `columns` gives the titles that the user chose for some roles."""

    def __init__(self, columns: Mapping[str, str]) -> None:
        known = [*_TITLES_BY_ROLE, ITEM_TITLE]
        if unknown := [role for role in columns if role not in known]:
            raise InputError(f'--columns has "{unknown[0]}", which is not one of {", ".join(known)}.')
        self._chosen = {role: title for role, title in columns.items() if role != ITEM_TITLE}
        taken = {title_key(title) for title in columns.values()}
        usual = {role: [key for key in keys if key not in taken] for role, keys in _TITLES_BY_ROLE.items()}
        self._keys = usual | {role: [title_key(title)] for role, title in self._chosen.items()}

    def is_chosen(self, role: str) -> bool:
        """Whether the user has named the column of this role."""
        return role in self._chosen

    def likeliest(self, opening: list[Row]) -> Header:
        """The row with the best `header_score`, as a header. A table's caption or comments may lie above."""
        headers = [Header(number, cells, self._roles(cells)) for number, cells in opening]
        return max(headers, key=header_score, default=Header(0, [], {}))

    def check(self, header: Header, manifest: Path | str) -> None:
        """Raises `InputError` if the header lacks the path or a chosen column, or repeats a role's title."""
        found = some_of([title for title in header.titles if title], limit=20)
        for role, title in self._chosen.items():
            if role not in header.roles:
                raise InputError(
                    f'{manifest} has no "{title}" column (found: {found}). '
                    f"Correct {role}={title} in --columns."
                )
        if "path" not in header.roles:
            raise InputError(
                f'{manifest} has no "path" column (found: {found}). '
                "Rename the column that holds the file names, or pass --columns path=NAME."
            )
        for position in header.roles.values():
            if header.titles.count(title := header.titles[position]) > 1:
                raise InputError(f'{manifest} has two "{title}" columns in row {header.row}. Rename one.')

    def _roles(self, cells: list[str]) -> dict[str, int]:
        """The position of each role that one of the cells is a title for."""
        keys = [title_key(cell) for cell in cells]
        roles = {}
        for role, wanted in self._keys.items():
            # Beside `Label` or `LABEL`, the exact title wins.
            if (exact := self._chosen.get(role, role)) in cells and title_key(exact) in wanted:
                roles[role] = cells.index(exact)
            elif present := [key for key in wanted if key in keys]:
                roles[role] = keys.index(present[0])
        return roles


def header_score(header: Header) -> tuple[int, int]:
    """How much a row looks like a header: its number of roles, and then its number of filled cells."""
    return len(header.roles), sum(map(bool, header.titles))


def notes_on_roles(header: Header, manifest: Path) -> Iterator[str]:
    """Yields notes on the roles that other titles were taken for, and on a missing label."""
    renamed = [
        f'"{header.titles[position]}" is the {role}'
        for role, position in header.roles.items()
        if header.titles[position].lower() != role
    ]
    if renamed:
        yield f"In {manifest}, {', '.join(renamed)}."
    if "label" not in header.roles and (further := header.further_columns()):
        yield (
            f'{manifest} has no "label" column (found: {some_of(further)}), so its files are unlabelled. '
            "If one of these holds the labels, pass --columns label=NAME."
        )


def title_key(title: str) -> str:
    """A key that is equal for the spellings of a column's title."""
    # numpy writes its header as a comment, and a form marks what is required with a star.
    return loose_key(title).replace(" ", "").lstrip("#").rstrip(":*")
