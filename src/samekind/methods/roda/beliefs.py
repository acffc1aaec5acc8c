"""Beliefs about each item's class, from RoDA's divisions and soft labels. The paper has no audit."""

import torch
from torch import Tensor
from torch.nn.functional import embedding_bag, normalize

from samekind.methods.beliefs import MeanPredictions, transition_matrix
from samekind.methods.neural import Supervision
from samekind.methods.roda.neighbours import NO_NEIGHBOUR


def neighbours_prediction(probabilities: Tensor, neighbours: Tensor, fallback: Tensor) -> Tensor:
    """The mean prediction for each item's neighbours, or its row of `fallback` where it has none.

    Shapes: (N, classes), (N, k), (N, classes) -> (N, classes).
    """
    present = neighbours != NO_NEIGHBOUR
    shares = normalize(present.to(probabilities.dtype), p=1, dim=1)
    mean = embedding_bag(neighbours.clamp(min=0), probabilities, mode="sum", per_sample_weights=shares)
    return torch.where(present.any(dim=1, keepdim=True), mean, fallback)


class MeanDivision(MeanPredictions):
    """The mean, over the peers and the epochs, of each item's predicted class and of whether it was clean."""

    _clean_share: Tensor

    def __init__(self, given: Supervision) -> None:
        super().__init__(given)
        self._one_hot = given.one_hot()
        self.register_buffer("_clean_share", self._one_hot.new_zeros(len(self._one_hot), 1))

    def add(self, clean: Tensor, soft_labels: Tensor, probabilities: Tensor, neighbours: Tensor) -> None:
        """Take in one peer's division of one epoch. Shapes: (N,), (N, classes), (N, classes), (N, k)."""
        targets = torch.where(clean[:, None], self._one_hot, soft_labels)
        weight = self.include((neighbours_prediction(probabilities, neighbours, targets) + soft_labels) / 2)
        self._clean_share.lerp_(clean[:, None].to(soft_labels.dtype), weight)

    def beliefs(self) -> Tensor:
        """Each item's posterior: its mean predicted probabilities times the likelihood of its label."""
        labelled = self._given.labelled
        repaired = torch.lerp(self.pred_probs, self._one_hot, self._clean_share)
        transition = transition_matrix(repaired[labelled], self._one_hot[labelled])
        joint = self.pred_probs.clone()
        joint[labelled] *= transition.T[self._given.labels[labelled]]
        return self._given.with_reviews(normalize(joint, p=1, dim=1))
