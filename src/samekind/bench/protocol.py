"""The one protocol: which items and labels a run gets, and how its method and encoder are set up."""

import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Literal, cast

import numpy as np

from samekind.arrays import Floats
from samekind.bench.cells import Contender, Noise, Run
from samekind.bench.datasets.splits import split_at_random
from samekind.bench.pixels import standardised_pixels
from samekind.collection import Item
from samekind.encoders import Encoder, Survey
from samekind.encoders.encoder import Encoded
from samekind.encoders.workers import Workers
from samekind.errors import InputError
from samekind.evaluation import corrupt, corrupt_by_features
from samekind.library.outputs import write_table
from samekind.methods.capabilities import capabilities_of
from samekind.methods.method import Method
from samekind.methods.registry import DEFAULT_METHOD, configure, method_class, starting_weights
from samekind.methods.tuning import Tuning
from samekind.progress import SILENT, Progress

_OPEN_SET_TASKS = ("known", "new source")
"""The tasks for which a random quarter of the classes is kept out of the fit."""


@dataclass(frozen=True)
class Split:
    """The items of one run."""

    train: list[Item]
    """The items to fit, with their corrupted labels."""
    test: list[Item]
    truth: Mapping[Path, str | None]
    """Every item's true label, by its path."""
    unseen_classes: set[str]

    def seen_by(self, run: Run, seed: int) -> "Split":
        """The part in the run's domains. Two tasks are tested on other items instead.

        A trial is tested on held-out training items, and `new source` on the test items of the other domains.
        """
        train = [item for item in self.train if item.domain in run.domains]
        test = [item for item in self.test if item.domain in run.domains]
        if run.task == "new source":
            test = [item for item in self.test if item.domain not in run.domains]
        if run.task == "trial":
            items = split_at_random(train, seed)
            train = [item for item in items if not item.held_out]
            test = [item for item in items if item.held_out]
        return replace(self, train=train, test=test)

    def write(self, file: Path, with_truth: bool = False) -> None:
        """Write a manifest that `samekind fit` reads, or `with_truth` one that also has the true labels.

        A library that is scored must lack them, since typed words are looked for in further columns.
        """
        rows: list[Sequence[object]] = [("path", "label", "domain", "object", "split", "truth")]
        for side, items in (("train", self.train), ("test", self.test)):
            rows += [(i.path, i.label, i.domain, i.object, side, self.truth[i.path]) for i in items]
        write_table(file, rows if with_truth else [row[:-1] for row in rows], [], overwrite=True)


@dataclass(frozen=True)
class Setup:
    """What all runs of an experiment share."""

    data: str
    items: Sequence[Item]
    """All items, with their true labels."""
    output: Path
    encoder_name: str | None = None
    runtime: str | None = None
    finetune: str | None = None
    settings: Mapping[str, object] = field(default_factory=dict)
    """Settings for every method that has them."""
    paper: str | None = None
    """`roda` or `rono` in their experiments. End to end, all methods get its backbone and optimiser."""
    progress: Progress = SILENT

    def split(self, run: Run, seed: int) -> Split:
        """Corrupt the labels of all domains at once, so that every method and domain pair gets the same."""
        random = np.random.default_rng(seed)
        classes = sorted({str(item.label) for item in self.items})
        unseen = set(classes[len(classes) - len(classes) // 3 :]) if run.hides_classes else set()
        if run.task in _OPEN_SET_TASKS:
            unseen = set(random.permutation(classes)[: len(classes) // 4].tolist())
        train = [item for item in self.items if not item.held_out and item.label not in unseen]
        if run.pictures is not None:
            pictures = [item.path for item in train if item.kind == "image"]
            left_out = {pictures[row] for row in random.permutation(len(pictures))[run.pictures :]}
            train = [item for item in train if item.path not in left_out]
        labels = self._corrupted_labels(train, run.noise, random)
        return Split(
            train=[replace(item, label=label) for item, label in zip(train, labels, strict=True)],
            test=[item for item in self.items if item.held_out],
            truth={item.path: item.label for item in self.items},
            unseen_classes=unseen,
        )

    def split_name(self, run: Run, seed: int) -> str:
        """A file name that differs whenever `split` does."""
        own_labels = list((run.noise.labels or {}).values())
        digest = digest_of(
            [self._data_digest, own_labels, run.hides_classes, run.pictures, run.task in _OPEN_SET_TASKS]
        )
        noise = re.sub(r"[^\w.]+", "-", str(run.noise))
        return f"{self.data}-{digest[:8]}-{noise}-seed{seed}.csv"

    def configured(self, contender: Contender) -> tuple[Method, Tuning | None]:
        """The contender's method. In a paper's experiment, a neural one ranks by its features by default."""
        method_type = method_class(contender.registry_name)
        shared: dict[str, object] = {}
        known = {setting.name for setting in fields(method_type)}
        if capabilities_of(method_type).trains_network:
            known.add("preset")
            if self.paper:
                shared["ranking"] = "features"
            if self.finetune:
                known |= {setting.name for setting in fields(Tuning)}
            if self.finetune and "preset" not in {**self.settings, **dict(contender.settings)}:
                from samekind.methods.neural import RODA_TRAINING, RONO_TRAINING

                shared |= RODA_TRAINING if self.paper == "roda" else RONO_TRAINING
        shared |= {key: value for key, value in self.settings.items() if key in known}
        return configure(contender.registry_name, shared | dict(contender.settings), self.finetune)

    def has_epochs(self, contender: Contender) -> bool:
        """Whether each epoch can be scored. The `blend` ranking is fitted only after the last epoch."""
        method, _ = self.configured(contender)
        return capabilities_of(method).trains_network and vars(method)["ranking"] == "features"

    def feature_survey(self, items: Sequence[Item]) -> Survey:
        """Which of the items' features are cached, and which are still to be made."""
        paths, hashed = [item.path for item in items], self.survey
        known = {(path, hashed.stamps[path]): hashed.digests[path] for path in paths}
        return self.encoder.survey(paths, known)

    def encode(self, items: Sequence[Item]) -> Encoded:
        """The frozen encoder's features of the items, in their order."""
        survey = self.feature_survey(items)
        encoded = self.encoder.encode(survey, [item.path for item in items])
        check_readable(survey)
        return encoded

    @cached_property
    def encoder(self) -> Encoder:
        weights = starting_weights(self.encoder_name, self.paper or DEFAULT_METHOD, self.finetune)
        return Encoder(weights, self.progress, "torch" if self.finetune else self.runtime)

    @cached_property
    def survey(self) -> Survey:
        """The digests of all files, which are hashed once for all runs."""
        survey = Survey.of([item.path for item in self.items], {}, Workers(progress=self.progress))
        check_readable(survey)
        return survey

    @cached_property
    def _data_digest(self) -> str:
        digests = self.survey.digests
        return digest_of([(digests[i.path], i.label, i.domain, i.object, i.held_out) for i in self.items])

    @cached_property
    def _pixels(self) -> dict[Path, Floats]:
        return standardised_pixels([item for item in self.items if not item.held_out], self.progress)

    def _corrupted_labels(
        self, train: Sequence[Item], noise: Noise, random: np.random.Generator
    ) -> list[str]:
        labels, objects = [str(item.label) for item in train], [item.object for item in train]
        if noise.labels is not None:
            owners = dict.fromkeys(item.object or item.path for item in train)
            kept = {owner for owner in owners if random.random() < noise.rate}
            return [noise.labels[i.path] if (i.object or i.path) in kept else str(i.label) for i in train]
        if noise.kind == "instance":
            pixels = [self._pixels[item.path] for item in train]
            return corrupt_by_features(labels, pixels, noise.rate, random, objects)
        return corrupt(labels, cast(Literal["sym", "pair"], noise.kind), noise.rate, random, objects)


def check_readable(survey: Survey) -> None:
    """Refuse data with an unreadable file, since figures without that file would not be comparable."""
    for path, reason in survey.unreadable.items():
        raise InputError(f"{path} cannot be read: {reason}.")


def digest_of(value: object) -> str:
    """A short hash of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]
