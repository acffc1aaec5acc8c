"""Robust DivideMix (Zhang et al., TPAMI 2024): DivideMix with label perturbation and a Bayesian mixture."""

from dataclasses import dataclass

from sklearn.mixture import BayesianGaussianMixture
from torch import Tensor

from samekind.methods.baselines.noisy_labels.dividemix import MIXTURE, DivideMix, clean_probabilities
from samekind.methods.neural import Supervision
from samekind.methods.settings import Count, NonNegative


def perturbed_labels(logits: Tensor, one_hot: Tensor, step: float) -> Tensor:
    """The labels argmax(e_y − λ·ln p), after one step up the loss, which undoes adversarial label noise."""
    return (one_hot - step * logits.log_softmax(dim=1)).argmax(dim=1)


@dataclass(frozen=True)
class RobustDivideMix(DivideMix):
    """Robust DivideMix (Zhang et al., TPAMI 2024). Its first division is made on perturbed labels."""

    confidence_penalty: bool = True
    perturbation: NonNegative = 0.2
    """The size λ of the step that perturbs the labels."""
    mixture_iterations: Count = 20

    def divide(self, logits: Tensor, given: Supervision, epoch: int, earlier: Tensor | None = None) -> Tensor:
        is_first = epoch == self.warm_up_epochs + 1
        labels = perturbed_labels(logits, given.one_hot(), self.perturbation) if is_first else given.labels
        mixture = BayesianGaussianMixture(max_iter=self.mixture_iterations, **MIXTURE)
        p_clean = clean_probabilities(logits, labels, given, mixture)
        # scikit-learn sets this in `fit`, which is skipped where all the losses are equal.
        converged = getattr(mixture, "converged_", True)
        return p_clean if is_first or earlier is None or converged else earlier
