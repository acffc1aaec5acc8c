"""What the benchmarks share: a collection with known labels, and the spoilt labels that a fit is given."""

import argparse
import csv
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from cleanlab.classification import CleanLearning
from sklearn.linear_model import LogisticRegression

from samekind.cli.terminal import TerminalProgress
from samekind.collection import Item, read_collection
from samekind.encoders import Encoder, find_weights
from samekind.evaluation import corrupt
from samekind.formats import kind_of
from samekind.methods.samples import Samples
from samekind.methods.spaces import Centring

# A forked child inherits this process's peak, so the command reports its own.
COMMAND = """
import atexit, pathlib, samekind.cli
atexit.register(lambda: print(pathlib.Path("/proc/self/status").read_text()))
samekind.cli.main()
"""


@dataclass(frozen=True)
class Trial:
    train: list[Item]
    given: list[str]
    test: list[Item]
    unseen: set[str]

    def write_manifest(self, path):
        with path.open("w", newline="", encoding="utf-8") as file:
            labelled = zip(self.train, self.given, strict=True)
            rows = [(item.path, label, item.domain, item.object) for item, label in labelled]
            csv.writer(file).writerows([("path", "label", "domain", "object"), *rows])


class Data:
    def __init__(self, manifests, encoder, width=None, runtime=None):
        self.items = read_collection(manifests, kind_of).items
        self.encoder = Encoder(find_weights(encoder), TerminalProgress(), runtime)
        paths = [item.path for item in self.items]
        encoded = self.encoder.encode(self.encoder.survey(paths), paths)
        self._features = dict(zip(paths, encoded.features[:, :width], strict=True))
        self.parts = encoded.parts if width is None else None

    def features(self, items):
        return np.stack([self._features[item.path] for item in items])

    def trial(self, noise, seed, unseen=0, pictures=None, keep=1, items=None):
        """`noise` is sym:RATE, pair:RATE, or a manifest that holds the labels to give.

        `pictures` is how many of them the fit may have, beside any 3D items. `keep` is the share of a
        manifest's mistakes that are kept, and `items` how many items are drawn.
        """
        random = np.random.default_rng(seed)
        items = [self.items[row] for row in random.permutation(len(self.items))[:items]]
        classes = sorted({item.label for item in items})
        kept_out = set(classes[len(classes) - unseen :])
        train = [item for item in items if not item.held_out and item.label not in kept_out]
        if pictures is not None:
            spare = set([item.path for item in train if item.kind == "image"][pictures:])
            train = [item for item in train if item.path not in spare]
        kind, _, rate = noise.partition(":")
        if kind in ("sym", "pair"):
            objects = [item.object for item in train]
            given = corrupt([item.label for item in train], kind, float(rate), random, objects)
        else:
            labels = {item.path: item.label for item in read_collection([Path(noise)], kind_of).items}
            given = [labels[item.path] if random.random() < keep else item.label for item in train]
        return Trial(train, given, [item for item in items if item.held_out], kept_out)


class Cleanlab:
    """The peer: a 5-fold audit and retraining of a logistic regression, on the same centred features."""

    def __init__(self, features, trial, seed, c=3):
        self.classes, labels = np.unique(trial.given, return_inverse=True)
        self.domains, domains = np.unique([item.domain or "" for item in trial.train], return_inverse=True)
        singles = np.arange(len(labels))
        samples = Samples(
            features, labels, domains, singles, singles < 0, len(self.classes), len(self.domains)
        )
        self.centring = Centring.fit(samples)
        self.centred = self.centring.apply(features, domains)
        self.labels = labels
        self.learner = CleanLearning(LogisticRegression(C=c), cv_n_folds=5, seed=seed)

    def fit(self):
        self.learner.fit(self.centred, self.labels)
        return self.learner.get_label_issues()


def peak_memory(*arguments):
    """Run `samekind` in a new process. In bytes, and on Linux only."""
    output = subprocess.check_output([sys.executable, "-c", COMMAND, *arguments], text=True)
    return int(re.search(r"VmHWM:\s*(\d+)", output)[1]) * 1024


def parser(description):
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("truth", nargs="+", type=Path, help="manifests: path,label[,domain,split,object]")
    arguments.add_argument("--encoder", default="fast")
    return arguments


def print_row(*cells):
    print("| " + " | ".join(f"{c:.1f}" if isinstance(c, float) else str(c) for c in cells) + " |", flush=True)
