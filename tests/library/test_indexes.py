"""Approximate search, brought down to a size at which exact search can check it."""

import csv

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from usearch.index import Index

import samekind
from samekind.arrays import softmax, unit
from samekind.bench.speed.libraries import fit_sources, write_files, write_sources
from samekind.bench.speed.synthetic import made_up
from samekind.library import generation, graphs
from samekind.library.shelves import Shelves, write_shelves
from samekind.methods.spaces.space import blend

BY_LOOK = pytest.mark.parametrize("indexed", ["none"], indirect=True)
BY_CLASS = pytest.mark.parametrize("indexed", ["consensus"], indirect=True)


@pytest.fixture(params=["consensus", "none"])
def indexed(request, tmp_path, monkeypatch):
    monkeypatch.setattr(generation, "FEWEST_INDEXED", 1000)
    monkeypatch.setattr(graphs, "_FEWEST_OF_A_DOMAIN", 100)
    write_sources(tmp_path, items=1500, classes=10)
    with fit_sources(tmp_path, request.param) as library:
        files, count = ("*.usearch", 3) if request.param == "none" else ("shel*", 2)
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
    for number, file in enumerate(sorted(indexed.path.glob("generations/*/*.usearch"))):
        graph, members = Index.restore(file), {e.id: e for e in entries if e.domain == f"domain{number}"}
        assert sorted(np.asarray(graph.keys).tolist()) == sorted(members)
        for entry in (entry for entry in [*changes.changed, *changes.added] if entry.id in members):
            assert graph.get(entry.id) @ indexed.embed(entry.path).vectors[0] > 0.99
    assert recall(indexed, added[:10]) > 0.95


@BY_LOOK
def test_a_damaged_graph_costs_only_time_until_an_update_builds_it_anew(indexed):
    expected = indexed.search(item=7).hits
    for file in indexed.path.glob("generations/*/*.usearch"):
        file.write_bytes(file.read_bytes()[:-90_000] + b"\xff" * 90_000)
    with samekind.Library(indexed.path) as reopened:
        assert [hit.id for hit in reopened.search(item=7)] == [hit.id for hit in expected]
        reopened.update()
    assert all(graphs.Graph(file).is_sound for file in indexed.path.glob("generations/*/*.usearch"))


@BY_CLASS
def test_shelves_that_are_cut_short_cost_only_time(indexed):
    expected = indexed.search(item=7).hits
    indexed.close()
    (file,) = indexed.path.glob("generations/*/shelves.npy")
    file.write_bytes(file.read_bytes()[:-90_000])
    with samekind.Library(indexed.path) as reopened:
        assert [hit.id for hit in reopened.search(item=7)] == [hit.id for hit in expected]


@given(seed=st.integers(0, 1000), sharpness=st.sampled_from([3.0, 10.0, 30.0]))
def test_the_shelves_answer_sure_queries_exactly_and_vague_ones_not_at_all(tmp_path_factory, seed, sharpness):
    random = np.random.default_rng(seed)
    chances = softmax(sharpness * random.normal(size=(2000, 5)))
    vectors = blend(chances, unit(random.normal(size=(2000, 6))), random.random(2000) ** 0.2).astype(
        np.float32
    )
    write_shelves(folder := tmp_path_factory.mktemp("shelves"), vectors, domains := np.arange(2000) % 2, 5)
    shelves, sureness = Shelves(folder, 5), vectors[:, :5].max(axis=1)
    for query in vectors[sureness > 0.85][:20]:
        best = np.argsort(np.where(domains == 1, -(vectors @ query), np.inf))[:10]
        assert set(shelves.nearest(query, 1, 10)) == set(best)
    assert shelves.nearest(np.eye(11, dtype=np.float32)[-1], 1, 10) is None


def test_other_domains_do_not_fill_in_for_one_whose_candidates_are_all_set_aside(indexed, tmp_path):
    (query,) = write_files(tmp_path / "query", made_up(1, 10, seed=3).features)
    label = indexed.search(query)[0].suggested_label
    elsewhere = [
        e.id for e in indexed.audit().entries if e.suggested_label == label and e.domain != "domain0"
    ]
    nearest = [hit.id for hit in indexed.search(query, in_domain="domain0", k=20)]
    indexed.decide(dict.fromkeys(nearest + elsewhere[:15]))
    assert recall(indexed, [query]) == 1
