"""A method on a bench's items: on cached features, or end to end. The test items are only ever embedded."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

import numpy as np

from samekind.arrays import Floats, unit
from samekind.collection import Item
from samekind.encoders import Encoder, Known, Survey, Weights
from samekind.encoders.backbones import WIDTH
from samekind.errors import InputError
from samekind.methods.capabilities import capabilities_of
from samekind.methods.learning import Model, make_dataset, to_model
from samekind.methods.method import Method
from samekind.methods.tables import Columns
from samekind.methods.tuning import Tuning
from samekind.progress import Progress

AfterEpoch = Callable[[int, Floats], None]
"""Told the epoch, and the test items' vectors by the networks' features."""


@dataclass(frozen=True)
class Fitted:
    model: Model
    vectors: Floats
    """Of the test items."""
    guesses: list[str]
    """Their likeliest classes."""

    @classmethod
    def of(cls, model: Model, features: Floats, test: Sequence[Item]) -> "Fitted":
        domains = np.array([model.domains.index(item.domain) for item in test])
        likeliest = model.space.probabilities(features, domains).argmax(axis=1)
        return cls(
            model, model.space.embed(features, domains), [model.classes[number] for number in likeliest]
        )


def check_readable(survey: Survey) -> None:
    for path, reason in survey.unreadable.items():
        raise InputError(f"{path} cannot be read: {reason}.")


def fit_on_features(
    method: Method,
    encoder: Encoder,
    known: Known,
    train: Sequence[Item],
    test: Sequence[Item],
    seed: int,
    after_epoch: AfterEpoch | None,
    progress: Progress,
) -> Fitted:
    paths = [item.path for item in (*train, *test)]
    encoded = encoder.encode(survey := encoder.survey(paths, known), paths)
    check_readable(survey)
    rows, test_rows = np.split(encoded.features, [len(train)])
    labels, domains, objects, kinds = (
        [getattr(i, role) for i in train] for role in ("label", "domain", "object", "kind")
    )
    columns = Columns(encoded.parts, by_width=False)
    dataset = make_dataset(rows, labels, domains, objects, None, kinds, seed).prepared_for(
        method, columns, encoder.encode_class_names
    )
    if after_epoch and capabilities_of(method).trains_network:
        numbers = np.array([dataset.domains.index(item.domain) for item in test])
        learned = cast(Any, method).fit(
            dataset.samples,
            seed,
            progress,
            lambda epoch, space: after_epoch(epoch, space.embed(test_rows, numbers)),
        )
    else:
        learned = method.fit(dataset.samples, seed, progress)
    return Fitted.of(to_model(dataset, learned, columns), test_rows, test)


def fit_end_to_end(
    method: Method,
    weights: Weights,
    tuning: Tuning,
    train: Sequence[Item],
    digests: Sequence[str],
    test: Sequence[Item],
    seed: int,
    checkpoints: Path,
    after_epoch: AfterEpoch,
    progress: Progress,
) -> Fitted:
    from samekind.methods.end_to_end import Finetuner
    from samekind.methods.neural import maps_of

    finetuner = Finetuner.of(method, weights, tuning, train, progress)
    inputs, names = finetuner.inputs(test), sorted({str(item.domain) for item in train})
    domains = np.array([names.index(str(item.domain)) for item in test])

    def watch(epoch: int, networks: Sequence[Any]) -> None:
        by_peer = unit(finetuner.features(networks, inputs).reshape(len(test), -1, WIDTH))
        vectors, maps = unit(by_peer.reshape(len(test), -1)), maps_of(networks)
        after_epoch(epoch, vectors if maps is None else maps.apply(vectors, domains))

    outcome = finetuner.train(train, digests, [False] * len(train), seed, checkpoints, watch)
    fitted = Fitted.of(outcome.model, finetuner.features(outcome.networks, inputs), test)
    outcome.checkpoint.unlink(missing_ok=True)
    return fitted
