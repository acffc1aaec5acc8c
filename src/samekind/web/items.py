"""The JSON form of an item."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import fields
from typing import Self

from pydantic import BaseModel

from samekind.library import Entry


class Item(BaseModel):
    """An item with its label and the audit's verdict on it."""

    id: int
    path: str
    name: str
    digest: str
    kind: str
    domain: str
    label: str | None
    source_label: str | None
    object: str | None
    split: str | None
    held_out: bool
    columns: Mapping[str, str]
    suggested_label: str | None
    p_wrong: float
    flagged: bool
    no_class: bool
    reviewed: bool
    set_aside: bool
    defects: tuple[str, ...]
    size: tuple[float, float, float] | None
    unit: str | None
    dimensions: str
    """The size and its unit as the page shows them. It is empty for a picture."""
    picture: str
    """The address of a JPEG of the item, relative to the server's root."""

    @classmethod
    def of(cls, entry: Entry) -> Self:
        """The JSON form of a library's entry."""
        own = {field.name: getattr(entry, field.name) for field in fields(entry)}
        names = {"path": printable(str(entry.path)), "name": printable(entry.path.name)}
        picture = f"api/items/{entry.id}/picture?v={entry.digest[:16]}"
        return cls.model_validate(own | names | {"picture": picture, "dimensions": entry.dimensions})

    def limited_to(self, columns: Collection[str] | None) -> Self:
        """The item with only these further columns, and its file's name as its path. None hides nothing."""
        if columns is None:
            return self
        shown = {title: cell for title, cell in self.columns.items() if title in columns}
        return self.model_copy(update={"path": self.name, "columns": shown})

    @classmethod
    def all_of(cls, entries: Iterable[Entry]) -> list[Self]:
        return [cls.of(entry) for entry in entries]


def printable(text: str) -> str:
    """The text with "?" for what is not valid Unicode, which a file's name may hold and JSON may not."""
    return text.encode(errors="replace").decode()
