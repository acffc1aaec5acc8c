"""Approximate search, brought down to a size at which exact search can check it."""

import csv

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import samekind
from samekind.arrays import unit
from samekind.bench.speed.libraries import fit_sources, write_files, write_sources
from samekind.bench.speed.synthetic import WIDTH, made_up
from samekind.library.build import write
from samekind.library.search.filters import Filters
from samekind.library.search.index import choice
from samekind.library.search.index.building import cluster_count, new_index
from samekind.library.search.index.scan import Scan
from samekind.library.search.index.views import VectorView, WordView
from samekind.library.search.ranking import Ranker
from samekind.library.search.scores import class_bonus
from samekind.library.search.selection import Selection
from samekind.library.store.arrays import Arrays
from samekind.library.store.indexes import load_indexes
from samekind.library.store.snapshot import Snapshot


@pytest.fixture(params=["consensus", "none"])
def indexed(request, tmp_path, monkeypatch):
    monkeypatch.setattr(choice, "FEWEST_INDEXED", 1000)
    monkeypatch.setattr(write, "_text_width", lambda encoder: WIDTH)  # the made-up encoder reads no words
    write_sources(tmp_path, items=1500, classes=10)
    with fit_sources(tmp_path, request.param) as library:
        assert len(list(library.path.glob("generations/*/index-*.safetensors"))) == 3
        yield library


def index_of(rows, clusters):
    view = VectorView(Arrays(rows, np.zeros(len(rows), dtype=np.int64), rows))
    return new_index(view, len(rows), clusters)


def recall(library, queries, k=10, **options):
    entries = [
        e for e in library.audit().entries if not e.set_aside and options.get("in_domain") in (None, e.domain)
    ]
    stored = library.embed([entry.path for entry in entries])
    found = []
    for query in queries:
        best = {
            stored.paths[row] for row in np.argsort(-stored.vectors @ library.embed(query).vectors[0])[:k]
        }
        found.append(len(best & {hit.path for hit in library.search(query, k=k, **options)}) / k)
    return np.mean(found)


def test_it_finds_what_exact_search_finds_even_when_most_is_set_aside(indexed, tmp_path):
    queries = write_files(tmp_path / "queries", made_up(10, 10, seed=1).features)
    assert recall(indexed, queries) > 0.95
    assert recall(indexed, queries, in_domain="domain1") > 0.95
    assert indexed.search(item=7)[0].id == 7
    indexed.decide(dict.fromkeys(range(30, 1501)))
    assert recall(indexed, queries) > 0.95
    assert len(indexed.search(item=7, k=5, each_domain=True)) == 15


def test_an_update_adds_to_the_index_and_takes_from_it(indexed, tmp_path):
    with (tmp_path / "list.csv").open(newline="") as file:
        header, *rows = csv.reader(file)
    added = write_files(tmp_path / "added", made_up(21, 10, seed=2).features)
    added.pop().replace(rows[50][0])
    rows[51][2] = "domain0" if rows[51][2] != "domain0" else "domain1"
    with (tmp_path / "list.csv").open("w", newline="") as file:
        csv.writer(file).writerows([header, *rows[40:], *((path, "class0", "domain0") for path in added)])
    changes = indexed.update()
    assert [len(some) for some in (changes.added, changes.removed, changes.changed)] == [20, 40, 1]

    for entry in [*changes.changed, *changes.added]:
        (vector,) = indexed.embed(entry.path).vectors
        ranker = Ranker(Selection(Snapshot(indexed.path), Filters(domain=entry.domain), k=1))
        assert ranker.by_vector(vector)[0].id == entry.id
    assert recall(indexed, added[:10]) > 0.95


@pytest.mark.parametrize("ending", [b"", b"\xff" * 90_000], ids=["cut short", "overwritten"])
def test_damaged_lists_cost_only_time_until_an_update_builds_them_anew(indexed, notes, ending):
    expected = [hit.id for hit in indexed.search(item=7)]
    indexed.close()
    (file,) = indexed.path.glob("generations/*/index-vectors.npy")
    file.write_bytes(file.read_bytes()[:-90_000] + ending)
    with samekind.Library(indexed.path, notes) as reopened:
        assert f"{file} is damaged" in notes.text
        assert [hit.id for hit in reopened.search(item=7)] == expected
        reopened.update()
    assert Snapshot(indexed.path).generation.indexes.keys() == {"look", "vectors", "words"}


def test_by_look_and_by_words_the_index_gives_the_scores_and_nearly_the_hits_of_a_full_scan(indexed):
    snapshot = Snapshot(indexed.path)
    features, domains = np.asarray(snapshot.generation.arrays.features), snapshot.items.stored.domains
    looks = snapshot.generation.space.centred_with_kinds(features, domains)[0]
    words = unit(np.random.default_rng(0).normal(size=(10, WIDTH)))
    found = []
    for row, text in enumerate(words):
        filters = Filters(domain="domain1") if row % 2 else Filters()
        ranker = Ranker(Selection(snapshot, filters, k=10))
        cosines = unit(features) @ text
        by_words = cosines - np.array([cosines[domains == domain].mean() for domain in range(3)])[domains]
        for hits, scores in (
            (ranker.by_look(looks[row]), looks @ looks[row]),
            (ranker.by_words(text), by_words),
        ):
            positions = [hit.id - 1 for hit in hits]
            assert [hit.score for hit in hits] == pytest.approx(scores[positions], abs=1e-5)
            allowed = np.where(domains == 1, scores, -9) if row % 2 else scores
            found.append(np.isin(np.argsort(-allowed)[:10], positions))
    assert np.mean(found) >= 0.95


def test_with_a_score_added_to_each_item_the_index_gives_the_hits_of_a_full_scan(indexed):
    snapshot = Snapshot(indexed.path)
    arrays, domains = snapshot.generation.arrays, snapshot.items.stored.domains
    features, vectors = np.asarray(arrays.features), np.asarray(arrays.vectors)
    looks = snapshot.generation.space.centred_with_kinds(features, domains)[0]
    added = np.random.default_rng(0).normal(size=len(domains)).astype(np.float32)
    ranker = Ranker(Selection(snapshot, Filters(domain="domain1"), k=10))
    for hits, scores in (
        (ranker.by_look(looks[0], None, added), looks @ looks[0] + added),
        (ranker.by_vector(vectors[0], None, added), vectors @ vectors[0] + added),
    ):
        best = np.argsort(-np.where(domains == 1, scores, -np.inf))[:10]
        assert [hit.id - 1 for hit in hits] == best.tolist()
        assert [hit.score for hit in hits] == pytest.approx(scores[best], abs=1e-5)


def test_words_that_name_a_class_find_all_of_it_before_any_other_item(indexed):
    snapshot = Snapshot(indexed.path)
    size = sum(entry.suggested_label == "class3" for entry in indexed.audit().entries)
    ranker = Ranker(Selection(snapshot, Filters(), size + 5))
    hits = ranker.by_words(unit(np.ones(WIDTH)), class_bonus(snapshot, "class3"))
    assert [hit.suggested_label == "class3" for hit in hits] == [True] * size + [False] * 5


def test_objects_with_more_items_than_the_index_is_asked_for_still_give_k_hits(tmp_path, rows_of, write_rows):
    write_sources(tmp_path, items=600, classes=3)
    rows = rows_of(tmp_path / "list.csv")
    write_rows(tmp_path / "list.csv", [row | {"object": row["label"] + row["domain"]} for row in rows])
    hits = fit_sources(tmp_path, "none").search(item=1, by="look", group="object", k=10)
    assert len({hit.object for hit in hits}) == len(hits) == 9


@given(seed=st.integers(0, 1000), share=st.sampled_from([0.0, 0.01, 0.5, 1.0]))
def test_rounding_to_8_bits_never_loses_a_best_item_and_no_other_item_slips_through_a_mask(seed, share):
    random = np.random.default_rng(seed)
    rows = unit(random.normal(size=(2000, 64)) + 3 * random.normal(size=64))
    allowed = random.random(2000) < share
    found = Scan(index_of(rows, clusters=1), rows[0]).shortlist(allowed, 20)
    best = np.flatnonzero(allowed)[np.argsort(-rows[allowed] @ rows[0])[:10]]
    assert set(best) <= set(found) <= set(np.flatnonzero(allowed))


def test_other_domains_do_not_fill_in_for_one_whose_candidates_are_all_set_aside(indexed, tmp_path):
    (query,) = write_files(tmp_path / "query", made_up(1, 10, seed=3).features)
    label = indexed.search(query)[0].suggested_label
    elsewhere = [
        e.id for e in indexed.audit().entries if e.suggested_label == label and e.domain != "domain0"
    ]
    nearest = [hit.id for hit in indexed.search(query, in_domain="domain0", k=20)]
    indexed.decide(dict.fromkeys(nearest + elsewhere[:15]))
    assert recall(indexed, [query]) == 1


def test_the_smallest_library_that_is_clustered_gives_19_in_20_of_the_nearest_from_a_part_of_its_items(
    monkeypatch,
):
    data = made_up(choice.FEWEST_INDEXED + 50, 100)
    centres = np.stack([data.features[data.domains == domain].mean(axis=0) for domain in range(3)])
    vectors = unit(data.features - centres[data.domains])
    queries, vectors = vectors[:50], vectors[50:]
    index = index_of(vectors, cluster_count(len(vectors)))
    scanned, code_scores = [], Scan._code_scores
    monkeypatch.setattr(
        Scan, "_code_scores", lambda *given: scanned.append(len(given[1])) or code_scores(*given)
    )

    def recall_among(allowed):
        best = np.argsort(np.where(allowed, -(queries @ vectors.T), np.inf))[:, :10]
        found = [Scan(index, query).shortlist(allowed, 20) for query in queries]
        return np.mean(list(map(np.isin, best, found)))

    assert recall_among(np.ones(len(vectors), dtype=bool)) >= 0.95
    assert sum(scanned) / len(queries) < len(vectors) / 20
    assert recall_among(data.domains[50:] == 1) >= 0.95
    assert recall_among(data.truth[50:] % 2 == 0) >= 0.95

    # Words that are like no item are about a random direction, and have wider sketches.
    queries = unit(np.random.default_rng(0).normal(size=queries.shape))
    monkeypatch.setattr(VectorView, "sketch_width", WordView.sketch_width)
    index = index_of(vectors, cluster_count(len(vectors)))
    assert recall_among(np.ones(len(vectors), dtype=bool)) >= 0.95


def test_identical_vectors_leave_some_clusters_empty_and_are_still_found():
    vectors = np.eye(4, dtype=np.float32).repeat(2500, axis=0)
    found = Scan(index_of(vectors, 100), vectors[-1]).shortlist(np.ones(len(vectors), dtype=bool), 10)
    assert found.tolist() == list(range(7500, 10_000))


@given(
    seed=st.integers(0, 1000), share=st.sampled_from([0.03, 0.5, 1.0]), count=st.sampled_from([1, 20, 500])
)
def test_through_the_sketches_no_item_slips_through_a_mask_and_none_is_missing(seed, share, count):
    """With so few columns, the sketches hold all of each row, and the shortlist must be complete."""
    random = np.random.default_rng(seed)
    rows = unit(random.normal(size=(3000, 8)))
    allowed = random.random(3000) < share
    found = Scan(index_of(rows, clusters=10), rows[0]).shortlist(allowed, 2 * count)
    best = np.flatnonzero(allowed)[np.argsort(-rows[allowed] @ rows[0])[:count]]
    assert set(best) <= set(found) <= set(np.flatnonzero(allowed))


def test_items_that_lie_far_beyond_the_sample_of_the_sketches_are_found():
    random = np.random.default_rng(0)
    usual = unit(1 + 0.01 * random.normal(size=(5000, 32)))
    rows = np.concatenate([usual, unit(random.normal(size=(20, 32)))])
    view = VectorView(Arrays(rows, np.zeros(len(rows), dtype=np.int64), rows))
    index = new_index(view, len(usual), clusters=10)
    for position in range(5000, 5020):
        assert position in Scan(index, rows[position]).shortlist(np.ones(len(rows), dtype=bool), 10)


def test_an_index_with_sketches_of_another_sort_is_not_read(indexed):
    (folder,) = indexed.path.glob("generations/*")
    listed = {file.name for file in folder.iterdir()} - {"index-words-axes.npy"}
    assert load_indexes(folder, listed).keys() == {"look", "vectors"}
