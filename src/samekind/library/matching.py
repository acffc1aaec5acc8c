"""Which of a library's items each review is about. It follows from contents and paths alone."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

from samekind.collection import name_key
from samekind.library.catalogue import Held
from samekind.library.holdings import Holdings
from samekind.library.identity import BY_ENDING, BY_PATH, paired, renamed_classes
from samekind.library.reviews import Log, Review, ReviewedFile, Reviews
from samekind.library.signatures import is_resave

# Where copies cannot be told apart, the one that remains is not the one that was set aside.
_PRECEDENCE = {"label": 0, "clear": 1, "aside": 2}


class Contents:
    """Digests, of which those of one picture or shape count as one content."""

    def __init__(self, resaves: Mapping[str, str]) -> None:
        self.resaves = dict(resaves)

    def of(self, digest: str) -> str:
        """The digest that stands for the content."""
        while digest in self.resaves:
            digest = self.resaves[digest]
        return digest

    def join(self, digest: str, original: str) -> None:
        if self.of(digest) != self.of(original):
            self.resaves[self.of(digest)] = self.of(original)

    def has_had(self, digest: str, opening: str) -> bool:
        """Whether the content has had a digest that opens with these eight digits."""
        return digest.startswith(opening) or (self.of(digest), opening) in self._openings

    @cached_property
    def _openings(self) -> set[tuple[str, str]]:
        return {(self.of(digest), digest[:8]) for pair in self.resaves.items() for digest in pair}

    def digests(self, of: set[str]) -> set[str]:
        """All the digests that the contents of these have had."""
        contents = {self.of(digest) for digest in of}
        return contents | {digest for digest in self.resaves if self.of(digest) in contents}


@dataclass(frozen=True)
class Matched:
    """A log, laid over some holdings."""

    log: Log
    holdings: Holdings
    contents: Contents
    places: Mapping[int, Held]
    """By the store's number, for the files that are here."""
    renamed: Mapping[str, str]
    """By `name_key`: the classes that the sources have renamed since the store last saw them."""

    @cached_property
    def numbers(self) -> dict[int, int]:
        """The store's number for each item id that it knows."""
        return {held.id: number for number, held in self.places.items()}

    @cached_property
    def reviews(self) -> dict[int, Review]:
        """Those in force, by item id, oldest first."""
        return {self._holders[n].id: review for n, review in self.in_force.items() if n in self._holders}

    @cached_property
    def waiting(self) -> list[tuple[ReviewedFile, Review]]:
        """The reviews whose files are not here."""
        return [(self.log.files[n], review) for n, review in self.in_force.items() if n not in self._holders]

    @property
    def has_sources_names(self) -> bool:
        """False while the items are stored under a rename that was undone, or that a backup lacks."""
        return set(self.holdings.renamings) <= {one.batch for one in self.log.renamings}

    def vacated(self) -> set[Path]:
        """The paths of the reviewed files that have left since the store last saw them."""
        files = (self.log.files[number] for number in self.in_force if number not in self.places)
        return {file.path for file in files if not file.is_absent}

    @cached_property
    def ever_reviewed(self) -> set[int]:
        """Item ids."""
        return {held.id for number, held in self._holders.items() if number in self.log.decided}

    def last_decision(self, id_: int) -> int:
        """The number of the item's last decision, which may be a withdrawal. 0 if it has none."""
        review = self.reviews.get(id_) or self.log.latest.get(self.numbers.get(id_, 0))
        return review.number if review else 0

    def former_names(self) -> dict[str, str]:
        """By `name_key`: what each renamed class is called now."""
        names: dict[str, str] = {}
        for old, new in [*(one.pair for one in self.log.renamings), *self.renamed.items()]:
            names = {key: new if name_key(name) == old else name for key, name in names.items()} | {old: new}
        return names

    @cached_property
    def in_force(self) -> dict[int, Review]:
        """By the store's number, with the labels spelt as the sources now spell them."""
        spellings = {name_key(name): name for name in self.holdings.classes}

        @cache
        def spelt(label: str | None) -> str | None:
            label = label and self.renamed.get(name_key(label), label)
            return label and spellings.setdefault(name_key(label), label)

        return {
            number: Review(review.action, spelt(review.label), spelt(review.source_label), review.number)
            for number, review in self.log.latest.items()
            if review.action != "clear"
        }

    @cached_property
    def _holders(self) -> dict[int, Held]:
        """A label is true of the content, so while its own file is away, an undecided copy holds it."""
        away = [n for n, one in self.in_force.items() if one.action == "label" and n not in self.places]
        digests = self.contents.digests({self.log.files[number].digest for number in away})
        undecided = defaultdict(list)
        for held in reversed(self.holdings.with_digests(digests)):
            if self.numbers.get(held.id) not in self.log.latest:
                undecided[self.contents.of(held.digest)].append(held)
        holders = dict(self.places)
        for number in reversed(away):
            if copies := undecided[self.contents.of(self.log.files[number].digest)]:
                holders[number] = copies.pop()
        return holders


def match(store: Reviews, log: Log, holdings: Holdings, *, is_new: bool = False) -> Matched:
    """With `is_new`, the holdings may have resaves of files that the store has given up for absent."""
    contents = Contents(log.resaves)
    places = _by_content(log, holdings, contents)
    if is_new:  # a file that seems to have moved may have been copied, and then saved again
        missing = [f for f in log.files.values() if f.id not in places or places[f.id].path != f.path]
    else:
        missing = [f for f in log.files.values() if f.id not in places and not f.is_absent]
    taken = {held.id for held in places.values()}
    namesakes = holdings.named_like(file.path for file in missing)
    for file in missing:
        for held in sorted(namesakes[file.path], key=lambda held: held.path != file.path):
            if held.id not in taken and _is_saved_again(store, log, holdings, contents, file, held):
                contents.join(held.digest, file.digest)
                taken.add(held.id)
                break
    if contents.resaves != log.resaves:
        places = _by_content(log, holdings, contents)
    matched = Matched(log, holdings, contents, places, {})
    return replace(matched, renamed=_renamed_meanwhile(matched))


def _by_content(log: Log, holdings: Holdings, contents: Contents) -> dict[int, Held]:
    files: defaultdict[str, list[ReviewedFile]] = defaultdict(list)
    items: defaultdict[str, list[Held]] = defaultdict(list)
    for file in log.files.values():
        files[contents.of(file.digest)].append(file)
    for held in holdings.with_digests(contents.digests(set(files))):
        items[contents.of(held.digest)].append(held)
    places = {}
    for content, copies in items.items():
        if len(copies) == len(files[content]) == 1 and not _is_from_format_1(log, holdings):
            places[files[content][0].id] = copies[0]
        else:
            places |= _among_copies(log, files[content], copies, holdings)
    return places


def _among_copies(
    log: Log, files: Sequence[ReviewedFile], copies: Sequence[Held], holdings: Holdings
) -> dict[int, Held]:
    """Files of one content, by their paths."""
    places: dict[int, Held] = {}

    def pair(some: Sequence[ReviewedFile], keys: Sequence[Callable[[Path], Hashable]]) -> None:
        taken = {held.id for held in places.values()}
        some = [file for file in some if file.id not in places]
        free = [held for held in copies if held.id not in taken]
        pairs = paired([file.path for file in some], [held.path for held in free], keys)
        places.update({some[old].id: free[new] for old, new in pairs})

    files = sorted(files, key=lambda file: (file.is_absent, _PRECEDENCE[_action(log, file)]))
    pair(files, BY_PATH[:1])
    if _is_from_format_1(log, holdings):
        # It lists no copies, but its numbers are the library's ids, unless it was restored from another.
        pair(files, BY_ENDING)
        taken = set(places.values())
        by_id = {held.id: held for held in copies if held not in taken}
        places |= {file.id: by_id[file.id] for file in files if file.id in by_id and file.id not in places}
        files = [file for file in files if _action(log, file) != "aside" or not holdings.has_lost(file.id)]
    pair([file for file in files if not file.is_absent], BY_PATH)
    pair(files, BY_PATH)
    return places


def _is_saved_again(
    store: Reviews, log: Log, holdings: Holdings, contents: Contents, file: ReviewedFile, held: Held
) -> bool:
    old = store.signature(contents.of(file.digest))
    if old is None:
        # Format 1 kept a review through any edit, and left nothing to compare.
        return holdings.is_format_1 and held.id == file.id
    if held.path.parent != file.path.parent and _action(log, file) == "aside":
        return False  # it may be the copy that was to stay
    new = holdings.pixel_signature(held) if old.form == "pixels" else holdings.feature_signature(held)
    return new is not None and is_resave(old, new, held.kind)


def _renamed_meanwhile(matched: Matched) -> dict[str, str]:
    """For a store that has missed an update, as a backup has."""
    log, holdings = matched.log, matched.holdings
    classes = set(map(name_key, holdings.classes))
    if not log.class_members and not holdings.is_format_1:  # a store from format 1
        filings = [
            (log.latest[n].source_label, h.label) for n, h in matched.places.items() if n in log.latest
        ]
        return renamed_classes(filings, {str(one.source_label) for one in log.latest.values()}, classes)
    members = log.class_members.items()
    gone = {digest: name for name, some in members if name_key(name) not in classes for digest in some}
    filings = [(gone[held.digest], held.label) for held in holdings.with_digests(gone.keys())]
    return renamed_classes(filings, log.class_members, classes)


def _is_from_format_1(log: Log, holdings: Holdings) -> bool:
    """Whether no fit or update of a later format has written to the store yet."""
    return holdings.is_format_1 or not log.class_members


def _action(log: Log, file: ReviewedFile) -> str:
    return log.latest[file.id].action if file.id in log.latest else "clear"
