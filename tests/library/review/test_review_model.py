"""Random histories of a library against a plain model: no decision is ever lost, or on another file."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from PIL import Image

import samekind
from samekind.library import Stale

CLASSES, EACH = 3, 4
WITHDRAWN = "withdrawn"
picks = st.integers(0, 999)
writers = st.integers(0, 1)
verdicts = st.sampled_from([*range(CLASSES), None, WITHDRAWN])


@dataclass
class Batch:
    number: int
    verdicts: dict
    """By picture: a class's number, None for aside, or WITHDRAWN."""


class History(RuleBasedStateMachine):
    """The model knows a picture by the seed that painted it, and a class by its number, whatever its name."""

    def __init__(self, home, fit, paint):
        super().__init__()
        self.home, self.fit, self.paint, self.serial = home, fit, paint, count(100)
        self.folders = [f"class{number}" for number in range(CLASSES)]
        self.names = list(self.folders)
        self.paths, self.away, self.batches, self.backup = {}, {}, [], None
        for picture in range(CLASSES * EACH):
            path = home / "files" / self.folders[picture % CLASSES] / f"{picture}.png"
            self.paths[picture] = paint(path, (120, 120, 120), picture)
        self.writers = []
        self.fit_onto_the_library()

    def teardown(self):
        for library in self.writers:
            library.close()

    def decided(self):
        latest = {picture: verdict for batch in self.batches for picture, verdict in batch.verdicts.items()}
        return {picture: verdict for picture, verdict in latest.items() if verdict != WITHDRAWN}

    def pick(self, number):
        return sorted(self.paths)[number % len(self.paths)]

    def movable(self, number):
        """A picture from the fullest folder, so that no class ever loses all or most of its files."""
        parents = [path.parent for path in self.paths.values()]
        fullest = max(sorted(set(parents)), key=parents.count)
        pictures = sorted(picture for picture, path in self.paths.items() if path.parent == fullest)
        return pictures[number % len(pictures)]

    def entry(self, writer, picture):
        self.writers[writer].refresh()
        return next(e for e in self.writers[writer].audit().entries if e.path == self.paths[picture])

    def send(self, writer, entry, verdict):
        library, seen = self.writers[writer], {entry.id: entry}
        if verdict == WITHDRAWN:
            return library.withdraw([entry.id], seen=seen).batch
        return library.decide({entry.id: None if verdict is None else self.names[verdict]}, seen=seen).batch

    def note(self, batch, picture, verdict):
        if batch is None:
            assert self.decided().get(picture, WITHDRAWN) == verdict
        else:
            self.batches.append(Batch(batch, {picture: verdict}))

    @rule()
    def fit_onto_the_library(self):
        self.teardown()
        self.writers = [self.fit(self.home / "files", self.home / "library", method="none")]
        self.writers.append(samekind.Library(self.home / "library"))

    @rule(writer=writers, refit=st.booleans())
    def update(self, writer, refit):
        self.writers[writer].update(refit=refit)

    @rule(writer=writers, number=picks, verdict=verdicts)
    def decide(self, writer, number, verdict):
        picture = self.pick(number)
        self.note(self.send(writer, self.entry(writer, picture), verdict), picture, verdict)

    @rule(writer=writers, rows=st.dictionaries(picks, st.integers(0, CLASSES - 1), min_size=2, max_size=6))
    def review_a_table(self, writer, rows):
        rows = {self.pick(number): label for number, label in rows.items()}
        lines = [f"{self.paths[picture]},{self.names[label]}" for picture, label in rows.items()]
        (table := self.home / f"{next(self.serial)}.csv").write_text("\n".join(["path,label", *lines]))
        self.batches.append(Batch(self.writers[writer].review(table).batch, rows))

    @rule(number=picks, first=verdicts, second=verdicts)
    def two_writers_decide_on_one_view(self, number, first, second):
        picture = self.pick(number)
        entry = self.entry(0, picture)
        self.note(self.send(0, entry, first), picture, first)
        now = self.entry(1, picture)
        is_outdated = now.reviewed and (True, now.label) != (entry.reviewed, entry.label)
        if is_outdated and first != second:
            with pytest.raises(Stale):
                self.send(1, entry, second)
        else:
            self.note(self.send(1, entry, second), picture, second)

    @rule(number=picks, verdict=verdicts)
    def decide_during_a_refit(self, number, verdict):
        picture = self.pick(number)
        entry = self.entry(1, picture)
        with ThreadPoolExecutor(1) as pool:
            refit = pool.submit(self.writers[0].update, refit=True)
            self.note(self.send(1, entry, verdict), picture, verdict)
            refit.result()

    @precondition(lambda self: self.batches)
    @rule(writer=writers, number=picks)
    def undo(self, writer, number):
        self.writers[writer].undo_review(self.batches.pop(number % len(self.batches)).number)

    @rule(writer=writers, label=st.integers(0, CLASSES - 1))
    def rename_a_class(self, writer, label):
        self.writers[writer].rename(self.names[label], name := f"name{next(self.serial)}")
        self.names[label] = name
        self.backup = None  # or a restore would take the name back, which the model does not follow

    @rule(label=st.integers(0, CLASSES - 1))
    def rename_a_folder(self, label):
        old = self.home / "files" / self.folders[label]
        new = old.rename(old.with_name(f"folder{next(self.serial)}"))
        self.paths = {p: new / path.name if path.parent == old else path for p, path in self.paths.items()}
        self.folders[label] = self.names[label] = new.name
        self.update(0, refit=False)

    @rule(number=picks, label=st.integers(0, CLASSES - 1))
    def move(self, number, label):
        picture, folder = self.movable(number), self.home / "files" / self.folders[label]
        self.paths[picture] = self.paths[picture].rename(folder / f"{next(self.serial)}.png")
        self.update(0, refit=False)

    @rule(first=picks, second=picks)
    def swap_two_names(self, first, second):
        one, other = self.movable(first), self.movable(second)
        contents = self.paths[one].read_bytes(), self.paths[other].read_bytes()
        self.paths[one], self.paths[other] = self.paths[other], self.paths[one]
        self.paths[one].write_bytes(contents[0])
        self.paths[other].write_bytes(contents[1])
        self.update(1, refit=False)

    @rule(number=picks)
    def replace(self, number):
        path = self.paths.pop(picture := self.pick(number))
        self.away[picture] = path.read_bytes()
        self.paths[new] = self.paint(path, (120, 120, 120), new := next(self.serial))
        self.update(0, refit=False)

    @precondition(lambda self: self.away)
    @rule(label=st.integers(0, CLASSES - 1))
    def bring_back(self, label):
        picture, content = self.away.popitem()
        self.paths[picture] = self.home / "files" / self.folders[label] / f"{next(self.serial)}.png"
        self.paths[picture].write_bytes(content)
        self.update(0, refit=False)

    @rule(number=picks)
    def save_again(self, number):
        Image.open(path := self.paths[self.pick(number)]).save(path, dpi=(next(self.serial),) * 2)
        self.update(0, refit=False)
        self.backup = None  # it could not know the file if that were moved as well

    @precondition(lambda self: self.batches)
    @rule()
    def back_up(self):
        self.backup = Path(self.home / "library" / "reviews.sqlite").read_bytes(), list(self.batches)

    @precondition(lambda self: self.backup)
    @rule(into=st.sampled_from(["the library", "a new library", "an empty folder"]))
    def restore(self, into):
        library = self.home / "library"
        if into != "the library":
            self.teardown()
            shutil.rmtree(library)
            library.mkdir()
        if into == "a new library":
            self.fit_onto_the_library()
        (library / "reviews.sqlite").write_bytes(self.backup[0])
        self.batches = list(self.backup[1])
        if into == "an empty folder":
            self.fit_onto_the_library()

    @invariant()
    def every_decision_is_on_its_own_file_or_waits_for_it(self):
        decided = self.decided()
        expected = {
            self.paths[picture]: None if verdict is None else self.names[verdict]
            for picture, verdict in decided.items()
            if picture in self.paths
        }
        for library in self.writers:
            library.refresh()
            assert {entry.path: entry.label for entry in library.audit().reviewed} == expected
            assert library.info().reviews_without_file == len(decided) - len(expected)


@pytest.mark.parametrize("histories", [4, pytest.param(40, marks=pytest.mark.slow)])
def test_no_decision_is_lost_or_lands_on_another_file(fit, paint, tmp_path_factory, histories):
    run_state_machine_as_test(
        lambda: History(tmp_path_factory.mktemp("history").resolve(), fit, paint),
        settings=settings(max_examples=histories, stateful_step_count=30),
    )
