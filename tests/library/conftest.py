import csv
import shutil
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pytest

import samekind


@pytest.fixture
def fit(tiny_encoder):
    return partial(samekind.fit, encoder=tiny_encoder)


@pytest.fixture(scope="session")
def rows_of():
    def rows_of(path):
        with path.open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    return rows_of


@pytest.fixture(scope="session")
def write_rows():
    def write_rows(path, rows, encoding="utf-8", **dialect):
        with path.open("w", encoding=encoding, newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]), **dialect)
            writer.writeheader()
            writer.writerows(rows)
        return path

    return write_rows


@pytest.fixture
def painted(fit, colours, tmp_path, notes):
    """A library of `colours`, whose notes go to `notes`."""
    with fit(colours, tmp_path / "library", progress=notes) as library:
        yield library


@pytest.fixture(scope="session")
def reviews_in():
    def reviews_in(library):
        """By folder and file name, as a new reader finds them."""
        with samekind.Library(library.path) as reopened:
            return {f"{e.path.parent.name}/{e.path.name}": e.label for e in reopened.audit().reviewed}

    return reviews_in


@pytest.fixture(scope="session")
def entry_of():
    def entry_of(library, ending):
        (entry,) = (e for e in library.audit().entries if e.path.as_posix().endswith(f"/{ending}"))
        return entry

    return entry_of


@pytest.fixture(scope="session")
def decide(entry_of):
    """As `Library.decide`, by the ends of the items' paths."""

    def decide(library, labels, **options):
        return library.decide({entry_of(library, end).id: label for end, label in labels.items()}, **options)

    return decide


@dataclass
class Shop:
    folder: Path
    truth: dict
    library: samekind.Library

    def entries(self):
        """By file name, as a new reader finds them."""
        with samekind.Library(self.library.path) as library:
            return {entry.path.name: entry for entry in library.audit().entries}


@pytest.fixture(scope="session")
def pristine_shop(synthetic, tmp_path_factory):
    home = tmp_path_factory.mktemp("pristine").resolve()
    samekind.fit(shutil.copytree(synthetic[0], home / "shop"), home / "library").close()
    return home


@pytest.fixture
def shop(pristine_shop, synthetic, tmp_path, notes):
    """A copy of the drawings that a test may change, what each shows by file name, and their library."""
    home = shutil.copytree(pristine_shop, tmp_path.resolve(), dirs_exist_ok=True)
    with samekind.Library(home / "library", notes) as library:
        library.update()  # or it would look for a deleted file in the pristine shop, and find it
        yield Shop(home / "shop", {path.name: thing for path, thing in synthetic[1].items()}, library)
