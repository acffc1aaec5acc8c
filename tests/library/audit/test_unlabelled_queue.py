"""The order of the unlabelled items, in a pile with many pictures of one colour and few of the others."""

import csv

import pytest

import samekind
from samekind.library.audit import unlabelled_queue

COLOURS = {"red": (200, 30, 30), "green": (30, 200, 30), "blue": (30, 30, 200)}
SIZES = {"red": 12, "green": 5, "blue": 5}


@pytest.fixture
def pile(tmp_path, paint, fit):
    rows = ["path,label,split"]
    for name, colour in COLOURS.items():
        rows += [
            f"{paint(tmp_path / f'{name}-{seed}.png', colour, seed)},,train" for seed in range(SIZES[name])
        ]
    rows.append(f"{paint(tmp_path / 'yellow-0.png', (200, 200, 30))},,test")
    (tmp_path / "pile.csv").write_text("\n".join(rows))
    with fit(tmp_path / "pile.csv", tmp_path / "library") as library:
        yield library


def colour_of(entry):
    return entry.path.name.partition("-")[0]


def ids(entries):
    return [entry.id for entry in entries]


def test_it_asks_about_each_colour_before_any_twice_and_about_test_items_last(pile):
    queue = pile.audit().unlabelled
    assert sorted(map(colour_of, queue[:3])) == sorted(COLOURS)
    assert colour_of(queue[-1]) == "yellow"
    assert sorted(ids(queue)) == list(range(1, 24))


def test_another_reader_and_the_csv_have_the_same_order(pile, tmp_path):
    with samekind.Library(pile.path) as reopened:
        reopened.audit().to_csv(tmp_path / "audit.csv")
    with (tmp_path / "audit.csv").open(encoding="utf-8-sig") as file:
        paths = [row["path"] for row in csv.DictReader(file)]
    assert paths == [str(entry.path) for entry in pile.audit().unlabelled]


def test_answering_the_first_items_leaves_the_next_in_order(pile):
    queue = pile.audit().unlabelled
    pile.decide({queue[0].id: "any", queue[1].id: None}, new_classes=True)
    assert ids(pile.audit().unlabelled[:6]) == ids(queue[2:8])


def test_a_colour_that_was_labelled_out_of_turn_goes_back_without_a_refit(pile):
    first, *rest = pile.audit().unlabelled
    alike = [entry for entry in rest if colour_of(entry) == colour_of(first)]
    pile.decide({entry.id: "any" for entry in alike[-2:]}, new_classes=True)
    assert colour_of(first) not in map(colour_of, pile.audit().unlabelled[:2])


def test_decisions_that_were_taken_back_no_longer_count(pile):
    queue = ids(pile.audit().unlabelled)
    pile.decide(dict.fromkeys(queue[:3], "any"), new_classes=True)
    assert ids(pile.audit().unlabelled[:3]) == queue[3:6]
    pile.undo_review()
    assert ids(pile.audit().unlabelled) == queue


def test_items_beyond_the_pool_are_listed_once_each_even_when_it_is_used_up(pile, monkeypatch):
    monkeypatch.setattr(unlabelled_queue, "_POOL", 4)
    queue = ids(pile.audit().unlabelled)
    assert sorted(queue) == list(range(1, 24))
    pile.decide(dict.fromkeys(queue[:4], "any"), new_classes=True)
    assert ids(pile.audit().unlabelled) == queue[4:]


def test_the_sources_labels_count_as_answers(tmp_path, paint, fit):
    rows = ["path,label"]
    for name, colour in COLOURS.items():
        for seed in range(SIZES[name]):
            label = name if name != "blue" and seed < 2 else ""
            rows.append(f"{paint(tmp_path / f'{name}-{seed}.png', colour, seed)},{label}")
    (tmp_path / "pile.csv").write_text("\n".join(rows))
    with fit(tmp_path / "pile.csv", tmp_path / "library") as library:
        assert colour_of(library.audit().unlabelled[0]) == "blue"
