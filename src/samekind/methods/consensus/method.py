"""Cross-fitted EM over a transition matrix and stacked scorers. docs/consensus.md has the equations."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Annotated, ClassVar

import numpy as np

from samekind.arrays import Doubles, Floats, Ints, blocks, normalised
from samekind.methods.capabilities import Capabilities
from samekind.methods.consensus import priors
from samekind.methods.consensus.instance_noise import InstanceNoise
from samekind.methods.consensus.lookalikes import indistinguishable_pairs
from samekind.methods.consensus.problem import Problem, some_objects
from samekind.methods.consensus.scorers import SCORERS
from samekind.methods.consensus.votes import Votes
from samekind.methods.method import Learned
from samekind.methods.noise import NoiseModel, alike_classes
from samekind.methods.samples import Samples
from samekind.methods.settings import Range, Settings
from samekind.methods.spaces import Space
from samekind.progress import SILENT, Progress

_MOST_LANDMARKS = 16_384


@dataclass(frozen=True)
class Consensus(Settings):
    landmarks: Annotated[int, Range(at_least=1, at_most=_MOST_LANDMARKS)] = 2048
    """The items that the kernel compares with."""
    class_names: bool = True
    """Let the encoder's reading of the class names earn a weight."""
    join_shots: bool = True
    """Count the frames of a burst, or a few very similar items, under one label as one object."""

    CAPABILITIES: ClassVar[Capabilities] = Capabilities(reads_class_names=True)

    def fit(self, samples: Samples, seed: int = 0, progress: Progress = SILENT) -> Learned:
        random = np.random.default_rng(seed)
        samples = samples if self.class_names else replace(samples, class_words=None)
        is_labelled = samples.has_labelled_object
        # Past some number, more unlabelled items would only drown the labels, so they are just classified.
        is_fitted = is_labelled | some_objects(samples, ~is_labelled, priors.MOST_UNLABELLED, random)
        with progress.task("Judging labels", 3 * priors.STEPS + 2) as advance:
            if is_fitted.all():
                return self._fit(samples, random, advance)
            learned = self._fit(samples.subset(np.flatnonzero(is_fitted)), random, advance)
            beliefs = learned.space.probabilities(samples.features, samples.domains)
            beliefs[is_fitted] = learned.beliefs
            return replace(learned, beliefs=beliefs)

    def _fit(self, samples: Samples, random: np.random.Generator, advance: Callable[[int], None]) -> Learned:
        problem = Problem.of(samples, self.landmarks, self.join_shots, random)
        advance(1)
        pilot = problem.pilot(advance)
        em, objects = problem.solve(pilot, advance), problem.samples.objects
        if not em.stacking.shows_skill():
            # The labels stand. The scores only break ties, and suggest a class for the unlabelled.
            shares = Votes.count(samples, objects).shares()
            beliefs = samples.with_reviews(normalised(shares + em.targets[:, 0] / np.float32(100))[objects])
            space = Space.fit(samples, beliefs, problem.centring, None, "centred")
            return Learned(space, beliefs, judged=False)

        pairs = indistinguishable_pairs(em.votes, em.tally, em.transition.pattern)
        alike = alike_classes(samples.class_count, pairs)
        instance = InstanceNoise.fit(em, alike)
        # Within such a group the scores are noise, which has kept the weights too low for the other borders.
        in_groups = np.mean(alike.sum(axis=1)[em.votes.labels] > 1)
        u, v = em.conclude(alike, sharpness=max(instance.sharpness, 1) ** in_groups)
        weights, posterior, votes = em.stacking.weights, em.targets[:, 0], em.votes
        classifiers = tuple(kind.classifier(weights, em.targets) for kind in em.scorers.kinds)
        coefficients = instance.coefficients(u[~votes.reviewed], v[~votes.reviewed])
        noise = NoiseModel(em.transition.odds, alike, coefficients)
        del em  # here and below, so that no three tables of objects by classes are held at once

        _apply_verdicts(posterior, noise, votes, u, v, reviewed=objects[samples.reviewed])
        rate = 1 - float(posterior[votes.objects, votes.labels].mean())
        beliefs = posterior[objects]
        del posterior
        beliefs = samples.with_reviews(beliefs)
        advance(1)
        return Learned(
            Space.fit(samples, beliefs, pilot.centring, classifiers, "blend"),
            beliefs,
            calibration_spread=instance.calibration_spread(rate),
            scorer_weights=dict(zip(SCORERS, weights.tolist(), strict=True)),
            indistinguishable=pairs,
            noise=noise,
        )


def _apply_verdicts(
    posterior: Floats, noise: NoiseModel, votes: Votes, u: Doubles, v: Doubles, reviewed: Ints
) -> None:
    """Rewrites the posterior of each object whose label is open, so that it gives the model's p_wrong."""
    # An object with several labels has a wrong one for certain, and a reviewed one is settled.
    has_one_label = np.bincount(votes.objects)[votes.objects] == 1
    open_votes = np.flatnonzero(has_one_label & ~np.isin(votes.objects, reviewed))
    for block in blocks(len(open_votes), votes.class_count):
        rows = open_votes[block]
        objects = votes.objects[rows]
        posterior[objects] = noise.verdicts(posterior[objects], votes.labels[rows], u[rows], v[rows])
