"""Measures `export --folder --accept` and `predict` beside cleanlab, as docs/results.md describes.

    python benchmarks/cleaning.py MANIFEST... [--noise 0.4] [--labels FILE] [--accept 0.9] [--seeds 3]

Each manifest has true labels, and training and test items. A library is fitted on the training items with
corrupted labels, or with those of `--labels`. cleanlab gets the same features and labels.
"""

import argparse
import csv
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import samekind
from samekind.bench.cells import Contender, Noise, Run
from samekind.bench.datasets import read_labels
from samekind.bench.fits import domain_numbers, fit_on_features
from samekind.bench.peer import Cleanlab
from samekind.bench.protocol import Setup, Split
from samekind.collection import read_collection
from samekind.formats import kind_of
from samekind.methods.registry import DEFAULT_METHOD

BINS = 10
COLUMNS = ("kept", "wrong among them", "accuracy", "calibration error")


def calibration_error(confidence: np.ndarray, is_right: np.ndarray) -> float:
    """The mean gap between confidence and accuracy, over bins of confidence of equal width."""
    bins = np.minimum((confidence * BINS).astype(int), BINS - 1)
    return float(np.abs(np.bincount(bins, confidence - is_right)).sum() / len(bins))


def figures(split: Split, kept: dict[Path, str], predicted: list[str], confidence: np.ndarray) -> list[float]:
    """The shares under `COLUMNS`, from the kept items' labels and the predictions for the test items."""
    is_right = np.array([label == item.label for label, item in zip(predicted, split.test, strict=True)])
    wrong = np.mean([label != split.truth[path] for path, label in kept.items()])
    return [len(kept) / len(split.train), wrong, is_right.mean(), calibration_error(confidence, is_right)]


def by_samekind(split: Split, accept: float, seed: int) -> list[float]:
    with TemporaryDirectory() as temporary:
        home = Path(temporary)
        replace(split, test=[]).write(home / "train.csv")
        with samekind.fit(home / "train.csv", home / "library", seed=seed) as library:
            library.export_folder(home / "clean", accept=accept, link=True)
            predictions = library.predict([item.path for item in split.test])
        with (home / "clean" / "metadata.csv").open(encoding="utf-8-sig", newline="") as file:
            kept = {Path(row["samekind_source"]): row["label"] for row in csv.DictReader(file)}
    confidence = np.array([one.confidence for one in predictions])
    return figures(split, kept, [one.label for one in predictions], confidence)


def by_cleanlab(setup: Setup, split: Split, peer: Cleanlab, seed: int) -> list[float]:
    model, features = fit_on_features(setup, peer, split, seed, None)
    rows = zip(split.train, model.flagged, strict=True)
    kept = {item.path: str(item.label) for item, flagged in rows if not flagged}
    probabilities = model.space.probabilities(features, domain_numbers(split.test, model.domains))
    predicted = [model.classes[number] for number in probabilities.argmax(axis=1)]
    return figures(split, kept, predicted, probabilities.max(axis=1))


def measure(manifest: Path, options: argparse.Namespace) -> None:
    """Print a row for samekind, and one for cleanlab at each penalty, as means over the seeds."""
    items = read_collection([manifest], kind_of).items
    noise = Noise("sym", options.noise)
    if options.labels:
        noise = Noise(options.labels.name, 1, read_labels(options.labels, items))
    name = manifest.resolve().parent.name
    setup = Setup(name, items, output=Path())
    run = Run(Contender(DEFAULT_METHOD), tuple(sorted({str(item.domain) for item in items})), noise)
    results = defaultdict(list)
    for seed in range(1, options.seeds + 1):
        split = setup.split(run, seed)
        results["samekind"].append(by_samekind(split, options.accept, seed))
        for penalty in options.C:
            results[f"cleanlab, C={penalty:g}"].append(by_cleanlab(setup, split, Cleanlab(penalty), seed))
    for contender, rows in results.items():
        means, spreads = 100 * np.mean(rows, axis=0), 100 * np.std(rows, axis=0)
        cells = [
            f"{mean:.1f} ± {spread:.1f}" if len(rows) > 1 else f"{mean:.1f}"
            for mean, spread in zip(means, spreads, strict=True)
        ]
        print(f"| {name}, {noise} | {contender} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("manifests", type=Path, nargs="+")
    parser.add_argument("--noise", type=float, default=0.4, help="the rate of symmetric noise")
    parser.add_argument("--labels", type=Path, help="a manifest of noisy labels to take instead")
    parser.add_argument("--accept", type=float, default=0.9)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--C", type=float, nargs="*", default=[3, 30], help="cleanlab's inverse penalties")
    options = parser.parse_args()
    print(f"| data | by | {' | '.join(COLUMNS)} |")
    print("| --- " * (2 + len(COLUMNS)) + "|")
    for manifest in options.manifests:
        measure(manifest, options)


if __name__ == "__main__":
    main()
