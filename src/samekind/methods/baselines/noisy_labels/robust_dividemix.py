"""Robust DivideMix: DivideMix with a first division on perturbed labels, and a Bayesian mixture."""

import math
from dataclasses import dataclass

from sklearn.mixture import BayesianGaussianMixture
from torch import Tensor

from samekind.methods.baselines.noisy_labels.dividemix import MIXTURE, DivideMix, clean_chances
from samekind.methods.neural import Supervision


def perturbed_labels(logits: Tensor, one_hot: Tensor, step: float) -> Tensor:
    """argmax(e_y − λ·ln p): the labels after one step up the loss. It undoes misleading ones."""
    return (one_hot - step * logits.log_softmax(dim=1)).argmax(dim=1)


@dataclass(frozen=True)
class RobustDivideMix(DivideMix):
    confidence_penalty: bool = True
    perturbation: float = 0.2
    """λ."""
    mixture_iterations: int = 20

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require_within(0, math.inf, "perturbation")
        self._require_above_0("mixture_iterations")

    def divide(self, logits: Tensor, given: Supervision, epoch: int, earlier: Tensor | None = None) -> Tensor:
        is_first = epoch == self.warm_up_epochs + 1
        labels = perturbed_labels(logits, given.one_hot(), self.perturbation) if is_first else given.labels
        mixture = BayesianGaussianMixture(max_iter=self.mixture_iterations, **MIXTURE)
        chances = clean_chances(logits, labels, given, mixture)
        return chances if is_first or earlier is None or getattr(mixture, "converged_", True) else earlier
