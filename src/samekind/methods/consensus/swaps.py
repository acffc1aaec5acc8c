"""Detection of labels that one domain has permuted throughout, as after a wrong table of class codes.

Within that domain the labels are consistent, so EM would accept them. Only the other domains can tell. Each
label's prototype in the domain is matched to its nearest prototype in the other domains, and a cycle among
the significant mismatches is a swap. Three rules then say whether this domain is the one that is wrong:

1. If reviews in this domain have mostly confirmed the labels, it is not.
2. Otherwise the class names decide, if they are informative.
3. Otherwise it is wrong if most domains disagree with it, or if it has under half of these labels' items.
"""

import numpy as np

from samekind.arrays import Floats, Ints, unit
from samekind.methods.consensus import priors
from samekind.methods.samples import Samples
from samekind.methods.spaces import Centring
from samekind.methods.statistics import ranks_in_groups

_ENOUGH_FOR_A_PROTOTYPE = 50


def undo_swaps(samples: Samples, filed: Samples, centring: Centring, random: np.random.Generator) -> Ints:
    """The labels of `filed` with every swap undone. `samples` holds the same items after the reviews."""
    labels = filed.labels.copy()
    if filed.domain_count < 2:
        return labels
    domains = _sample_domains(filed, centring, random)
    totals = np.zeros((filed.class_count, filed.features.shape[1]), np.float32)
    for domain in domains:
        totals[domain.classes] += domain.prototypes
    swaps = [(domain, cycle) for domain in domains for cycle in domain.find_cycles(totals)]
    # For each class, the domains that agree with the others less those that do not.
    majority = np.bincount(np.concatenate([domain.classes for domain in domains]))
    for domain, cycle in swaps:
        majority[domain.classes[cycle]] -= 2

    for domain, cycle in swaps:
        classes = domain.classes[cycle]
        has_label = np.isin(filed.labels, classes)
        members = has_label & (filed.domains == domain.number) & ~filed.reviewed
        reviews = members & samples.reviewed
        is_confirmed = 2 * (reviews & (samples.labels == filed.labels)).sum() > reviews.sum()
        is_wrong = domain.names_say_wrong(cycle)
        if is_wrong is None:
            is_wrong = bool((majority[classes] > 0).all() or 2 * members.sum() < has_label.sum())
        if is_wrong and not is_confirmed:
            for label, true_class in zip(classes, np.roll(classes, -1), strict=True):
                labels[members & (filed.labels == label)] = true_class
    return labels


def _sample_domains(samples: Samples, centring: Centring, random: np.random.Generator) -> list["_Domain"]:
    """Each domain that has labels, represented by a random sample of the items of each label."""
    rows = np.flatnonzero(samples.labelled)
    groups = samples.domains[rows] * samples.class_count + samples.labels[rows]
    rows = rows[ranks_in_groups(groups, random.random(len(rows))) < _ENOUGH_FOR_A_PROTOTYPE]
    domains = samples.domains[rows]
    return [_Domain(samples, centring, rows[domains == domain]) for domain in np.unique(domains)]


class _Domain:
    """The prototypes of one domain's labels that have enough items. Cycles hold indices into `classes`."""

    def __init__(self, samples: Samples, centring: Centring, rows: Ints) -> None:
        self.number = samples.domains[rows[0]]
        self.classes = np.flatnonzero(np.bincount(samples.labels[rows]) >= priors.FEWEST_SWAPPED)
        self._samples = samples
        self._centring = centring
        self._members = [rows[samples.labels[rows] == label] for label in self.classes]
        self._cycles: list[Ints] = []
        means = [self._points(index).mean(axis=0) for index in range(len(self.classes))]
        self.prototypes = unit(np.reshape(means, (len(means), samples.features.shape[1])))

    def find_cycles(self, totals: Floats) -> list[Ints]:
        """The cycles of labels in which each label's items clearly match the next class of other domains.

        `totals` holds each class's prototypes, summed over all domains.
        """
        following = self._mismatches(totals[self.classes] - self.prototypes) if len(self.classes) > 1 else {}
        for start in following:
            path = [start]
            while path[-1] in following and following[path[-1]] not in path:
                path.append(following[path[-1]])
            if following.get(path[-1]) == start == min(path):
                self._cycles.append(np.array(path))
        return self._cycles

    def names_say_wrong(self, cycle: Ints) -> bool | None:
        """Whether the class names side with the other domains, or None if they are not informative.

        They are informative if they match most labels outside the cycles, and clearly favour one side.
        """
        if (words := self._samples.class_words) is None:
            return None
        names = unit(words[self.classes] - words.mean(axis=0))
        is_own_name = (self.prototypes @ names.T).argmax(axis=1) == np.arange(len(names))
        outside = np.delete(is_own_name, np.concatenate(self._cycles))
        steps = zip(cycle, np.roll(cycle, -1), strict=True)
        t = np.mean([self._t_statistic(index, names[other] - names[index]) for index, other in steps])
        if 2 * outside.sum() < len(outside) or abs(t) < priors.SWAP_T_STATISTIC:
            return None
        return bool(t > 0)

    def _mismatches(self, elsewhere: Floats) -> dict[int, int]:
        """For each label that clearly matches another class's prototype in `elsewhere`, that class."""
        references = unit(elsewhere * self.prototypes.any(axis=0))
        cosines = self.prototypes @ references.T
        best = cosines.argmax(axis=1)
        is_comparable = np.linalg.norm(elsewhere, axis=1) > 0.1
        is_far = cosines.diagonal() < priors.SWAP_COSINE * cosines.max(axis=1)
        return {
            index: best[index]
            for index in np.flatnonzero(is_far & is_comparable & is_comparable[best]).tolist()
            if self._t_statistic(index, references[best[index]] - references[index]) > priors.SWAP_T_STATISTIC
        }

    def _t_statistic(self, index: int, direction: Floats) -> float:
        """The mean projection of a label's items on `direction`, in standard errors."""
        scores = self._points(index) @ direction
        return float(scores.mean() * np.sqrt(len(scores)) / (scores.std(ddof=1) + 1e-6))

    def _points(self, index: int) -> Floats:
        rows = self._members[index]
        return self._centring.apply(self._samples.features[rows], self._samples.domains[rows])
