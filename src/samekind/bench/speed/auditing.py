"""The time and quality of audits of many synthetic features, against cleanlab."""

from collections.abc import Iterator

import numpy as np

from samekind.arrays import Bools
from samekind.bench.peer import Cleanlab, LabelIssues
from samekind.bench.speed.measuring import Row, Setting, timed
from samekind.bench.speed.synthetic import Collection, made_up
from samekind.evaluation import score_audit
from samekind.methods.learning import learn, make_dataset
from samekind.methods.model import Model


def audit(setting: Setting) -> Iterator[Row]:
    """Audit classes of equal size under symmetric noise."""
    items = setting.size(50_000)
    data = made_up(items, _classes(items, 100))
    seconds, ours = timed(_ours, data)
    peer_seconds, theirs = timed(_cleanlab, data)
    seconds = (seconds + timed(_ours, data)[0]) / 2  # before and after the peer
    everything = np.ones(items, dtype=bool)
    yield Row(
        f"audit of {items:,} items in {data.truth.max() + 1} classes",
        f"{seconds:.0f} s; {_scores(data, ours, everything)}",
        f"cleanlab: {peer_seconds:.0f} s; {_scores(data, theirs, everything)}",
        f"{seconds / peer_seconds:.2f} of its time",
    )


def tail(setting: Setting) -> Iterator[Row]:
    """Audit a long tail of classes that are mistaken for their look-alikes."""
    items = setting.size(100_000)
    few, many = _classes(items, 100), _classes(items, 1000)
    data = made_up(items, many, long_tailed=True)
    usual, _ = timed(_ours, made_up(items, few, long_tailed=True))
    seconds, ours = timed(_ours, data)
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
    """The usual number of classes or, for few items, fewer whole families of them."""
    return min(usual, max(items // 1000, 1) * 10)


def _ours(data: Collection) -> Model:
    return learn(data.features, data.labels, data.domains)


def _cleanlab(data: Collection) -> LabelIssues:
    dataset = make_dataset(data.features, data.labels, data.domains, None, None, None, seed=1)
    return Cleanlab().audit(dataset.samples, seed=1)


def _scores(data: Collection, verdicts: Model | LabelIssues, rows: Bools) -> str:
    wrong, flagged = (data.labels != data.truth)[rows], verdicts.flagged[rows]
    scores = score_audit(wrong, verdicts.p_wrong[rows], flagged)
    return (
        f"AP {100 * (scores.average_precision or 0):.1f}, F1 {100 * (scores.f1 or 0):.1f}, "
        f"{flagged[~wrong].mean():.1%} of right labels flagged"
    )
