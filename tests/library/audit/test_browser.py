"""The browser counts with arrays. The audit, which visits every item, says what it must find."""

import io
import shutil
from collections import Counter

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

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
