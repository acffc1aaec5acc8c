"""Selective division: a label is clean if the network predicts it for the sample's neighbours."""

import math

import torch
from torch import Tensor

from samekind.methods.neural import Supervision
from samekind.methods.roda.neighbours import NOBODY, nearest_neighbours


def jensen_shannon(p: Tensor, q: Tensor) -> Tensor:
    """The divergence between distributions on the last axis, in bits, so that it runs from 0 to 1."""

    def entropy(distribution: Tensor) -> Tensor:
        return -torch.xlogy(distribution, distribution).sum(dim=-1) / math.log(2)

    return entropy((p + q) / 2) - (entropy(p) + entropy(q)) / 2


def label_divergence(chances: Tensor) -> Tensor:
    """From a one-hot label to a prediction that gives it this chance, on which alone it depends."""
    return jensen_shannon(chances.new_tensor([1, 0]), torch.stack([chances, 1 - chances], dim=-1))


def label_inconsistency(labels: Tensor, probabilities: Tensor, neighbours: Tensor) -> Tensor:
    """The mean divergence of each label from the predictions for its neighbours (RoDA, Eq. 4).

    It is 0 for a sample with no neighbour.

    Shapes: (N,), (N, classes), (N, k) -> (N,).
    """
    divergence = label_divergence(probabilities[neighbours, labels[:, None]])
    present = neighbours != NOBODY
    return (divergence * present).sum(dim=1) / present.sum(dim=1).clamp(min=1)


def is_clean(inconsistency: Tensor, theta: float) -> Tensor:
    """The division into clean and noisy (RoDA, Eq. 5)."""
    return inconsistency < theta


def choose_judges(features: Tensor, given: Supervision, k: int) -> Tensor:
    """The neighbours that judge each label: (N, k), padded with NOBODY.

    They come from the sample's own domain, as in the paper, where that holds k others with its label.
    A rarer label would be outvoted however right it is. Its judges come from all domains, and are no
    more than the others that carry it, so the only example of a class has none.
    """
    at_home = _others_alike(given.labels * given.domain_count + given.domains, given.objects) >= k
    judges = nearest_neighbours(features, given.objects, ~at_home, torch.ones_like(at_home), k)
    for domain in range(given.domain_count):
        pool = given.domains == domain
        queries = pool & at_home
        judges[queries] = nearest_neighbours(features, given.objects, queries, pool, k)[queries]
    allowed = _others_alike(given.labels, given.objects).masked_fill(~given.labelled, k)
    return judges.masked_fill(torch.arange(k, device=judges.device) >= allowed[:, None], NOBODY)


def _others_alike(keys: Tensor, objects: Tensor) -> Tensor:
    """For each sample, how many samples of other objects have its key."""
    _, key, with_key = keys.unique(return_inverse=True, return_counts=True)
    _, pair, with_both = (objects * len(with_key) + key).unique(return_inverse=True, return_counts=True)
    others: Tensor = with_key[key] - with_both[pair]
    return others
