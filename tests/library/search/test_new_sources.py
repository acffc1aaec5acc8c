"""A library of paintings is asked about icons and sketches, two of whose classes it lacks."""

from itertools import product

import numpy as np
import pytest
from PIL import Image

import samekind
from samekind.demo import draw
from samekind.library.search import new_sources

FITTED = ("boat", "fish", "house", "tree")


@pytest.fixture(scope="module")
def paintings(tmp_path_factory):
    """A manifest in which the column `sku` holds a code for each class, and `thing` its name."""
    folder, random = tmp_path_factory.mktemp("paintings"), np.random.default_rng(0)
    lines = ["path,sku,thing"]
    for code, thing in enumerate(FITTED):
        for number in range(14):
            draw(thing, "painting", random).save(folder / f"{code}-{number}.png")
            lines.append(f"{code}-{number}.png,SKU{code},{thing}")
    (folder / "list.csv").write_text("\n".join(lines), encoding="utf-8")
    return folder / "list.csv"


def drawn(things):
    random = np.random.default_rng(1)
    return [draw(thing, style, random) for thing in things for style in ("icon", "sketch") for _ in range(2)]


def check_answers(library, least_share):
    queries = [library.query(picture) for picture in drawn(FITTED)]
    known = [prediction.known for prediction in library.predict(queries)]
    assert np.mean(known) >= least_share
    assert [library.search(query).confident for query in queries] == known
    static = Image.fromarray(np.random.default_rng(0).integers(256, size=(224, 224, 3), dtype=np.uint8))
    strangers = [*drawn(["car", "flower"]), static, Image.new("RGB", (224, 224), "white")]
    assert not any(prediction.known for prediction in library.predict(strangers))


def test_classes_with_mere_codes_are_known_in_other_styles_and_other_things_are_not(paintings, tmp_path):
    with samekind.fit(paintings, tmp_path / "library", columns={"label": "sku"}) as library:
        check_answers(library, least_share=0.75)


@pytest.mark.parametrize("columns", [{"label": "thing"}, {"label": "sku", "title": "thing"}])
def test_names_and_titles_tell_the_classes_without_the_prototypes(paintings, tmp_path, monkeypatch, columns):
    monkeypatch.setattr(new_sources, "_LEAST_PROTOTYPE_COSINE", 2)
    with samekind.fit(paintings, tmp_path / "library", columns=columns) as library:
        check_answers(library, least_share=0.25)


@pytest.mark.parametrize("domain", ["studio", "phone"])
def test_a_source_stays_new_however_many_of_its_files_an_update_adds(paintings, tmp_path, domain):
    def add(name, picture, label):
        picture.save(tmp_path / name)
        with manifest.open("a", encoding="utf-8") as file:
            file.write(f"{name},,{label},{domain}\n")

    header, *rows = paintings.read_text(encoding="utf-8").splitlines()
    manifest = tmp_path / "list.csv"
    lines = [f"{header},domain\n", *(f"{paintings.parent / row},studio\n" for row in rows)]
    manifest.write_text("".join(lines), encoding="utf-8")
    with samekind.fit(manifest, tmp_path / "library", columns={"label": "thing"}) as library:
        pictures = drawn(FITTED)
        known = [prediction.known for prediction in library.predict(pictures)]
        assert np.mean(known) >= 0.75
        random = np.random.default_rng(2)
        for number, (thing, style) in enumerate(product(FITTED * 6, ("icon", "sketch"))):
            add(f"labelled{number}.png", draw(thing, style, random), thing)
        library.update()
        assert [prediction.known for prediction in library.predict(pictures)] == known

        for number, picture in enumerate(pictures):
            add(f"unlabelled{number}.png", picture, "")
        added = library.update().added
        expected = [was_known and not entry.no_class for was_known, entry in zip(known, added, strict=True)]
        assert np.mean(expected) >= 0.75
        assert [library.search(item=entry.id).confident for entry in added] == expected


@pytest.mark.parametrize(("domain", "share"), [("studio", 0.1), ("phone", 0.5)])
def test_a_source_stays_new_if_the_fit_has_only_unlabelled_files_of_it(paintings, tmp_path, domain, share):
    """In the paintings' own domain they also move its offset, so fewer are known."""
    header, *rows = paintings.read_text(encoding="utf-8").splitlines()
    lines = [f"{header},domain", *(f"{paintings.parent / row},studio" for row in rows)]
    random = np.random.default_rng(2)
    for number, (thing, style) in enumerate(product(FITTED * 6, ("icon", "sketch"))):
        draw(thing, style, random).save(tmp_path / f"{number}.png")
        lines.append(f"{number}.png,,,{domain}")
    (tmp_path / "list.csv").write_text("\n".join(lines), encoding="utf-8")
    with samekind.fit(tmp_path / "list.csv", tmp_path / "library", columns={"label": "thing"}) as library:
        check_answers(library, share)
