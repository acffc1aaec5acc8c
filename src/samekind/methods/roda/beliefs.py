"""From RoDA's divisions and relabellings to a belief about each item's class. The paper has no audit."""

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding_bag, normalize

from samekind.methods.beliefs import label_likelihoods
from samekind.methods.neural import Supervision
from samekind.methods.roda.neighbours import NOBODY


def judges_prediction(probabilities: Tensor, judges: Tensor, fallback: Tensor) -> Tensor:
    """The mean prediction for each item's judges, or its row of `fallback` where it has none.

    Shapes: (N, classes), (N, k), (N, classes) -> (N, classes).
    """
    present = judges != NOBODY
    shares = normalize(present.to(probabilities.dtype), p=1, dim=1)
    mean = embedding_bag(judges.clamp(min=0), probabilities, mode="sum", per_sample_weights=shares)
    return torch.where(present.any(dim=1, keepdim=True), mean, fallback)


class Tally(nn.Module):
    """Averages what every peer makes of each item in every epoch.

    The last epoch alone would not do: by then a network echoes its own earlier decisions.
    """

    _rounds: Tensor
    _clean_share: Tensor
    _looks: Tensor

    def __init__(self, given: Supervision) -> None:
        super().__init__()
        self._given = given
        self._one_hot = given.one_hot()
        self.register_buffer("_rounds", torch.tensor(0))
        self.register_buffer("_clean_share", self._one_hot.new_zeros(len(self._one_hot), 1))
        self.register_buffer("_looks", torch.zeros_like(self._one_hot))

    def add(self, clean: Tensor, soft_labels: Tensor, probabilities: Tensor, judges: Tensor) -> None:
        """Shapes: (N,), (N, classes), (N, classes), (N, k)."""
        targets = torch.where(clean[:, None], self._one_hot, soft_labels)
        looks = (judges_prediction(probabilities, judges, targets) + soft_labels) / 2
        self._rounds += 1
        self._looks.lerp_(looks, 1 / int(self._rounds))
        self._clean_share.lerp_(clean[:, None].to(looks.dtype), 1 / int(self._rounds))

    def beliefs(self) -> Tensor:
        """Bayes' rule: how much an item looks like a class, times how often that class gets its label."""
        labelled = self._given.labelled
        repaired = torch.lerp(self._looks, self._one_hot, self._clean_share)
        likelihoods = label_likelihoods(repaired[labelled], self._one_hot[labelled])
        weights = self._looks.clone()
        weights[labelled] *= likelihoods.T[self._given.labels[labelled]]
        return self._given.with_reviews(normalize(weights, p=1, dim=1))
