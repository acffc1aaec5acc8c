"""Approximate search, brought down to a size at which exact search can check it."""

import csv

import numpy as np
import pytest
from usearch.index import Index

import samekind
from samekind.bench.speed.libraries import fit_sources, write_files, write_sources
from samekind.bench.speed.synthetic import made_up
from samekind.library import graphs


@pytest.fixture
def indexed(tmp_path, monkeypatch):
    monkeypatch.setattr(graphs, "FEWEST_ITEMS", 1000)
    monkeypatch.setattr(graphs, "_FEWEST_OF_A_DOMAIN", 100)
    write_sources(tmp_path, items=1500, classes=10)
    with fit_sources(tmp_path) as library:
        assert len(list(library.path.glob("generations/*/*.usearch"))) == 3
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


def test_an_update_adds_to_the_graphs_and_takes_from_them(indexed, tmp_path):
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


def test_a_damaged_graph_costs_only_time_until_an_update_builds_it_anew(indexed):
    expected = indexed.search(item=7).hits
    for file in indexed.path.glob("generations/*/*.usearch"):
        file.write_bytes(file.read_bytes()[:-90_000] + b"\xff" * 90_000)
    with samekind.Library(indexed.path) as reopened:
        assert [hit.id for hit in reopened.search(item=7)] == [hit.id for hit in expected]
        reopened.update()
    assert all(graphs.Graph(file).is_sound for file in indexed.path.glob("generations/*/*.usearch"))
