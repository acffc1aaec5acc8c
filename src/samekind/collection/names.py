"""When two spellings are one name."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

_BLANKS = re.compile(r"[\s\u200b\ufeff]+")
_SPACING = re.compile(r"[ _]+")
# Only a hyphen that joins two words. At a word's edge it carries meaning: -5, A-, C--.
_JOINING_HYPHEN = re.compile(r"(?<=[^ -])-(?=[^ -])| - ")
_BETWEEN_DIGITS = re.compile(r"(?<=\d)([-_])(?=\d)")
_TOKEN = re.compile(r"[^\W_]+")
_LAST_LETTER_ALONE = re.compile(r"[ _-][^\W\d_]\Z")
_TO_ASCII = str.maketrans("\u2010\u2011\u2013", "---")
# The full-width letters and digits that East Asian keyboards type.
_TO_ASCII |= {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}

# These two match what `_outline` gives.
_WORD = re.compile(
    r"""[Aa]a+ | AA+                                # chair, Chair, TV
    | [Aa]aa+0+                                     # class1
    | (?:a+|A+|Aa)? (?:Aaa+)+ (?:AA+)? 0*           # AlarmClock, iPhone
    | .*x.*                                         # in a script without case
    """,
    re.VERBOSE,
)
_ABBREVIATION = re.compile(r"[Aa] | [Aa]*0+ | 0+[Aa]*", re.VERBOSE)  # T, MP3, 3D


@lru_cache(maxsize=2**16)
def name_key(text: str) -> str:
    """The same for spellings of one class, such as `Alarm_Clock` and `alarm-clock `.

    Only words are respelt. These differ: `A` and `a`, `aB3x` and `Ab3X`, `10-12` and `10_12`, `007` and `7`.
    """
    return "/".join(map(_class_level, _levels(text))) or text.strip()


def loose_key(text: str) -> str:
    """Like `name_key`, but codes lose their case and separators too. For titles, domains and file stems."""
    return "/".join(map(_spaced, _levels(text.lower()))) or text.strip()


def find_name(typed: str, names: Iterable[str]) -> str | None:
    """The name that a person means. A code may be typed in another case, if only one name fits it then."""
    alike = [name for name in names if loose_key(name) == loose_key(typed)]
    exact = [name for name in alike if name_key(name) == name_key(typed)]
    return alike[0] if len(alike) == 1 else next(iter(exact), None)


def folded(file_name: str) -> str:
    """The same for the names that Windows and macOS take for one file's."""
    return unicodedata.normalize("NFC", file_name.lower())


def _levels(text: str) -> list[str]:
    # Not casefold or NFKC, which would join "Maße" to "Masse" and "m²" to "m2".
    plain = _BLANKS.sub(" ", unicodedata.normalize("NFC", text).translate(_TO_ASCII))
    return [level.strip() for level in plain.split("/")]


def _spaced(level: str) -> str:
    return _JOINING_HYPHEN.sub(" ", _SPACING.sub(" ", level).strip())


def _class_level(level: str) -> str:
    if _is_code(level):
        return level
    pieces = _BETWEEN_DIGITS.split(_TOKEN.sub(lambda token: _lowered(token[0]), level))
    pieces[::2] = map(_spaced, pieces[::2])
    return "".join(pieces)


def _is_code(level: str) -> bool:
    # `Vitamin C` is `vitamin c` in title case, but the capital of `letter_A` sets it off from `letter_a`.
    if _LAST_LETTER_ALONE.search(level) and level[-1].isupper() != level[0].isupper():
        return True
    return not any(_WORD.fullmatch(_outline(token)) for token in _TOKEN.findall(level))


def _lowered(token: str) -> str:
    outline = _outline(token)
    return folded(token) if _WORD.fullmatch(outline) or _ABBREVIATION.fullmatch(outline) else token


def _outline(token: str) -> str:
    """`A` for each capital, `a` for a small letter, `0` for a digit and `x` for a letter without case."""
    return "".join("A" if c.isupper() else "a" if c.islower() else "x" if c.isalpha() else "0" for c in token)
