"""Measures whether several examples, or words beside a picture, find more than one picture does.

    python benchmarks/combined_queries.py MANIFEST [--fit DOMAIN] [--in DOMAIN] [--colours] [--queries 200]

The manifest has the columns `path`, `label`, `domain` and `split`. The library is fitted on its training
items, and its test items are the queries. Further examples are other test items of the query's class.
"""

import argparse
import csv
import re
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import samekind
from samekind.formats import read_image
from samekind.phrases import counted

COLOUR_HITS = 5


def colours_of(path: Path) -> set[str]:
    """Whether much of the middle of a picture is red, or black, going by its pixels alone."""
    middle = np.asarray(read_image(path).convert("HSV").resize((32, 32)))[8:24, 8:24]
    hue, saturation, value = middle.reshape(-1, 3).T
    is_red = (((hue < 10) | (hue > 240)) & (saturation > 130)).mean() > 0.15
    is_black = (value < 60).mean() > 0.4
    return {colour for colour, is_it in {"red": is_red, "black": is_black}.items() if is_it}


def first_hits(
    library: samekind.Library, queries: list[Path], labels: dict[Path, str], domain: str | None
) -> dict[str, list[bool]]:
    """For each sort of query, whether each one's first hit is of its class."""
    random = np.random.default_rng(0)
    right = defaultdict(list)
    for query in queries:
        label = labels[query]
        others = [path for path in labels if labels[path] == label and path != query]
        examples = [query, *(others[index] for index in random.permutation(len(others))[:2])]
        trials = {counted(count, "picture"): (examples[:count], None) for count in (1, 2, 3)}
        if len(words := re.split("[-_ ]", label.lower())) > 1:
            trials["1 picture, of a class whose name has several words"] = ([query], None)
            trials["that picture and the name's first word"] = ([query], words[0])
            trials["that picture and the name's last word"] = ([query], words[-1])
        for name, (files, text) in trials.items():
            right[name].append(library.search(files, text=text, in_domain=domain, k=1)[0].label == label)
    return right


def coloured_hits(
    library: samekind.Library, queries: list[Path], labels: dict[Path, str]
) -> dict[str, list[bool]]:
    """For each sort of query, whether each of its best hits has both the picture's class and the colour."""
    colours = {entry.id: colours_of(entry.path) for entry in library.audit().entries}
    right = defaultdict(list)
    for query in queries:
        for colour in ("red", "black"):
            trials = {"picture": (query, None), "word": (None, colour), "picture and word": (query, colour)}
            for name, (file, text) in trials.items():
                for hit in library.search(file, text=text, k=COLOUR_HITS):
                    right[f"{colour}: {name}"].append(
                        hit.label == labels[query] and colour in colours[hit.id]
                    )
    return right


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("manifest", type=Path)
    parser.add_argument("--fit", help="fit only this domain")
    parser.add_argument("--in", dest="domain", help="search only this domain")
    parser.add_argument("--colours", action="store_true", help="ask for the picture's class in a colour")
    parser.add_argument("--queries", type=int, default=200)
    options = parser.parse_args()
    folder = options.manifest.resolve().parent
    with options.manifest.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    labels = {folder / row["path"]: row["label"] for row in rows if row["split"] == "test"}
    tests = list(labels)
    queries = [tests[index] for index in np.random.default_rng(0).permutation(len(tests))[: options.queries]]
    fitted = [row for row in rows if row["split"] == "train" and options.fit in (None, row["domain"])]
    with TemporaryDirectory() as scratch:
        with Path(scratch, "train.csv").open("w", encoding="utf-8", newline="") as file:
            table = [(folder / row["path"], row["label"], row["domain"]) for row in fitted]
            csv.writer(file).writerows([("path", "label", "domain"), *table])
        with samekind.fit(Path(scratch, "train.csv"), Path(scratch, "library")) as library:
            if options.colours:
                right = coloured_hits(library, queries, labels)
            else:
                right = first_hits(library, queries, labels, options.domain)
    print("| query | right, % | of |\n| --- | --- | --- |")
    for name, outcomes in right.items():
        print(f"| {name} | {100 * np.mean(outcomes):.1f} | {len(outcomes)} |")


if __name__ == "__main__":
    main()
