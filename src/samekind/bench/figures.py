"""The figures that a run records about a fit: how well it audits its labels, and how well it searches.

All are in percent. One that is not defined for the data, such as audit AP on true labels, is left out.
"""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from samekind.arrays import Floats
from samekind.bench.cells import Run
from samekind.bench.fits import domain_numbers, fit_end_to_end, fit_on_features
from samekind.bench.protocol import Setup, Split
from samekind.collection import Item
from samekind.evaluation import Evaluation, score_audit, score_retrieval
from samekind.evaluation.retrieval import mean_of
from samekind.library.outputs import writing
from samekind.methods.model import Model
from samekind.methods.samples import ABSENT
from samekind.training.launch import is_first_process

Figures = dict[str, float]
Shares = dict[str, float | None]
"""Figures from 0 to 1, with None for those that are not defined."""


def measure_fit(setup: Setup, run: Run, split: Split, seed: int, epochs_file: Path) -> Figures:
    """Fit and score. End to end, `epochs_file` keeps the scores of the epochs that a checkpoint skips."""
    epochs = json.loads(epochs_file.read_bytes()) if epochs_file.exists() else {}

    def after_epoch(epoch: int, vectors: Floats) -> None:
        epochs[str(epoch)] = _map_by_pair(_retrieval(split.test, vectors))
        if setup.finetune:
            save_json(epochs_file, epochs)

    method, tuning = setup.configured(run.contender)
    if tuning:
        model, features = fit_end_to_end(setup, method, tuning, split, seed, after_epoch)
    else:
        scores_epochs = run.task == "fit" and split.test and setup.has_epochs(run.contender)
        model, features = fit_on_features(setup, method, split, seed, after_epoch if scores_epochs else None)

    shares = _search_shares(model, split, features, epochs) if split.test else {}
    if run.task == "fit":  # a trial may not see the true labels
        shares |= audit_shares(split, model.p_wrong, model.flagged, model.suggested_labels)
        shares["estimated"] = model.estimated_noise
        if model.estimated_noise is not None:
            shares["estimated − wrong"] = model.estimated_noise - (shares["wrong"] or 0)
    return percentages(shares)


def audit_shares(split: Split, p_wrong: ArrayLike, flagged: ArrayLike, suggested: Sequence[object]) -> Shares:
    """Score the verdicts on the training items. `relabelled a` is the precision of domain a's new labels."""
    given = np.array([item.label for item in split.train])
    truth = np.array([split.truth[item.path] for item in split.train])
    domains = np.array([item.domain for item in split.train])
    scores = score_audit(given != truth, p_wrong, np.asarray(flagged))
    is_right, is_changed = np.array(suggested) == truth, np.array(suggested) != given
    shares: Shares = {
        "wrong": scores.wrong,
        "flagged": scores.flagged,
        "AP": scores.average_precision,
        "F1": scores.f1,
        "right afterwards": mean_of(is_right),
    }
    for domain in np.unique(domains):
        shares[f"relabelled {domain}"] = mean_of(is_right[is_changed & (domains == domain)])
    return shares


def _search_shares(
    model: Model, split: Split, features: Floats, epochs: Mapping[str, Mapping[str, float]]
) -> Shares:
    """Score the test items as queries for each other. `last a>b` is the mAP of domain a's queries in b."""
    test, domains = split.test, domain_numbers(split.test, model.domains)
    vectors = model.space.embed(features, domains)
    without_domains = model.space.embed(features, np.full(len(test), ABSENT))
    seen = [row for row, item in enumerate(test) if item.label not in split.unseen_classes]
    unseen = [row for row, item in enumerate(test) if item.label in split.unseen_classes]

    def among(rows: list[int], embedded: Floats) -> Evaluation:
        return _retrieval([test[row] for row in rows], embedded[rows])

    evaluation = among(seen, vectors)
    shares: Shares = {
        "mAP": overall_map(evaluation),
        "mAP, all pairs": mean_of([pair.map for pair in evaluation.pairs]),
        "mAP, domains inferred": overall_map(among(seen, without_domains)),
        "mAP, unseen classes": overall_map(among(unseen, vectors)),
        "own object in the first 10": _own_object_recall(test, vectors),
    }
    for pair, last in _map_by_pair(evaluation).items():
        shares[f"last {pair}"] = last
        shares[f"best {pair}"] = max([last, *(scores[pair] for scores in epochs.values())])
        shares |= {f"epoch {number} {pair}": scores[pair] for number, scores in epochs.items()}
    predicted = np.array(model.classes)[model.space.probabilities(features, domains).argmax(axis=1)]
    is_right = predicted == [item.label for item in test]
    for number, domain in enumerate(model.domains):
        shares[f"accuracy {domain}"] = mean_of(is_right[domains == number])
    return shares


def _retrieval(items: Sequence[Item], vectors: Floats) -> Evaluation:
    return score_retrieval(vectors, [str(item.label) for item in items], [str(item.domain) for item in items])


def _map_by_pair(evaluation: Evaluation) -> dict[str, float]:
    return {f"{pair.from_domain}>{pair.in_domain}": pair.map for pair in evaluation.pairs}


def overall_map(evaluation: Evaluation) -> float | None:
    """The mAP across domains or, where there is only one domain, within it."""
    return evaluation.map_within if evaluation.map_cross is None else evaluation.map_cross


def _own_object_recall(items: Sequence[Item], vectors: Floats) -> float | None:
    """How often an item has its own object among its first ten hits in another domain."""
    if not any(item.object for item in items):
        return None
    objects = [item.object or str(item.path) for item in items]
    pairs = score_retrieval(vectors, objects, [str(item.domain) for item in items], k=10).pairs
    return mean_of([pair.recall for pair in pairs if pair.from_domain != pair.in_domain])


def percentages(shares: Shares) -> Figures:
    return {name: 100 * float(share) for name, share in shares.items() if share is not None}


def save_json(file: Path, value: object) -> None:
    """Write a file whole or not at all. Of several processes that train as one, only the first writes."""
    if is_first_process():
        with writing(file, [], overwrite=True) as output:
            output.write(json.dumps(value, indent=1).encode())
