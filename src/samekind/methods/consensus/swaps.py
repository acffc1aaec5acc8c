"""Classes whose labels one domain has exchanged throughout, as after a wrong code table.

Within that domain the labels are consistent, so its neighbours vouch for them. Only the other domains can
tell: there, the items of one label look like those of another.
"""

from collections import Counter

import numpy as np

from samekind.arrays import Floats, Ints, unit
from samekind.methods.consensus import priors
from samekind.methods.samples import Samples
from samekind.methods.spaces import Centring
from samekind.methods.statistics import ranks_in_groups

_ENOUGH_IN_A_CELL = 50


def undo_swaps(samples: Samples, filed: Samples, centring: Centring, random: np.random.Generator) -> Ints:
    """The labels as filed, with each exchange taken back, unless reviews have confirmed it."""
    labels, rows = filed.labels.copy(), np.flatnonzero(filed.labelled)
    if filed.domain_count < 2:
        return labels
    cells = filed.domains[rows] * filed.class_count + labels[rows]
    rows = rows[ranks_in_groups(cells, random.random(len(rows))) < _ENOUGH_IN_A_CELL]
    domains = [
        _Domain(filed, centring, rows[filed.domains[rows] == one]) for one in np.unique(filed.domains[rows])
    ]
    totals = np.zeros((filed.class_count, filed.features.shape[1]), np.float32)
    for domain in domains:
        totals[domain.classes] += domain.prototypes
    uses = np.bincount(labels[filed.labelled], minlength=filed.class_count)
    holders = np.bincount(np.concatenate([domain.classes for domain in domains]), minlength=filed.class_count)
    found = [(domain, domain.cycles(totals[domain.classes] - domain.prototypes)) for domain in domains]
    dissenters = Counter(
        label for domain, cycles in found for cycle in cycles for label in domain.classes[cycle]
    )

    for domain, cycles in found:
        for cycle in cycles:
            classes = domain.classes[cycle]
            members = (filed.domains == domain.number) & ~filed.reviewed & np.isin(filed.labels, classes)
            reviews = members & samples.reviewed
            is_confirmed = 2 * (reviews & (samples.labels == filed.labels)).sum() > reviews.sum()
            is_wrong = domain.names_say_wrong(cycle, np.concatenate(cycles), samples.class_words)
            if is_wrong is None:
                # The side with fewer domains is wrong or, if they are as many, that with fewer items.
                is_outvoted = all(2 * dissenters[label] < holders[label] for label in classes)
                is_wrong = is_outvoted or 2 * members.sum() < uses[classes].sum()
            if is_wrong and not is_confirmed:
                for label, true_class in zip(classes, np.roll(classes, -1), strict=True):
                    labels[members & (filed.labels == label)] = true_class
    return labels


class _Domain:
    """The prototypes of one domain's labels that have enough items. Its classes are numbered by place."""

    def __init__(self, samples: Samples, centring: Centring, rows: Ints) -> None:
        self.number, self._samples, self._centring = samples.domains[rows[0]], samples, centring
        labels = samples.labels[rows]
        self.classes = np.flatnonzero(np.bincount(labels) >= priors.FEWEST_SWAPPED)
        self._members = [rows[labels == label] for label in self.classes]
        means = [self._points(place).mean(axis=0) for place in range(len(self.classes))]
        self.prototypes = unit(np.reshape(means, (len(means), samples.features.shape[1])))

    def cycles(self, elsewhere: Floats) -> list[Ints]:
        """Rings of labels in which each one's items clearly look like the next class of other domains."""
        if len(self.classes) < 2:
            return []
        references = unit(elsewhere * self.prototypes.any(axis=0))
        cosines = self.prototypes @ references.T
        best, is_comparable = cosines.argmax(axis=1), np.linalg.norm(elsewhere, axis=1) > 0.1
        is_far = cosines.diagonal() < priors.SWAP_COSINE * cosines.max(axis=1)
        following = {
            place: best[place]
            for place in np.flatnonzero(is_far & is_comparable & is_comparable[best]).tolist()
            if self._favours(place, references[best[place]] - references[place]) > priors.SWAP_ERRORS
        }
        cycles = []
        for start in following:
            ring = [start]
            while ring[-1] in following and following[ring[-1]] not in ring:
                ring.append(following[ring[-1]])
            if following.get(ring[-1]) == start == min(ring):
                cycles.append(np.array(ring))
        return cycles

    def names_say_wrong(self, cycle: Ints, moved: Ints, words: Floats | None) -> bool | None:
        """Whether the class names agree with the other domains. None if they are codes, or do not say."""
        if words is None:
            return None
        names = unit(words[self.classes] - words.mean(axis=0))
        is_own_name = (self.prototypes @ names.T).argmax(axis=1) == np.arange(len(names))
        staying = np.delete(is_own_name, moved)
        errors = np.mean(
            [self._favours(a, names[b] - names[a]) for a, b in zip(cycle, np.roll(cycle, -1), strict=True)]
        )
        if 2 * staying.sum() < len(staying) or abs(errors) < priors.SWAP_ERRORS:
            return None
        return bool(errors > 0)

    def _favours(self, place: int, direction: Floats) -> float:
        """By how many standard errors a label's items lie along `direction`."""
        scores = self._points(place) @ direction
        return float(scores.mean() * np.sqrt(len(scores)) / (scores.std(ddof=1) + 1e-6))

    def _points(self, place: int) -> Floats:
        rows = self._members[place]
        return self._centring.apply(self._samples.features[rows], self._samples.domains[rows])
