"""The browser counts with arrays. The audit, which visits every item, says what it must find."""

import csv
import io
import shutil
from collections import Counter

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image

import samekind

DECISIONS = st.dictionaries(st.integers(1, 108), st.sampled_from(["boat", "car", "yacht", None]), max_size=30)


@pytest.fixture
def copy(library, tmp_path):
    with samekind.Library(shutil.copytree(library.path, tmp_path / "library")) as copied:
        yield copied


@settings(max_examples=10, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(decisions=DECISIONS)
def test_it_agrees_with_the_audit_after_any_decisions(copy, decisions):
    copy.decide(decisions, new_classes=True)
    browser, audit = copy.browse(), copy.audit()
    for status in ("flagged", "unlabelled", "no_class", "reviewed"):
        expected = getattr(audit, status)
        assert {entry.id for entry in browser.items(status, limit=200).entries} == {e.id for e in expected}
        assert browser.counts()[status] == len(expected)
    assert browser.items("flagged").entries == audit.flagged
    groups = {(group.label, group.suggested_label): group.items for group in browser.groups()}
    assert groups == Counter((entry.label, entry.suggested_label) for entry in audit.flagged)
    by_suggestion = {group.suggested_label: group.items for group in browser.groups(by_label=False)}
    assert by_suggestion == Counter(entry.suggested_label for entry in audit.flagged)
    for tally in (tallies := browser.tallies()):
        own = [e for e in audit.entries if (e.label, e.domain) == (tally.label, tally.domain)]
        assert (tally.items, tally.flagged) == (len(own), sum(entry.flagged for entry in own))
        assert tally.estimated_wrong == pytest.approx(sum(entry.p_wrong for entry in own))
    assert sum(tally.items for tally in tallies) == sum(not entry.set_aside for entry in audit.entries)


def test_deciding_on_one_page_does_not_shift_the_next(copy):
    doubtful = copy.audit().flagged
    first = copy.browse().items("flagged", limit=5).entries
    copy.decide({entry.id: entry.suggested_label for entry in first[2:]})
    second = copy.browse().items("flagged", first=doubtful[5].id, limit=5)
    assert [entry.id for entry in second.entries] == [entry.id for entry in doubtful[5:10]]
    assert (second.before, second.total) == (2, len(doubtful) - 3)


def test_examples_are_rightly_labelled_and_from_every_domain(library, synthetic):
    for label in library.browse().classes:
        examples = library.browse().examples(label, 4)
        assert [synthetic[1][entry.path] for entry in examples] == [label] * 4
        assert len({entry.domain for entry in examples}) == 3


def test_on_the_map_an_item_s_nearest_neighbour_is_of_its_kind(library, synthetic):
    dots = library.browse().map()
    assert all(0 <= dot.x <= 1 and 0 <= dot.y <= 1 for dot in dots)
    for dot in dots:
        nearest = min((o for o in dots if o is not dot), key=lambda o: abs(complex(o.x - dot.x, o.y - dot.y)))
        assert synthetic[1][library.item(nearest.id).path] == synthetic[1][library.item(dot.id).path]


@pytest.mark.parametrize("count", [1, 3, 5])
def test_a_library_of_a_few_unlabelled_copies_can_be_browsed(fit, tmp_path, paint, count):
    for number in range(count):
        paint(tmp_path / "files" / f"{number}.png")
    browser = fit(tmp_path / "files", tmp_path / "library").browse()
    assert all(0 <= dot.x <= 1 for dot in browser.map())
    assert (len(browser.map()), browser.counts()["unlabelled"], browser.groups()) == (count, count, [])
    assert browser.duplicates()[1] == (count > 1)


def test_a_file_an_upload_and_an_id_are_one_query(copy):
    entry = copy.item(7)
    upload = copy.query(io.BytesIO(entry.path.read_bytes()), "C:\\Photos\\mine.png")
    copy.decide({1: None})
    assert copy.search(entry.path).hits == copy.search(item=7).hits == copy.search(upload).hits
    assert copy.search(upload).query == "mine.png"
    each = copy.search(item=7, k=2, each_domain=True).hits
    assert each == [
        hit for domain in copy.info().domains for hit in copy.search(item=7, k=2, in_domain=domain)
    ]


def test_refresh_takes_up_another_s_work_and_a_browser_stays_as_it_was(shop, paint):
    browser = shop.library.browse()
    paint(shop.folder / "icon" / "boat" / "new.png")
    with samekind.Library(shop.library.path) as other:
        other.update()
        other.decide({1: None})
    assert shop.library.info().items == 108
    shop.library.refresh()
    assert (shop.library.info().items, shop.library.info().reviewed) == (109, 1)
    assert len(browser.items(limit=200).entries) == 108


PRICES = ["9", "10", "", "2.5", "on request", "-1"]


@pytest.fixture(scope="module")
def priced(tiny_encoder, paint, tmp_path_factory):
    """Pictures with splits and prices. Two copies share a split, and three others cross splits."""
    folder = tmp_path_factory.mktemp("priced").resolve()
    rows = []
    for n in range(24):
        label, colour = [("red", (200, 30, 30)), ("blue", (30, 30, 200))][n % 2]
        rows.append([paint(folder / f"part{n}.png", colour, n), label, "train", PRICES[n % 6]])
    for name, original, split in (("twin", 0, "Training"), ("leak", 1, "test"), ("again", 1, "train")):
        rows.append([shutil.copy(rows[original][0], folder / f"{name}.png"), rows[original][1], split, ""])
    Image.fromarray(np.full((64, 64, 3), 128, np.uint8)).save(folder / "empty wall.png")
    rows.append([folder / "empty wall.png", "", "val", ""])
    with (folder / "list.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("path", "label", "split", "price"), *rows])
    with samekind.fit(folder / "list.csv", folder / "library", encoder=tiny_encoder) as library:
        yield library


def stems(page):
    return [entry.path.stem for entry in page.entries]


@settings(max_examples=15, derandomize=True)
@given(decisions=st.dictionaries(st.integers(1, 28), st.sampled_from(["red", "blue", None]), max_size=20))
def test_the_filters_agree_with_the_audit_after_any_decisions(priced, decisions):
    batch = priced.decide(decisions).batch
    browser, audit = priced.browse(), priced.audit()
    if batch:
        priced.undo_review(batch)
    decided = [entry for entry in audit.reviewed if not entry.set_aside]
    expected = {
        ("finding", "flagged"): audit.flagged,
        ("finding", "unlabelled"): audit.unlabelled,
        ("finding", "duplicate"): [entry for group in audit.duplicates() for entry in group.entries],
        ("finding", "leak"): audit.leaks,
        ("finding", "defect"): audit.defective,
        ("decision", "undecided"): [entry for entry in audit.entries if entry.id not in decisions],
        ("decision", "confirmed"): [entry for entry in decided if entry.label == entry.source_label],
        ("decision", "corrected"): [entry for entry in decided if entry.label != entry.source_label],
        ("decision", "set aside"): [entry for entry in audit.entries if entry.set_aside],
        ("label", "red"): [entry for entry in audit.entries if entry.label == "red"],
        ("split", "test"): [entry for entry in audit.entries if entry.held_out],
    }
    choices = vars(browser.choices())
    for (name, value), entries in expected.items():
        assert {entry.id for entry in browser.items(**{name: value}).entries} == {e.id for e in entries}
        assert choices[name].get(value, 0) == len(entries)
    for status, entries in (("leak", audit.leaks), ("defect", audit.defective), ("undecided", audit.entries)):
        assert {entry.id for entry in browser.items(status).entries} == {e.id for e in entries} - set(
            decisions
        )
    doubts = [entry.p_wrong for entry in browser.items(sort="doubt").entries]
    assert doubts == sorted(doubts, reverse=True)
    labels = [entry.label or "~" for entry in browser.items(sort="class").entries]
    assert labels == sorted(labels)


def test_copies_within_one_split_are_no_leak(priced):
    browser = priced.browse()
    assert sorted(stems(browser.items("leak"))) == ["again", "leak", "part1"]
    assert stems(browser.items(finding="blank")) == ["empty wall"]
    (twin,) = browser.items(text="twin.png").entries
    assert [entry.path.stem for entry in browser.copies(twin.id)] == ["part0"]


def test_numbers_sort_as_numbers_and_blanks_come_last(priced):
    def prices(sort):
        entries = priced.browse().items(sort=sort).entries
        return list(dict.fromkeys(entry.columns.get("price", "") for entry in entries))

    assert prices("column:price") == ["-1", "2.5", "9", "10", "on request", ""]
    assert prices("-column:price") == ["10", "9", "2.5", "-1", "on request", ""]
    assert stems(priced.browse().items(sort="name", start=11, limit=3)) == ["part8", "part9", "part10"]
    past_the_end = priced.browse().items(start=100)
    assert (past_the_end.entries, past_the_end.before, past_the_end.total) == ([], 28, 28)


def test_a_word_is_found_in_a_name_or_a_column(priced):
    browser = priced.browse()
    assert stems(browser.items(text="Wall")) == ["empty wall"]
    assert stems(browser.items(text="request", sort="name")) == ["part4", "part10", "part16", "part22"]


@pytest.mark.parametrize("name", ["finding", "decision", "sort"])
def test_an_unknown_value_is_refused_with_the_known_ones(priced, name):
    with pytest.raises(samekind.InputError, match=r'is "oldest"\. It must be one of: '):
        priced.browse().items(**{name: "oldest"})


def test_the_last_items_to_join_were_added_lately(painted, colours, paint):
    assert painted.browse().items(added_lately=True).total == 0
    for number in range(2):
        paint(colours / "red" / f"new{number}.png", seed=20 + number)
        painted.update()
    painted.update()
    assert stems(painted.browse().items(added_lately=True)) == ["new1"]
    assert stems(painted.browse().items(sort="newest", limit=2)) == ["new1", "new0"]


def test_the_unlabelled_queue_begins_with_one_item_of_each_sort(fit, tmp_path, paint):
    colours = {"blue": (30, 30, 200), "green": (30, 180, 30), "red": (200, 30, 30)}
    for name, colour in colours.items():
        for seed in range(8):
            paint(tmp_path / "files" / f"{name}-{seed}.png", colour, seed)
    first = fit(tmp_path / "files", tmp_path / "library").browse().items("unlabelled", limit=3)
    assert {stem.partition("-")[0] for stem in stems(first)} == set(colours)
