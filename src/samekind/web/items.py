"""An item as JSON."""

from collections.abc import Iterable, Mapping
from dataclasses import fields
from typing import Self

from pydantic import BaseModel

from samekind.library import Entry


class Item(BaseModel):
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
    picture: str
    """The address of a JPEG, relative to the server's root."""

    @classmethod
    def of(cls, entry: Entry) -> Self:
        own = {field.name: getattr(entry, field.name) for field in fields(entry)}
        names = {"path": printable(str(entry.path)), "name": printable(entry.path.name)}
        picture = f"api/items/{entry.id}/picture?v={entry.digest[:16]}"
        return cls.model_validate(own | names | {"picture": picture})

    @classmethod
    def all_of(cls, entries: Iterable[Entry]) -> list[Self]:
        return [cls.of(entry) for entry in entries]


def printable(text: str) -> str:
    """A file's name need not be valid Unicode, and JSON must be."""
    return text.encode(errors="replace").decode()
