"""Measures fits with no labels, or few, on a manifest of true labels, as docs/results.md describes.

    python benchmarks/few_labels.py names MANIFEST      from the class names alone, beside zero-shot
    python benchmarks/few_labels.py queue MANIFEST [--no-classes] [--labels 100] [--refits 4] [--draws 3]
    python benchmarks/few_labels.py one-shot MANIFEST --domain NAME [--draws 3]

The manifest has the columns path, label and domain, and perhaps split. Without splits, a fifth of the items
are the test items. No fit sees a test item, or any label but those that the protocol gives it.
"""

import argparse
import csv
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import samekind
from samekind.encoders import DEFAULT_ENCODER, PRESETS, Encoder
from samekind.library.store.catalogue import Entry

TEST_SHARE = 0.2
CALIBRATION_BINS = 10


@dataclass(frozen=True)
class Row:
    path: Path
    label: str
    domain: str
    is_test: bool


def read_rows(manifest: Path) -> list[Row]:
    random = np.random.default_rng(0)
    with manifest.open(encoding="utf-8", newline="") as file:
        return [
            Row(
                (manifest.parent / row["path"]).resolve(),
                row["label"],
                row.get("domain", "default"),
                row["split"] == "test" if "split" in row else random.random() < TEST_SHARE,
            )
            for row in csv.DictReader(file)
        ]


@contextmanager
def fitted(rows: list[Row], with_labels: bool, classes: list[str] | None) -> Iterator[samekind.Library]:
    """A library of the rows in a temporary folder. Its test items never have labels."""
    with TemporaryDirectory() as folder:
        manifest = Path(folder, "items.csv")
        with manifest.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(["path", "label", "domain", "split"])
            for row in rows:
                label = row.label if with_labels and not row.is_test else ""
                writer.writerow([row.path, label, row.domain, "test" if row.is_test else "train"])
        with samekind.fit(manifest, Path(folder, "library"), classes=classes) as library:
            yield library


def figures(library: samekind.Library, rows: list[Row]) -> list[float]:
    """The accuracy on the test items, on the fitted items and on those still unlabelled, in percent.

    The fourth figure is the calibration error of the confidence of those still unlabelled.
    """
    audit = library.audit()
    entries = {entry.path: entry for entry in audit.entries}
    listed = [entries[row.path] for row in rows]
    right = np.array([entry.suggested_label == row.label for entry, row in zip(listed, rows, strict=True)])
    is_test = np.array([row.is_test for row in rows])
    waiting = np.flatnonzero(~is_test & [entry.label is None for entry in listed])
    confidence = np.array([audit.confidence[listed[place].id] for place in waiting])
    bins = np.array_split((confidence - right[waiting])[confidence.argsort()], CALIBRATION_BINS)
    error = np.mean([abs(one.mean()) for one in bins])
    return [100 * x for x in (right[is_test].mean(), right[~is_test].mean(), right[waiting].mean(), error)]


def show(name: str, values: list[float]) -> None:
    print(f"| {name} | " + " | ".join(f"{value:.1f}" for value in values) + " |", flush=True)


def zero_shot_accuracy(rows: list[Row], classes: list[str]) -> float:
    encoder, paths = Encoder(PRESETS[DEFAULT_ENCODER]), [row.path for row in rows]
    words = encoder.encode_class_names(classes)
    features = encoder.encode(encoder.survey(paths), paths).features[:, : words.shape[1]]
    return 100 * np.mean(
        np.array(classes)[(features @ words.T).argmax(axis=1)] == [row.label for row in rows]
    )


def names(rows: list[Row], classes: list[str]) -> None:
    print("| | test items | fitted items | calibration error |")
    parts = [[row for row in rows if row.is_test == is_test] for is_test in (True, False)]
    show("zero-shot", [zero_shot_accuracy(part, classes) for part in parts])
    with fitted(rows, False, classes) as library:
        on_test, on_fitted, _, error = figures(library, rows)
        show("--classes", [on_test, on_fitted, error])


def queue(rows: list[Row], classes: list[str] | None, labels: int, refits: int, draws: int) -> None:
    """Label the head of the queue between refits, and then as many random items before one refit."""
    print("| | test items | fitted items | still unlabelled | calibration error |")
    truth = {row.path: row.label for row in rows}
    with fitted(rows, False, classes) as library:

        def label_and_refit(entries: list[Entry]) -> None:
            library.decide({entry.id: truth[entry.path] for entry in entries}, new_classes=True)
            library.update(refit=True)

        for _ in range(refits):
            label_and_refit(library.audit().unlabelled[: labels // refits])
        show("queue", figures(library, rows))
        results = []
        for draw in range(draws):
            entries = sorted(library.audit().entries, key=lambda entry: entry.path)
            library.withdraw([entry.id for entry in entries if entry.reviewed])
            pile = [entry for entry in entries if entry.split != "test"]
            label_and_refit([pile[n] for n in np.random.default_rng(draw).permutation(len(pile))[:labels]])
            results.append(figures(library, rows))
            show(f"random, draw {draw}", results[-1])
        show("random, mean", np.mean(results, axis=0).tolist())


def one_shot(rows: list[Row], domain: str, draws: int) -> None:
    """Fit one picture of each class from the domain, and search with each test picture of the others."""
    by_class = defaultdict(list)
    for row in rows:
        if row.domain == domain and not row.is_test:
            by_class[row.label].append(row)
    queries = [row for row in rows if row.is_test and row.domain != domain]
    for draw in range(draws):
        random = np.random.default_rng(draw)
        with fitted([own[random.integers(len(own))] for own in by_class.values()], True, None) as library:
            right = [library.search(row.path, k=1)[0].label == row.label for row in queries]
            show(f"right first of {len(queries)}, draw {draw}", [100 * np.mean(right)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("protocol", choices=["names", "queue", "one-shot"])
    parser.add_argument("manifest", type=Path)
    parser.add_argument("--no-classes", action="store_true")
    parser.add_argument("--labels", type=int, default=100)
    parser.add_argument("--refits", type=int, default=4)
    parser.add_argument("--draws", type=int, default=3)
    parser.add_argument("--domain", default="catalogue")
    options = parser.parse_args()
    rows = read_rows(options.manifest)
    classes = sorted({row.label for row in rows})
    if options.protocol == "names":
        names(rows, classes)
    elif options.protocol == "queue":
        queue(rows, None if options.no_classes else classes, options.labels, options.refits, options.draws)
    else:
        one_shot(rows, options.domain, options.draws)


if __name__ == "__main__":
    main()
