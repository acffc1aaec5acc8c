import inspect
import itertools
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from tqdm import tqdm

import samekind
from samekind import InputError

VECTORS = np.repeat(np.eye(2), 6, axis=0) + np.random.default_rng(0).normal(0, 0.1, (12, 2))
VALID = {
    "id_": 1,
    "file": "out.csv",
    "folder": "out",
    "sources": "colours/red/0.png",
    "library": "other.library",
    "path": "library",
    "labels": {1: "red"},
    "ids": [1],
    "old": "red",
    "new": "crimson",
    "label": "red",
    "count": 2,
    "content": "red",
}
"""A value for each name of a required parameter."""


@pytest.fixture
def small(colours, monkeypatch):
    monkeypatch.chdir(colours.parent)
    embeddings = dict(zip(sorted(colours.glob("*/*")), VECTORS, strict=True))
    with samekind.fit(colours, "library", embeddings=embeddings) as library:
        yield library


def public_calls(library):
    """Each public function and method, with valid arguments for its required parameters."""
    results = library.search(item=1)
    owners = [library, library.audit(), library.browse(), library.embed("colours"), results]
    owners.append(library.predict("colours"))
    calls = [samekind.fit, samekind.plan, samekind.Library]
    for owner in owners:
        functions = inspect.getmembers(type(owner), inspect.isfunction)
        calls += [getattr(owner, name) for name, _ in functions if not name.startswith("_")]
    for call in calls:
        parameters = inspect.signature(call).parameters.values()
        valid = {one.name: VALID[one.name] for one in parameters if one.default is one.empty}
        yield call, (valid | {"item": 1} if call == library.search else valid)
    yield samekind.learn, {"features": VECTORS, "labels": ["a"] * 6 + ["b"] * 6}


def test_no_parameter_of_a_public_call_takes_an_object_of_no_use(small):
    unrefused = []
    for call, valid in public_calls(small):
        for name in inspect.signature(call).parameters:
            for wrong in (object(), [object()]):
                try:
                    call(**valid | {name: wrong})
                    unrefused.append((call.__name__, name, wrong))
                except InputError:
                    pass
                except Exception as error:
                    unrefused.append((call.__name__, name, error))
    assert not unrefused, "\n".join(map(str, unrefused))


def test_the_message_says_what_is_taken_and_what_was_given(small):
    cases = {
        r"plan\(\) takes a whole number as `seed`, and was given '1' \(str\)": {"seed": "1"},
        r"a list \(each entry a string\) or None as `classes`": {"classes": "red,blue"},
        r"True or False as `adapt`": {"adapt": "no"},
        r"a Progress as `progress`, and was given None": {"progress": None},
        r"a dict \(each key a string, each value a string\)": {"columns": "path=Image"},
    }
    for message, options in cases.items():
        with pytest.raises(InputError, match=message):
            samekind.plan("colours", "other.library", **options)
    with pytest.raises(InputError, match="binary mode"), Path("text.csv").open("w") as text:
        small.export(text)


def test_numpy_numbers_generators_and_columns_are_of_the_right_types(small):
    ids = np.array([1, 2])
    assert small.decide(dict.fromkeys(ids, np.str_("red"))).corrected == 2
    assert small.withdraw(id_ for id_ in ids).cleared == 2
    assert small.item(ids[0]).id == 1
    paths = list(Path("colours/red").iterdir())
    for sources in (iter(paths), pd.Series(paths), np.array(paths, dtype=str), pd.DataFrame({"file": paths})):
        assert len(small.embed(sources).paths) == 6


def test_a_progress_bar_around_a_generator_is_a_list_and_an_endless_one_is_refused(small):
    assert len(small.embed(tqdm(Path("colours/red").iterdir(), disable=True)).paths) == 6
    assert small.withdraw(tqdm(iter([1, 2]), disable=True)).unchanged == 2
    with pytest.raises(InputError, match="`sources`"):
        small.embed(itertools.count())


def test_zero_and_one_are_false_and_true(small):
    assert small.decide({1: "green"}, new_classes=1).corrected == 1
    with pytest.raises(InputError, match="True or False"):
        small.export("out.csv", overwrite=2)


def test_a_search_takes_arrays_columns_and_sets_as_lists(small):
    paths = ["colours/red/0.png", "colours/red/1.png"]
    for form in (np.array, pd.Series, iter):
        assert small.search(item=form([1, 2])).hits == small.search(item=[1, 2]).hits
        assert small.search(form(paths)).hits == small.search(paths).hits
        assert [one.label for one in small.predict(form(paths))] == ["red", "red"]
