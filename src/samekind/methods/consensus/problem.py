"""The labels to be judged, made ready for EM: bursts joined, swaps undone and feature blocks weighed."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from samekind.arrays import Bools, Floats, Ints
from samekind.methods.consensus import priors
from samekind.methods.consensus.block_weights import column_scales
from samekind.methods.consensus.bursts import join_bursts
from samekind.methods.consensus.em import CrossFittedEM, deal_folds
from samekind.methods.consensus.instance_noise import InstanceNoise
from samekind.methods.consensus.scorers import Scorers
from samekind.methods.consensus.subsets import Subset, choose_rows
from samekind.methods.consensus.swaps import undo_swaps
from samekind.methods.consensus.votes import Votes
from samekind.methods.noise import alike_classes
from samekind.methods.samples import ABSENT, Samples
from samekind.methods.spaces import Centring
from samekind.methods.statistics import clearly_better


class Pilot(NamedTuple):
    """What a first fit with a small kernel decides for the full one."""

    conditional: bool
    """Whether mistakes depend on the true class."""
    centring: Centring
    """By the pilot's posterior, which is cleaner than the labels."""
    needs: Floats
    """(items,): how much the kernel needs each item as a landmark."""


@dataclass(frozen=True)
class Problem:
    samples: Samples
    """With the labels as filed. Without the mistakes that reviews mended, the rest would seem cleaner."""
    reviews: Ints
    """(items,): the reviewed label, or ABSENT."""
    centring: Centring
    """By the given labels."""
    scales: list[Floats]
    """For each kind, the factors on the columns."""
    landmarks: int
    random: np.random.Generator

    @classmethod
    def of(cls, samples: Samples, landmarks: int, join_shots: bool, random: np.random.Generator) -> Self:
        centring, filed = Centring.fit(samples), samples.as_filed()
        objects = join_bursts(filed, centring, random) if join_shots else samples.objects
        filed = replace(filed, labels=undo_swaps(samples, filed, centring, random), objects=objects)
        kinds = range(len(samples.kinds))
        scales = [column_scales(filed, centring, kind, random.permutation(len(filed))) for kind in kinds]
        reviews = np.where(samples.reviewed, samples.labels, ABSENT)
        return cls(filed, reviews, centring, scales, landmarks, random)

    def pilot(self, advance: Callable[[int], None]) -> Pilot:
        """Fits both models of noise on some of the objects, and compares them on the same held-out labels."""
        count = max(priors.PILOT_OBJECTS, priors.PILOT_OBJECTS_PER_CLASS * self.samples.class_count)
        labelled = self.samples.has_labelled_object
        is_chosen = some_objects(self.samples, labelled, count, self.random)
        is_chosen |= some_objects(self.samples, ~labelled, count // 4, self.random)
        rows = np.flatnonzero(is_chosen)
        samples = self.samples if is_chosen.all() else self.samples.subset(rows)
        problem = replace(self, samples=samples, reviews=self.reviews[rows])
        scorers = problem._scorers(self.centring, min(self.landmarks, priors.PILOT_LANDMARKS))
        folds = deal_folds(Votes.count(samples, samples.objects), self.random)
        independent = problem._run(scorers, False, advance, folds)
        conditional = problem._run(scorers, True, advance, folds)

        is_conditional = _depends_on_class(independent, conditional)
        best = conditional if is_conditional else independent
        targets = best.targets[:, 0]
        # Like support vectors, the items between classes are those that a kernel needs.
        doubts = np.full(len(targets), 0.1, np.float32)
        doubts[best.votes.objects] = 1 / (1 + np.exp(best.tally.margins))
        needs = np.full(len(self.samples), 1e-3, np.float32)
        needs[rows] += (doubts + doubts.mean() / 10)[samples.objects]
        return Pilot(is_conditional, Centring.fit(samples, targets[samples.objects]), needs)

    def solve(self, pilot: Pilot, advance: Callable[[int], None]) -> CrossFittedEM:
        """The full fit. It starts from the labels again, so that the pilot's errors are not inherited."""
        scorers = self._scorers(pilot.centring, self.landmarks, pilot.needs)
        return self._run(scorers, pilot.conditional, advance)

    def _scorers(self, centring: Centring, landmarks: int, needs: Floats | float = 1.0) -> Scorers:
        """Landmarks are drawn at random, with more weight on a rare label or a great need."""
        _, labels, counts = np.unique(self.samples.labels, return_inverse=True, return_counts=True)
        order = np.argsort(self.random.exponential(size=len(labels)) * np.sqrt(counts[labels]) / needs)
        subsets = []
        for kind, scales in enumerate(self.scales):
            rows = choose_rows(self.samples, kind, order, self.landmarks)
            subsets.append(Subset.of(self.samples, centring, kind, rows, scales))
        return Scorers(subsets, order, landmarks)

    def _run(
        self, scorers: Scorers, conditional: bool, advance: Callable[[int], None], folds: Ints | None = None
    ) -> CrossFittedEM:
        votes = Votes.count(self.samples, self.samples.objects)
        reviews = Votes.count(replace(self.samples, labels=self.reviews), self.samples.objects)
        folds = deal_folds(votes, self.random) if folds is None else folds
        em = CrossFittedEM(votes, reviews, scorers, folds, conditional)
        em.run(priors.STEPS, advance)
        return em


def _depends_on_class(independent: CrossFittedEM, conditional: CrossFittedEM) -> bool:
    """Whether a transition matrix predicts the held-out labels clearly better, and by enough.

    It always gains a little by absorbing the encoder's own confusions. So where the plain mistakes land at
    random, and follow no pattern, it must gain more.
    """
    evidence = conditional.stacking.log_evidence, independent.stacking.log_evidence
    if not clearly_better(*evidence):
        return False
    gain = np.subtract(*evidence).mean() / conditional.tally.p_wrong.mean()
    no_pairs = alike_classes(independent.votes.class_count, [])
    p_lookalike = InstanceNoise.fit(independent, no_pairs).p_lookalike
    is_random = max(p_lookalike, conditional.transition.pattern) < 0.5
    return bool(gain > (priors.LEAST_GAIN_IF_RANDOM if is_random else priors.LEAST_GAIN))


def some_objects(samples: Samples, among: Bools, count: int, random: np.random.Generator) -> Bools:
    """Marks the items of about `count` of the objects that `among` marks, and of some in every domain."""
    objects, domains = samples.objects, samples.domains
    share = count / max(len(np.unique(objects[among])), 1)
    in_domain = np.bincount(domains, among / np.bincount(objects)[objects])[domains]
    shares = np.maximum(share, priors.FEWEST_IN_A_DOMAIN / np.maximum(in_domain, 1))
    is_drawn = among & (random.random(objects.max() + 1)[objects] < shares)
    return np.isin(objects, objects[is_drawn])
