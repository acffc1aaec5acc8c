"""Cross-fitted EM over a transition matrix and stacked scorers, from the samples to a space and beliefs."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Annotated, ClassVar

import numpy as np

from samekind.arrays import Doubles, Floats, Ints, blocks, normalised
from samekind.methods.capabilities import Capabilities
from samekind.methods.consensus import priors
from samekind.methods.consensus.indistinguishable import indistinguishable_pairs
from samekind.methods.consensus.noise_rate import InstanceNoise
from samekind.methods.consensus.one_shot import has_one_object_a_class, is_one_shot, one_shot_classifier
from samekind.methods.consensus.problem import Problem, sample_objects
from samekind.methods.consensus.scorers import NAMES, SCORERS
from samekind.methods.consensus.self_training import self_train
from samekind.methods.consensus.votes import Votes
from samekind.methods.method import Learned
from samekind.methods.noise import NoiseModel, alike_classes
from samekind.methods.samples import Samples
from samekind.methods.settings import Range, Settings
from samekind.methods.spaces import Space
from samekind.methods.statistics import group_sizes
from samekind.progress import SILENT, Progress

_MOST_LANDMARKS = 16_384

_STEPS = 3 * priors.STEPS + 2
"""The steps of progress in judging labels: three runs of EM, and one step before and after them."""


@dataclass(frozen=True)
class Consensus(Settings):
    """The default method, whose fields are its settings. It is never told the noise rate.

    Here one of twenty items of class 0 is labelled 2, and the fit takes it for class 0:

    >>> truth = np.arange(60) % 3
    >>> features = (np.eye(3)[truth] + np.random.default_rng(0).normal(0, 0.1, (60, 3))).astype(np.float32)
    >>> labels = np.array([2, *truth[1:]])
    >>> samples = Samples(
    ...     features, labels, domains=np.zeros(60, int), objects=np.arange(60), reviewed=np.zeros(60, bool),
    ...     class_count=3, domain_count=1,
    ... )
    >>> Consensus(landmarks=32).fit(samples).beliefs.argmax(axis=1).tolist() == truth.tolist()
    True
    """

    landmarks: Annotated[int, Range(at_least=1, at_most=_MOST_LANDMARKS)] = 2048
    """The number of landmarks in the Nyström approximation of the kernel, for each kind of item."""
    class_names: bool = True
    """Whether zero-shot classification by the class names is one of the scorers."""
    join_shots: bool = True
    """Whether the frames of a burst, or a few very similar items, under one label count as one object."""

    CAPABILITIES: ClassVar[Capabilities] = Capabilities(reads_class_names=True)

    def fit(self, samples: Samples, seed: int = 0, progress: Progress = SILENT) -> Learned:
        """Fit the model. Unlabelled objects beyond `priors.MOST_UNLABELLED` are only classified by it."""
        random = np.random.default_rng(seed)
        samples = samples if self.class_names else replace(samples, class_words=None, zero_shot=None)
        fit, steps = (self._fit, _STEPS) if samples.zero_shot is None else (self._fit_by_names, _STEPS + 2)
        is_labelled = samples.has_labelled_object
        is_fitted = is_labelled | sample_objects(samples, ~is_labelled, priors.MOST_UNLABELLED, random)
        with progress.task("Judging labels" if is_labelled.any() else "Learning classes", steps) as advance:
            if is_fitted.all():
                return fit(samples, random, advance)
            learned = fit(samples.subset(np.flatnonzero(is_fitted)), random, advance)
            beliefs = learned.space.probabilities(samples.features, samples.domains)
            beliefs[is_fitted] = learned.beliefs
            return replace(learned, beliefs=beliefs)

    def _fit_by_names(
        self, samples: Samples, random: np.random.Generator, advance: Callable[[int], None]
    ) -> Learned:
        """Judge the labels among themselves, if there are enough, and then self-train on all the items."""
        is_labelled = samples.has_labelled_object
        votes = Votes.count(samples)
        beliefs = samples.with_reviews(votes.shares()[samples.objects])
        judgement = None
        if len(votes) >= priors.FEWEST_JUDGED and len(np.unique(votes.labels)) > 1:
            # Every kind needs an item, even one that has no labels.
            one_of_each_kind = np.unique(samples.item_kinds, return_index=True)[1]
            rows = np.union1d(np.flatnonzero(is_labelled), one_of_each_kind)
            judgement = self._fit(samples.subset(rows), random, advance)
            beliefs[rows] = judgement.beliefs * is_labelled[rows, None]
        else:
            advance(_STEPS)
        learned = self_train(samples, beliefs, self.landmarks, random, advance)
        if judgement is None or not judgement.judged:
            return learned
        return replace(
            judgement,
            space=learned.space,
            beliefs=learned.beliefs,
            scorer_weights=learned.scorer_weights,
        )

    def _fit(self, samples: Samples, random: np.random.Generator, advance: Callable[[int], None]) -> Learned:
        problem = Problem.prepare(samples, self.landmarks, self.join_shots, random)
        advance(1)
        pilot = problem.run_pilot(advance)
        em = problem.solve(pilot, advance)
        objects, votes = problem.samples.objects, problem.votes
        weights = em.stacking.weights
        if not (_has_evidence(samples, votes, weights) and em.stacking.beats_chance()):
            beliefs = _unjudged_beliefs(samples, objects, em.targets[:, 0])
            if samples.altered is not None:
                one_shot = one_shot_classifier(samples, beliefs, problem.centring, weights)
                space = Space.fit(samples, beliefs, problem.centring, (one_shot,), "blend")
            else:
                space = Space.fit(samples, beliefs, problem.centring, None, "centred")
            return Learned(space, beliefs, judged=False)

        pairs = indistinguishable_pairs(votes, em.vote_stats, em.transition.asymmetry)
        alike = alike_classes(samples.class_count, pairs)
        instance_noise = InstanceNoise.fit(em, alike)
        u, v = em.finish(alike, instance_noise.logit_scale)
        coefficients = instance_noise.coefficients(u[~votes.reviewed], v[~votes.reviewed])
        noise = NoiseModel(em.transition.odds, alike, coefficients)
        posterior = em.targets[:, 0]
        classifiers = tuple(kind.classifier(weights, em.targets, votes.objects) for kind in em.scorers.kinds)
        accuracy = em.stacking.accuracy()
        del em  # here and below, so that no three tables of objects by classes are held at once

        _correct_posterior(posterior, noise, votes, u, v, reviewed=objects[samples.reviewed])
        rate = 1 - float(posterior[votes.objects, votes.labels].mean())
        beliefs = posterior[objects]
        del posterior
        beliefs = samples.with_reviews(beliefs)
        if is_one_shot(samples):
            classifiers = (one_shot_classifier(samples, beliefs, pilot.centring, weights),)
        advance(1)
        return Learned(
            Space.fit(samples, beliefs, pilot.centring, classifiers, "blend"),
            beliefs,
            calibration_spread=instance_noise.calibration_spread(rate),
            scorer_weights=dict(zip(SCORERS, weights.tolist(), strict=True)),
            indistinguishable=pairs,
            accuracy=accuracy,
            noise=noise,
        )


def _has_evidence(samples: Samples, votes: Votes, weights: Floats) -> bool:
    """Whether a good fit to the labels, with these stacking weights, can be more than luck.

    A class's only object can be compared with nothing but its name, or items that the name has found.
    """
    if len(np.unique(votes.labels)) < len(votes):
        return True
    if samples.class_words is None:
        return False
    return not has_one_object_a_class(samples) or bool(weights[NAMES] > weights[:NAMES].max())


def _unjudged_beliefs(samples: Samples, objects: Ints, targets: Floats) -> Floats:
    """Beliefs that follow the labels. EM's targets only break ties and classify the unlabelled items."""
    shares = Votes.count(replace(samples, objects=objects)).shares()
    return samples.with_reviews(normalised(shares + targets / np.float32(100))[objects])


def _correct_posterior(
    posterior: Floats, noise: NoiseModel, votes: Votes, u: Doubles, v: Doubles, reviewed: Ints
) -> None:
    """Apply the noise model's logistic correction, in place, to each unreviewed object that has one label.

    An object with several labels has a wrong one for certain, so its posterior needs no correction.
    """
    open_votes = np.flatnonzero((group_sizes(votes.objects) == 1) & ~np.isin(votes.objects, reviewed))
    for block in blocks(len(open_votes), votes.class_count):
        rows = open_votes[block]
        objects = votes.objects[rows]
        posterior[objects] = noise.corrected(posterior[objects], votes.labels[rows], u[rows], v[rows])
