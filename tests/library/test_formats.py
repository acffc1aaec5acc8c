"""Libraries as earlier versions wrote them. A fixture is never changed: each new format adds its own."""

import shutil
from pathlib import Path

import pytest

import samekind
from samekind.library.storage import FORMAT_VERSION

FIXTURES = Path(__file__).parent / "formats"
REVIEWS = {"boat0.png": "boat", "boat1.png": "car", "car0.png": None}


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_stored_library_opens_whole_and_lives_on(version, tmp_path, rows_of):
    """Nine drawings from a manifest, by `test_resnet.r160_in1k`, with one review's file away."""
    home = shutil.copytree(FIXTURES / str(version), tmp_path.resolve() / "project")

    def reviews():
        return {entry.path.name: entry.label for entry in library.audit().reviewed}

    with samekind.Library(home / "library") as library:
        info = library.info()
        assert (info.domains, info.classes) == ({"icon": 8, "sketch": 1}, {"boat": 4, "car": 4})
        assert (reviews(), info.reviews_without_file) == (REVIEWS, 1)
        for name in ("boat2.png", "sketch.png"):
            hit = library.search(home / "files" / name)[0]
            assert (hit.path, hit.score) == (home / "files" / name, pytest.approx(1, abs=1e-4))
            assert hit.columns == {"note": f"about {name}"}
        library.export(tmp_path / "export.csv")
        assert [row["label"] for row in rows_of(tmp_path / "export.csv")][:2] == ["boat", "car"]

        (home / "files" / "away.png").rename(home / "files" / "car4.png")
        assert len(library.update(refit=True).added) == 1
        assert reviews() == REVIEWS | {"car4.png": "car"}
