"""The recall of the search indexes on a real library, and the share of its codes that a query reads.

    python benchmarks/index_recall.py LIBRARY

The indexes are made in memory as a large library's are, whatever this one's size. The queries are some of its
items, which are then left out, its class names, and phrases that name no class. The truth is a full scan.
"""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from samekind.library.search.encoding import encoder_of
from samekind.library.search.index.building import cluster_count, new_index
from samekind.library.search.index.scan import Scan
from samekind.library.search.index.views import VectorView
from samekind.library.search.ranking import look_view, word_view
from samekind.library.store.snapshot import Snapshot
from samekind.progress import SILENT

K = 10
QUERIES = 100
PHRASES = [
    "something yellow", "a bright picture", "an animal lying down", "a person waving", "a wheel",
    "a reflection", "a close-up", "three things in a row", "a black background", "dawn", "something to drink",
    "a ruin", "a machine", "a violin", "a sandwich", "a shoe", "a noisy photo", "grass", "indoors",
    "an old photograph", "a cloudy day", "glass", "feathers", "winter", "a flag", "spots", "a brick wall",
    "a party", "loneliness", "a painting",
]  # fmt: skip


class CountedRows:
    """An array that counts the rows that are read from it."""

    def __init__(self, rows: Any) -> None:
        self.rows = rows
        self.count = 0

    def __getitem__(self, positions: Any) -> Any:
        self.count += len(positions)
        return self.rows[positions]


def main(library: Path) -> None:
    snapshot, random = Snapshot(library), np.random.default_rng(1)
    generation, stored = snapshot.generation, snapshot.items.stored
    arrays, everything = generation.arrays, np.arange(len(stored.ids))
    encoder = encoder_of(generation, SILENT)
    names = encoder.encode_text([name.replace("_", " ") for name in snapshot.items.classes])
    asking = random.permutation(everything)[:QUERIES]
    others = ~np.isin(everything, asking)
    masks = {
        "none": others,
        "a random half": others & (random.random(len(others)) < 0.5),
        "half of the labels": others & (snapshot.items.labels % 2 == 0),
    }
    by_class = VectorView(arrays)
    by_look = look_view(snapshot)
    by_words = word_view(snapshot, names.shape[1])
    searches = [
        (by_class, {"by class": by_class.rows(asking)}),
        (by_look, {"by look": by_look.rows(asking)}),
        (by_words, {"class names": names, "phrases": encoder.encode_text(PHRASES)}),
    ]
    print(f"| query | filter | recall@{K} | codes read |\n| --- | --- | --- | --- |")
    for view, queries_by_name in searches:
        index = new_index(view, len(everything), cluster_count(len(everything)))
        rows = np.concatenate([view.rows(everything[part]) for part in view.parts(len(everything))])
        for name, queries in queries_by_name.items():
            scores = queries @ rows.T
            for filter_name, allowed in masks.items():
                codes: Any = CountedRows(index.codes)
                counted = replace(index, codes=codes)
                best = np.argpartition(np.where(allowed, -scores, np.inf), K)[:, :K]
                found = [Scan(counted, query).shortlist(allowed, 2 * K) for query in queries]
                recall = np.mean(list(map(np.isin, best, found)))
                share = codes.count / len(queries) / len(everything)
                print(f"| {name} | {filter_name} | {recall:.3f} | {share:.1%} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
