"""Reads paths by a layout that the user states with `--layout`, such as `{domain}/x/{label}`."""

import re
import unicodedata
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from samekind.collection.folders.levels import Annotation, Levels
from samekind.collection.items import KindOf
from samekind.collection.split_names import prevailing_split, split_named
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
    """One level of a layout: a pattern for a name, and the field that each of its groups fills."""

    pattern: re.Pattern[str]
    fields: list[str]
    takes_any_name: bool


class StatedLayout:
    """A parsed `--layout`. Its last level is for the file's name if it is `*`, or ends in a suffix."""

    def __init__(self, text: str, kind_of: KindOf) -> None:
        self.text = text
        names = [name for name in re.split(r"[/\\]", _nfc(text)) if name not in ("", ".")]
        if not names:
            raise InputError("The layout is empty. Write one such as '{domain}/{label}', or leave it out.")
        names_file = names[-1] == "*" or names[-1].endswith(".*") or kind_of(Path(names[-1])) is not None
        self._file_level = self._parse(names.pop()) if names_file else None
        self._folder_levels = [self._parse(name) for name in names]
        levels = filter(None, [*self._folder_levels, self._file_level])
        self._fields = [field for level in levels for field in level.fields]

    def annotation(self, levels: Levels, file_name: str, own_domain: str) -> Annotation | None:
        """The file's annotation, or None if its path does not fit the layout.

        A file that lies above the class folders fits, and has no label.
        """
        if not all(level.takes_any_name for level in self._folder_levels[len(levels) :]):
            return None
        pairs = list(zip(self._folder_levels, levels, strict=False))
        if self._file_level:
            pairs.append((self._file_level, file_name))

        values: defaultdict[str, list[str]] = defaultdict(list)
        for level, name in pairs:
            if not (match := level.pattern.fullmatch(_nfc(name))):
                return None
            for field, value in zip(level.fields, match.groups(), strict=True):
                values[field].append(value)

        domain = "/".join(values["domain"]) or None
        label = "/".join(values["label"]) or None
        object_name = "/".join(values["object"]) or None
        if object_name and label and self._fields.index("label") < self._fields.index("object"):
            object_name = f"{label}/{object_name}"  # chair/001 and table/001 are not one thing
        unnamed = [name for level, name in pairs if not level.fields]
        unnamed += levels[len(self._folder_levels) :]
        split = prevailing_split([*values["split"], *filter(split_named, reversed(unnamed))])
        return Annotation(domain if "domain" in self._fields else own_domain, label, object_name, split)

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


def _nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)
