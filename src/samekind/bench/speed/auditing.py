"""Audits of many made-up features, against cleanlab over a logistic regression in five folds."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from samekind.arrays import Bools, unit
from samekind.bench.extras import require
from samekind.bench.speed.measuring import Row, Setting, timed
from samekind.bench.speed.synthetic import Collection, made_up
from samekind.evaluation import score_audit
from samekind.methods.learning import learn

Doubts = tuple[Any, Bools]
"""A score that is higher for a likelier mistake, and the flags."""


def audit(setting: Setting) -> Iterator[Row]:
    data = made_up(items := setting.size(50_000), _classes(items, 100))
    (seconds, ours), (peer_seconds, theirs) = timed(_ours, data), timed(_cleanlab, data)
    seconds = (seconds + timed(_ours, data)[0]) / 2  # before and after the peer
    everything = np.ones(items, dtype=bool)
    yield Row(
        f"audit of {items:,} items in {data.truth.max() + 1} classes",
        f"{seconds:.0f} s; {_scores(data, ours, everything)}",
        f"cleanlab: {peer_seconds:.0f} s; {_scores(data, theirs, everything)}",
        f"{seconds / peer_seconds:.2f} of its time",
    )


def tail(setting: Setting) -> Iterator[Row]:
    items = setting.size(100_000)
    few, many = _classes(items, 100), _classes(items, 1000)
    data = made_up(items, many, long_tailed=True)
    usual, (seconds, ours) = timed(_ours, made_up(items, few, long_tailed=True))[0], timed(_ours, data)
    work = f"fit of {items:,} items in {many:,} long-tailed classes"
    yield Row(
        work, f"{seconds:.0f} s", f"in {few} classes: {usual:.0f} s", f"{seconds / usual:.1f} times as long"
    )
    peer_seconds, theirs = timed(_cleanlab, data)
    sizes = np.bincount(data.truth, minlength=many)
    is_tail = (sizes <= np.median(sizes))[data.labels]
    for half, rows in (("larger", ~is_tail), ("smaller", is_tail)):
        yield Row(
            f"its audit of labels that name the {half} half of the classes",
            _scores(data, ours, rows),
            f"cleanlab, in {peer_seconds:.0f} s: {_scores(data, theirs, rows)}",
            f"{(data.labels != data.truth)[rows].mean():.0%} of these are wrong",
        )


def _classes(items: int, usual: int) -> int:
    """Fewer for a short trial, in whole families."""
    return min(usual, max(items // 1000, 1) * 10)


def _ours(data: Collection) -> Doubts:
    model = learn(data.features, data.labels, data.domains)
    return model.p_wrong, model.flagged


def _cleanlab(data: Collection) -> Doubts:
    from sklearn.linear_model import LogisticRegression

    means = np.stack([data.features[data.domains == one].mean(axis=0) for one in np.unique(data.domains)])
    learner = require("cleanlab.classification").CleanLearning(LogisticRegression(C=3), cv_n_folds=5, seed=1)
    issues = learner.find_label_issues(unit(data.features - means[data.domains]), data.labels)
    return 1 - issues["label_quality"].to_numpy(), issues["is_label_issue"].to_numpy()


def _scores(data: Collection, doubts: Doubts, rows: Bools) -> str:
    wrong, flagged = (data.labels != data.truth)[rows], doubts[1][rows]
    scores = score_audit(wrong, doubts[0][rows], flagged)
    return (
        f"AP {100 * (scores.average_precision or 0):.1f}, F1 {100 * (scores.f1 or 0):.1f}, "
        f"{flagged[~wrong].mean():.1%} of right labels flagged"
    )
