"""Approximate search, brought down to a size at which exact search can check it."""

import csv

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import samekind
from samekind.arrays import softmax, unit
from samekind.bench.speed.libraries import fit_sources, write_files, write_sources
from samekind.bench.speed.synthetic import made_up
from samekind.library.search.index import choice, cluster_lists
from samekind.library.search.index.class_lists import ClassLists, write_class_lists
from samekind.library.search.index.cluster_lists import ClusterLists, write_cluster_lists
from samekind.library.store.inverted_lists import load_lists
from samekind.methods.spaces.space import blend


@pytest.fixture(params=["consensus", "none"])
def indexed(request, tmp_path, monkeypatch):
    monkeypatch.setattr(choice, "FEWEST_INDEXED", 1000)
    monkeypatch.setattr(cluster_lists, "_BREADTH", 16)  # or such small domains would be scanned whole
    write_sources(tmp_path, items=1500, classes=10)
    with fit_sources(tmp_path, request.param) as library:
        files, count = ("cluster*", 3) if request.param == "none" else ("shel*", 2)
        assert len(list(library.path.glob(f"generations/*/{files}"))) == count
        yield library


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

    entries = indexed.audit().entries
    (folder,) = indexed.path.glob("generations/*")
    lists = load_lists(folder)
    assert sorted(lists.positions.tolist()) == list(range(len(entries)))
    for entry in [*changes.changed, *changes.added]:
        assert (lists.vectors @ indexed.embed(entry.path).vectors[0]).max() > 0.999
        assert indexed.search(entry.path, in_domain=entry.domain)[0].id == entry.id
    assert recall(indexed, added[:10]) > 0.95


@pytest.mark.parametrize("ending", [b"", b"\xff" * 90_000], ids=["cut short", "overwritten"])
def test_damaged_lists_cost_only_time_until_an_update_builds_them_anew(indexed, notes, ending):
    expected = [hit.id for hit in indexed.search(item=7)]
    indexed.close()
    (file,) = [f for f in indexed.path.glob("generations/*/*") if f.name in ("shelves.npy", "clusters.npy")]
    file.write_bytes(file.read_bytes()[:-90_000] + ending)
    with samekind.Library(indexed.path, notes) as reopened:
        assert f"{file} is damaged" in notes.text
        assert [hit.id for hit in reopened.search(item=7)] == expected
        reopened.update()
    (folder,) = indexed.path.glob("generations/*")
    assert np.isfinite(load_lists(folder).vectors).all()


@given(seed=st.integers(0, 1000), sharpness=st.sampled_from([3.0, 10.0, 30.0]))
def test_class_lists_answer_sure_queries_exactly_and_vague_ones_not_at_all(tmp_path_factory, seed, sharpness):
    random = np.random.default_rng(seed)
    chances = softmax(sharpness * random.normal(size=(2000, 5)))
    vectors = blend(chances, unit(random.normal(size=(2000, 6))), random.random(2000) ** 0.2).astype(
        np.float32
    )
    folder, domains = tmp_path_factory.mktemp("lists"), np.arange(2000) % 2
    write_class_lists(folder, vectors, domains, 5)
    index, sureness = ClassLists(load_lists(folder), 6), vectors[:, :5].max(axis=1)
    for query in vectors[sureness > 0.85][:20]:
        best = np.argsort(np.where(domains == 1, -(vectors @ query), np.inf))[:10]
        assert set(index.nearest(query, 1, 10)) == set(best)
    assert index.nearest(np.eye(11, dtype=np.float32)[-1], 1, 10) is None


def test_other_domains_do_not_fill_in_for_one_whose_candidates_are_all_set_aside(indexed, tmp_path):
    (query,) = write_files(tmp_path / "query", made_up(1, 10, seed=3).features)
    label = indexed.search(query)[0].suggested_label
    elsewhere = [
        e.id for e in indexed.audit().entries if e.suggested_label == label and e.domain != "domain0"
    ]
    nearest = [hit.id for hit in indexed.search(query, in_domain="domain0", k=20)]
    indexed.decide(dict.fromkeys(nearest + elsewhere[:15]))
    assert recall(indexed, [query]) == 1


def test_cluster_lists_find_19_in_20_of_the_nearest_in_the_smallest_library_that_gets_them(tmp_path):
    data = made_up(choice.FEWEST_INDEXED + 50, 100)
    centres = np.stack([data.features[data.domains == domain].mean(axis=0) for domain in range(3)])
    vectors = unit(data.features - centres[data.domains])
    queries, vectors, domains = vectors[:50], vectors[50:], data.domains[50:]
    write_cluster_lists(tmp_path, vectors, domains)
    lists = load_lists(tmp_path)
    index = ClusterLists(lists, len(lists.centroids))
    best = np.argsort(np.where(domains == 1, -(queries @ vectors.T), np.inf))[:, :10]
    found = [np.isin(exact, index.nearest(query, 1, 20)) for query, exact in zip(queries, best, strict=True)]
    assert np.mean(found) >= 0.95


def test_cluster_lists_of_identical_vectors_leave_some_clusters_empty_and_still_answer(tmp_path):
    vectors = np.eye(4, dtype=np.float32).repeat(2500, axis=0)
    write_cluster_lists(tmp_path, vectors, np.zeros(len(vectors), dtype=np.int64))
    nearest = ClusterLists(load_lists(tmp_path), 100).nearest(vectors[-1], 0, 10)
    assert (len(nearest), nearest.min() >= 7500) == (10, True)
