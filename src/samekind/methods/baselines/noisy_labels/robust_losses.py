"""MAE and GCE (Zhang and Sabuncu, NeurIPS 2018): losses that are robust to wrong labels."""

from dataclasses import dataclass

from torch import Tensor

from samekind.methods.baselines.cross_entropy import CrossEntropy
from samekind.methods.settings import PositiveShare
from samekind.methods.tensors import label_probabilities


def mae_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """Each item's mean absolute error, ‖p − e_y‖₁ = 2(1 − p_y)."""
    return 2 * (1 - label_probabilities(logits, labels))


def gce_loss(logits: Tensor, labels: Tensor, q: float) -> Tensor:
    """Each item's (1 − p_y^q) / q, which is cross entropy as q falls to 0, and half the MAE at 1."""
    return (1 - label_probabilities(logits, labels).clamp(min=1e-7) ** q) / q


@dataclass(frozen=True)
class MAE(CrossEntropy):
    """Mean absolute error. Its sum over all labels is constant, so symmetric noise moves no minimum."""

    def losses(self, logits: Tensor, labels: Tensor) -> Tensor:
        return mae_loss(logits, labels)


@dataclass(frozen=True)
class GCE(CrossEntropy):
    """Generalised cross entropy (Zhang and Sabuncu, NeurIPS 2018), without truncation."""

    q: PositiveShare = 0.7

    def losses(self, logits: Tensor, labels: Tensor) -> Tensor:
        return gce_loss(logits, labels, self.q)
