"""Small operations on tensors that several neural methods need."""

from torch import Tensor


def at_labels(scores: Tensor, labels: Tensor) -> Tensor:
    """Each row's entry for its label. Shapes: (batch, classes), (batch,) -> (batch,)."""
    return scores.gather(1, labels[:, None])[:, 0]


def label_probabilities(logits: Tensor, labels: Tensor) -> Tensor:
    """p_y, the probability of each item's label. Shapes: (batch, classes), (batch,) -> (batch,)."""
    return at_labels(logits.softmax(dim=1), labels)


def sum_by_group(rows: Tensor, groups: Tensor, count: int | None = None) -> Tensor:
    """The sum of each group's rows. By default the highest group is the last.

    Shapes: (N, width), (N,) -> (count, width).
    """
    count = int(groups.max()) + 1 if count is None else count
    return rows.new_zeros(count, rows.shape[1]).index_add(0, groups, rows)
