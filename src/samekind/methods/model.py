"""What `learn` returns: a fitted space, and the verdicts on the labels."""

import os
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from samekind.arguments import checked
from samekind.arrays import Bools, Doubles, Floats, Ints, normalised
from samekind.methods.model_file import read_model, write_model
from samekind.methods.names import checked_names, name_numbers
from samekind.methods.noise import NoiseModel
from samekind.methods.prediction import check_can_classify, classify, is_calibrated
from samekind.methods.samples import ABSENT
from samekind.methods.spaces import Space
from samekind.methods.tables import Columns, Features


@dataclass(frozen=True)
class Classified:
    """What `Model.predict` returns. Its first three fields have an entry for each item."""

    labels: list[Any]
    """Each item's likeliest class."""
    confidence: Doubles
    """The probability that the label is right, if the item is of any of the classes."""
    known: Bools
    """Whether the item looks like one of the classes at all."""
    calibrated: bool
    """Whether the confidence is calibrated. If not, it is the classifier's own probability."""


@dataclass(frozen=True)
class Model:
    """A fitted space, and the verdict on each item that it was fitted on. `learn` returns one.

    >>> from samekind import learn
    >>> features = np.repeat(np.eye(3), 20, axis=0) + np.random.default_rng(0).normal(0, 0.1, (60, 3))
    >>> model = learn(features, ["cup"] * 20 + ["pen"] * 20 + ["key"] * 20)
    >>> model.classes, model.beliefs.shape
    (['cup', 'key', 'pen'], (60, 3))
    >>> scores = model.embed(features) @ model.embed([[0.0, 1.0, 0.0]])[0]
    >>> model.suggested_labels[scores.argmax()]
    'pen'
    """

    space: Space
    classes: list[Any]
    domains: list[Any]
    beliefs: Floats
    """(N, classes): how likely each class is to be the item's true one."""
    p_wrong: NDArray[np.float64]
    """(N,): how likely the given label is to be wrong. It is 0 for an unlabelled item."""
    flagged: Bools
    """(N,): whether each label is doubtful enough for a person to review it."""
    suggested_labels: list[Any]
    """Each item's given label or, if that is flagged or absent, its likeliest other class."""
    alternative_labels: list[Any]
    """Each item's likeliest class other than its given label, or None if no other class has any belief."""
    estimated_noise: float | None
    """The expected share of wrong labels, from 0 to 1, or None if the labels could not be judged."""
    noise_range: tuple[float, float] | None
    """A 90% range for the share of wrong labels, or None if the labels could not be judged."""
    calibration_spread: float
    """About how far the log odds of `p_wrong` may be off."""
    scorer_weights: dict[str, float]
    """The weight of each scorer, for a method that combines several."""
    block_weights: dict[str, float]
    """The weight of each block of features, from 0 to 1, where there are several."""
    accuracy: float | None
    """The default method's estimate of the share of items whose true class is predicted out of fold."""
    indistinguishable: list[tuple[Any, Any]]
    """Pairs of classes that cannot be told apart, so that labels are not judged between them."""
    caveat: str | None
    """What a person should know before relying on these verdicts."""
    noise: NoiseModel | None
    """The model of the label noise, for judging later items. Only the default method keeps one."""
    _labels: Ints
    _columns: Columns

    @cached_property
    def transition(self) -> Floats:
        """(true class, given label): the share of each class's items that got each label. Rows sum to 1."""
        rows, count = np.flatnonzero(self._labels != ABSENT), len(self.classes)
        by_label = sparse.csr_array(
            (np.ones(len(rows), np.float32), (self._labels[rows], rows)), (count, len(self._labels))
        )
        return normalised((by_label @ self.beliefs).T)

    def embed(self, features: Features, domains: Iterable[Hashable] | None = None) -> Floats:
        """Unit vectors of the items, to rank by dot product. A missing or new domain is inferred."""
        return self.space.embed(*self._numbered(features, domains))

    def predict(self, features: Features, domains: Iterable[Hashable] | None = None) -> Classified:
        """Classify the items by their features. A missing or new domain is inferred.

        >>> from samekind import learn
        >>> features = np.repeat(np.eye(3), 20, axis=0) + np.random.default_rng(0).normal(0, 0.1, (60, 3))
        >>> model = learn(features, ["cup"] * 20 + ["pen"] * 20 + ["key"] * 20)
        >>> predicted = model.predict([[0.0, 1.0, 0.0]])
        >>> predicted.labels, bool(predicted.confidence[0] > 0.9), predicted.known.tolist()
        (['pen'], True, [True])
        """
        check_can_classify(len(self.classes))
        rows, numbers = self._numbered(features, domains)
        classes, confidence = classify(self.space, rows, numbers)
        labels = [self.classes[number] for number in classes]
        return Classified(
            labels, confidence, self.space.is_familiar(rows, numbers), is_calibrated(self.space)
        )

    @checked
    def save(self, file: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Write the model as one file that needs no pickle. `overwrite` replaces a file of another sort too.

        >>> from tempfile import TemporaryDirectory
        >>> from samekind import learn
        >>> features = np.repeat(np.eye(2), 20, axis=0) + np.random.default_rng(0).normal(0, 0.1, (40, 2))
        >>> with TemporaryDirectory() as folder:
        ...     learn(features, ["cup"] * 20 + ["pen"] * 20).save(f"{folder}/things.model")
        ...     Model.load(f"{folder}/things.model").predict([[0.0, 1.0]]).labels
        ['pen']
        """
        write_model(Path(file).expanduser(), vars(self), overwrite)

    @classmethod
    @checked
    def load(cls, file: str | os.PathLike[str]) -> "Model":
        """Read a model that `save` wrote. No code is run from the file."""
        return cls(**read_model(Path(file).expanduser()))

    def _numbered(self, features: Features, domains: Iterable[Hashable] | None) -> tuple[Floats, Ints]:
        """The features as a table, and the number of each row's domain, which is ABSENT if it is unknown."""
        rows = self._columns.table(features)
        names = checked_names(domains, len(rows), "domains")
        unnamed = np.array([name is None for name in names])
        return rows, np.where(unnamed, ABSENT, name_numbers(names, self.domains))
