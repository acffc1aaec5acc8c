"""Keys by which names are compared, so that different spellings of a class, domain or file are equal."""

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

# These two are matched against a token's `_case_pattern`, and not against the token.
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
    """A key that is equal for all spellings of one class.

    Case and separators are ignored in words only. Codes keep theirs, so these differ: `A` and `a`, `aB3x` and
    `Ab3X`, `10-12` and `10_12`, `007` and `7`.

    >>> name_key("Alarm_Clock"), name_key("alarm-clock "), name_key("aB3x")
    ('alarm clock', 'alarm clock', 'aB3x')
    """
    return "/".join(map(_class_key, _normalised_levels(text))) or text.strip()


@lru_cache(maxsize=2**16)
def loose_key(text: str) -> str:
    """A key that ignores case and separators even in codes, for column titles, domains and file stems.

    >>> loose_key("aB3x"), loose_key("Web_Cam")
    ('ab3x', 'web cam')
    """
    return "/".join(map(_with_plain_spaces, _normalised_levels(text.lower()))) or text.strip()


def find_name(typed: str, names: Iterable[str]) -> str | None:
    """The one of `names` that a person means by the typed text, or None if there is none.

    A code may be typed in another case, as long as only one name fits it then.

    >>> find_name("alarm clock", ["Alarm_Clock", "Bed"])
    'Alarm_Clock'
    >>> find_name("AB3X", ["aB3x", "Ab3X"]) is None
    True
    """
    alike = [name for name in names if loose_key(name) == loose_key(typed)]
    exact = [name for name in alike if name_key(name) == name_key(typed)]
    return alike[0] if len(alike) == 1 else next(iter(exact), None)


def folded(file_name: str) -> str:
    """A key that is equal for the file names that Windows or macOS take to be the same."""
    return unicodedata.normalize("NFC", file_name.lower())


def _normalised_levels(text: str) -> list[str]:
    """The parts of the text between slashes, in Unicode NFC and with plain blanks and hyphens."""
    # Not casefold or NFKC, which would join "Maße" to "Masse" and "m²" to "m2".
    plain = _BLANKS.sub(" ", unicodedata.normalize("NFC", text).translate(_TO_ASCII))
    return [level.strip() for level in plain.split("/")]


def _with_plain_spaces(level: str) -> str:
    """The text with single spaces in place of underscores and of hyphens that join words."""
    return _JOINING_HYPHEN.sub(" ", _SPACING.sub(" ", level).strip())


def _class_key(level: str) -> str:
    """The key of one level of a class name. A separator between two digits is kept as it is."""
    if _is_code(level):
        return level
    pieces = _BETWEEN_DIGITS.split(_TOKEN.sub(lambda token: _lowered_if_word(token[0]), level))
    pieces[::2] = map(_with_plain_spaces, pieces[::2])
    return "".join(pieces)


def _is_code(level: str) -> bool:
    """Whether the text is a code such as `aB3x`, whose case and separators carry meaning."""
    # `Vitamin C` is `vitamin c` in title case, but the capital of `letter_A` sets it off from `letter_a`.
    if _LAST_LETTER_ALONE.search(level) and level[-1].isupper() != level[0].isupper():
        return True
    return not any(_WORD.fullmatch(_case_pattern(token)) for token in _TOKEN.findall(level))


def _lowered_if_word(token: str) -> str:
    """The token in lower case if it is a word or an abbreviation, and otherwise unchanged."""
    pattern = _case_pattern(token)
    return folded(token) if _WORD.fullmatch(pattern) or _ABBREVIATION.fullmatch(pattern) else token


def _case_pattern(token: str) -> str:
    """The token with `A` for a capital, `a` for a small letter, `0` for a digit and `x` for other letters."""
    return "".join("A" if c.isupper() else "a" if c.islower() else "x" if c.isalpha() else "0" for c in token)
