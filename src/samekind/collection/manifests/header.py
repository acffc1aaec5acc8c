"""Finds a manifest's header, and what each column is for."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from samekind.collection.cells import unprotect_cell
from samekind.collection.manifests.tables import Row
from samekind.collection.names import loose_key
from samekind.errors import InputError
from samekind.phrases import some_of

# In order of preference, and as `_title_key` gives them.
_TITLES = {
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
    ],
    "label": ["label", "class", "category", "classname", "labels", "givenlabel"],
    "domain": ["domain"],
    "object": ["object"],
    "split": ["split"],
}


@dataclass(frozen=True)
class Header:
    row: int
    """0 for a list that has no header."""
    titles: list[str]
    roles: dict[str, int]
    """The position of `path`, and of those of `label`, `domain`, `object` and `split` that are there."""

    def further_columns(self) -> dict[str, int]:
        """The other columns, under names that clash neither with a role nor with one another."""
        further: dict[str, int] = {}
        for position, title in enumerate(self.titles):
            if title and position not in self.roles.values():
                name, copy = unprotect_cell(title), 1
                while name in further or name in _TITLES:
                    copy += 1
                    name = f"{unprotect_cell(title)} ({copy})"
                further[name] = position
        return further


class HeaderFinder:
    def __init__(self, columns: Mapping[str, str]) -> None:
        """`columns` gives the titles that a person chose for some roles."""
        if unknown := [role for role in columns if role not in _TITLES]:
            raise InputError(f'--columns has "{unknown[0]}", which is not one of {", ".join(_TITLES)}.')
        self._chosen = columns
        taken = {_title_key(title) for title in columns.values()}
        self._keys = {
            role: [_title_key(columns[role])]
            if role in columns
            else [key for key in keys if key not in taken]
            for role, keys in _TITLES.items()
        }

    def likeliest(self, opening: list[Row]) -> Header:
        """The row that names the most roles, and then has the most cells. Titles and remarks lie above it."""
        headers = [Header(number, cells, self._roles(cells)) for number, cells in opening]
        return max(headers, key=merit_of, default=Header(0, [], {}))

    def check(self, header: Header, manifest: Path) -> None:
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
        keys = [_title_key(cell) for cell in cells]
        roles = {}
        for role, wanted in self._keys.items():
            # Beside `Label` or `LABEL`, the exact title wins.
            if (exact := self._chosen.get(role, role)) in cells and _title_key(exact) in wanted:
                roles[role] = cells.index(exact)
            elif present := [key for key in wanted if key in keys]:
                roles[role] = keys.index(present[0])
        return roles


def merit_of(header: Header) -> tuple[int, int]:
    return len(header.roles), sum(map(bool, header.titles))


def _title_key(title: str) -> str:
    # numpy writes its header as a comment, and a form marks what is required with a star.
    return loose_key(title).replace(" ", "").lstrip("#").rstrip(":*")
