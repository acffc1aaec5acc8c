import shutil

import pytest

import samekind
from samekind import InputError


@pytest.fixture
def pile(colours, tmp_path):
    """The red and blue pictures in one folder, and so without labels."""
    folder = tmp_path.resolve() / "pile"
    folder.mkdir()
    for path in colours.glob("*/*.png"):
        shutil.copy(path, folder / f"{path.parent.name}{path.name}")
    return folder


def test_a_pile_starts_from_names_which_reviews_renames_and_refits_keep(run, pile, tmp_path, decide, notes):
    home = tmp_path / "library"
    done = run("fit", pile, "-o", home, "--classes", 'red, blue,"green, dark",Red')
    assert "3 classes" in done.stdout
    with samekind.Library(home) as library:
        assert library.info().classes == {"blue": 0, "green, dark": 0, "red": 0}
        assert library.browse().classes == ["blue", "green, dark", "red"]
        assert all(e.path.name.startswith(e.suggested_label) for e in library.audit().entries)
        decide(library, {"red0.png": "red"})
        library.rename("green, dark", "green")
        library.rename("red", "crimson")
        expected = {"blue": 0, "crimson": 1, "green": 0}
        assert library.info().classes == expected
        library.update(refit=True)
        assert library.info().classes == expected
    with samekind.fit(pile, home, classes=["red", "blue", "green, dark"], progress=notes) as again:
        assert again.info().classes == expected
        assert '"red" has been renamed, and is fitted as "crimson"' in notes.text
    with samekind.fit(pile, home, classes=["red", "crimson"]) as both:
        assert both.info().classes == {"crimson": 1, "red": 0}


def test_a_stated_class_takes_the_spelling_of_the_labels(fit, colours, tmp_path):
    with fit(colours, tmp_path / "library", classes=["Red", "BLUE"]) as library:
        assert library.info().classes == {"blue": 6, "red": 6}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"classes": ["red"]}, "would be the only class"),
        ({"classes": ["red", " "]}, "empty or cannot be printed"),
        ({"classes": ["red", "blue"]}, "takes a text tower"),
        ({"classes": ["red", "blue"], "finetune": "all"}, "for a frozen encoder"),
    ],
)
def test_classes_that_cannot_be_learnt_are_refused_by_the_plan(
    pile, tmp_path, tiny_encoder, options, message
):
    with pytest.raises(InputError, match=message):
        samekind.plan(pile, tmp_path / "library", encoder=tiny_encoder, **options)
