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
