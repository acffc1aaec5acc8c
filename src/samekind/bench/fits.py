"""Fit a method on a split's training items, on cached features or end to end. Test items are only encoded."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, cast

import numpy as np

from samekind.arrays import Floats, Ints, unit
from samekind.bench.code_digest import code_digest
from samekind.bench.peer import LearnedWithIssues
from samekind.bench.protocol import Setup, Split
from samekind.collection import Item
from samekind.encoders.backbones import WIDTH
from samekind.methods.learning import make_dataset, to_model
from samekind.methods.method import Method
from samekind.methods.model import Model
from samekind.methods.samples import ABSENT
from samekind.methods.tables import Columns
from samekind.methods.tuning import Tuning

AfterEpoch = Callable[[int, Floats], None]
"""A callback that gets an epoch's number and the test items' vectors at its end."""


def domain_numbers(items: Sequence[Item], domains: Sequence[str]) -> Ints:
    """The position of each item's domain among the fitted ones, or ABSENT, which has the space infer it."""
    return np.array([domains.index(item.domain) if item.domain in domains else ABSENT for item in items])


def fit_on_features(
    setup: Setup, method: Method, split: Split, seed: int, after_epoch: AfterEpoch | None
) -> tuple[Model, Floats]:
    """Fit on the frozen encoder's features, and return the model and the test items' features."""
    train = split.train
    encoded = setup.encode([*train, *split.test])
    features, test_features = np.split(encoded.features, [len(train)])
    columns = Columns(encoded.parts, by_width=False)
    dataset = make_dataset(
        features,
        labels=[item.label for item in train],
        domains=[item.domain for item in train],
        objects=[item.object for item in train],
        reviewed=None,
        kinds=[item.kind for item in train],
        seed=seed,
    ).prepared_for(method, columns, encoded.blocks, setup.encoder.encode_class_names, seed)
    if after_epoch:
        domains = domain_numbers(split.test, dataset.domains)
        learned = cast(Any, method).fit(
            dataset.samples,
            seed,
            setup.progress,
            lambda epoch, space: after_epoch(
                epoch, replace(space, fusion=dataset.fusion).embed(test_features, domains)
            ),
        )
    else:
        learned = method.fit(dataset.samples, seed, setup.progress)
    model = to_model(dataset, learned, columns)
    if isinstance(learned, LearnedWithIssues):
        model = replace(
            model,
            p_wrong=learned.issues.p_wrong,
            flagged=learned.issues.flagged,
            suggested_labels=[model.classes[number] for number in learned.issues.suggested],
            estimated_noise=None,
        )
    return model, test_features


def fit_end_to_end(
    setup: Setup, method: Method, tuning: Tuning, split: Split, seed: int, after_epoch: AfterEpoch
) -> tuple[Model, Floats]:
    """Train the backbones too, and return the model and the test items' features from those backbones."""
    from samekind.methods.end_to_end import Finetuner
    from samekind.methods.neural import maps_of

    train, test = split.train, split.test
    finetuner = Finetuner.of(method, setup.encoder.weights, tuning, train, setup.progress)
    inputs = finetuner.inputs(test, [setup.survey.digests[item.path] for item in test])
    domains = domain_numbers(test, sorted({str(item.domain) for item in train}))

    def embed_test_items(epoch: int, networks: Sequence[Any]) -> None:
        by_network = unit(finetuner.features(networks, inputs).reshape(len(test), -1, WIDTH))
        vectors, maps = unit(by_network.reshape(len(test), -1)), maps_of(networks)
        after_epoch(epoch, vectors if maps is None else maps.apply(vectors, domains))

    digests = [setup.survey.digests[item.path] for item in train]
    checkpoints = setup.output / "checkpoints" / code_digest(type(method))
    outcome = finetuner.train(train, digests, [False] * len(train), seed, checkpoints, embed_test_items)
    test_features = finetuner.features(outcome.networks, inputs)
    outcome.checkpoint.unlink(missing_ok=True)
    return outcome.model, test_features
