"""The classes that `--classes` states, which a library has whether or not any item is labelled so."""

from collections.abc import Iterable, Sequence

from samekind.collection import Item, name_key
from samekind.errors import InputError
from samekind.library.store.class_renames import renamed
from samekind.library.store.reviews.database import Renaming
from samekind.phrases import some_of
from samekind.progress import Progress


def checked_classes(names: Iterable[str]) -> list[str]:
    """The names without the spaces around them, and with one spelling of each class.

    >>> checked_classes(["Alarm_Clock", " bed", "alarm clock"])
    ['Alarm_Clock', 'bed']
    """
    by_key: dict[str, str] = {}
    for name in names:
        if not name.strip() or not name.strip().isprintable():
            raise InputError(
                f"--classes has the name {name!r}, which is empty or cannot be printed. Correct or remove it."
            )
        by_key.setdefault(name_key(name), name.strip())
    return list(by_key.values())


def check_learnable(stated: Sequence[str], labels: Iterable[str], reads_words: bool) -> None:
    """Refuse stated classes from which nothing could be learnt, given the labels of the items to fit."""
    labelled = set(map(name_key, labels))
    without_items = [name for name in stated if name_key(name) not in labelled]
    if without_items and len(labelled) + len(without_items) < 2:
        raise InputError(
            f'"{stated[0]}" would be the only class. Give --classes two or more names, separated by commas.'
        )
    if without_items and not reads_words:
        raise InputError(
            f"No item is labelled {some_of(without_items, separator=' or ')}, and learning a class from its "
            "name takes a text tower. Use --encoder fast or accurate, or label an item of each class."
        )


def present_names(
    stated: Sequence[str], renamings: Sequence[Renaming], items: Sequence[Item], progress: Progress
) -> list[str]:
    """The stated classes under the names that they have been given since, and as the labels spell them.

    An old name means a class of its own if an item has it, if another class has taken it over, or if the new
    name is stated beside it.
    """
    spellings = {name_key(item.label): item.label for item in items if item.label}
    pairs = [one.pair for one in renamings]
    now_called = {old: renamed(old, pairs) or old for old, _ in pairs}
    in_use = spellings.keys() | set(map(name_key, now_called.values()))
    stated_keys = set(map(name_key, stated))
    names: dict[str, str] = {}
    for name in stated:
        new = now_called.get(name_key(name))
        if new and name_key(name) not in in_use and name_key(new) not in stated_keys:
            progress.note(f'The class "{name}" has been renamed, and is fitted as "{new}".')
            name = new
        names.setdefault(name_key(name), spellings.get(name_key(name), name))
    return list(names.values())
