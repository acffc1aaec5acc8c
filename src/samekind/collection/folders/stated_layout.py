"""A layout that a person spells out, such as `{domain}/x/{label}`."""

import re
import unicodedata
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from samekind.collection.folders.filing import Filing
from samekind.collection.folders.scanning import KindOf, Levels
from samekind.collection.splits import prevailing, split_named
from samekind.errors import InputError

_FIELDS = {
    "{domain}": "domain",
    "{label}": "label",
    "{class}": "label",
    "{object}": "object",
    "{split}": "split",
}
_TOKEN = re.compile(r"(\{[^{}]*\}|\*)")


class _Level(NamedTuple):
    pattern: re.Pattern[str]
    fields: list[str]
    takes_any_name: bool


class StatedLayout:
    def __init__(self, text: str, kind_of: KindOf) -> None:
        self.text = text
        names = [name for name in re.split(r"[/\\]", _composed(text)) if name not in ("", ".")]
        if not names:
            raise InputError("The layout is empty. Write one such as '{domain}/{label}', or leave it out.")
        names_file = names[-1] == "*" or names[-1].endswith(".*") or kind_of(Path(names[-1])) is not None
        self._file_level = self._parse(names.pop()) if names_file else None
        self._folder_levels = [self._parse(name) for name in names]
        self._fields = [
            field for level in [*self._folder_levels, self._file_level] if level for field in level.fields
        ]
        self.names_domain = "domain" in self._fields

    def filing(self, levels: Levels, file_name: str, own_domain: str) -> Filing | None:
        """None for a file that does not fit. One that lies above the class folders fits, unlabelled."""
        if not all(level.takes_any_name for level in self._folder_levels[len(levels) :]):
            return None
        pairs = list(zip(self._folder_levels, levels, strict=False))
        if self._file_level:
            pairs.append((self._file_level, file_name))

        values: defaultdict[str, list[str]] = defaultdict(list)
        for level, name in pairs:
            if not (match := level.pattern.fullmatch(_composed(name))):
                return None
            for field, value in zip(level.fields, match.groups(), strict=True):
                values[field].append(value)

        domain, label, name = ("/".join(values[field]) for field in ("domain", "label", "object"))
        if name and label and self._fields.index("label") < self._fields.index("object"):
            name = f"{label}/{name}"  # chair/001 and table/001 are not one thing
        unnamed = [name for level, name in pairs if not level.fields] + list(
            levels[len(self._folder_levels) :]
        )
        split = prevailing([*values["split"], *filter(split_named, reversed(unnamed))])
        return Filing(
            (domain or None) if self.names_domain else own_domain, label or None, name or None, split
        )

    def _parse(self, text: str) -> _Level:
        pattern, fields = "", []
        for token in _TOKEN.split(text):
            if token in _FIELDS:
                pattern += "(.+)"
                fields.append(_FIELDS[token])
            elif token == "*":
                pattern += ".*"
            elif "{" in token or "}" in token:
                raise InputError(
                    f"The layout '{self.text}' has \"{token}\", which is not a field. "
                    "Use {domain}, {label}, {object} and {split}, and * for any name."
                )
            else:
                pattern += re.escape(token)
        return _Level(re.compile(pattern, re.IGNORECASE), fields, takes_any_name=text in (*_FIELDS, "*"))


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)
