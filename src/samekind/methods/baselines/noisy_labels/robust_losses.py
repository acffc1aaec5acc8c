"""Losses that a wrong label pulls on less than on cross entropy."""

from dataclasses import dataclass

from torch import Tensor

from samekind.methods.baselines.cross_entropy import CrossEntropy


def label_chances(logits: Tensor, labels: Tensor) -> Tensor:
    """p_y. Shapes: (batch, classes), (batch,) -> (batch,)."""
    return logits.softmax(dim=1).gather(1, labels[:, None])[:, 0]


def mae_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """Each item's ‖p − e_y‖₁ = 2(1 − p_y)."""
    return 2 * (1 - label_chances(logits, labels))


def gce_loss(logits: Tensor, labels: Tensor, q: float) -> Tensor:
    """Each item's (1 − p_y^q) / q: cross entropy as q falls to 0, and half the MAE at 1."""
    return (1 - label_chances(logits, labels).clamp(min=1e-7) ** q) / q


@dataclass(frozen=True)
class MAE(CrossEntropy):
    """Mean absolute error. Its sum over all labels is constant, so symmetric noise moves no minimum."""

    def losses(self, logits: Tensor, labels: Tensor) -> Tensor:
        return mae_loss(logits, labels)


@dataclass(frozen=True)
class GCE(CrossEntropy):
    """Generalised cross entropy, untruncated."""

    q: float = 0.7

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require("q", 0 < self.q <= 1, "above 0 and at most 1")

    def losses(self, logits: Tensor, labels: Tensor) -> Tensor:
        return gce_loss(logits, labels, self.q)
