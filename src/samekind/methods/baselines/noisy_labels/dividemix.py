"""DivideMix: a mixture of Gaussians divides the losses, and doubted items are trained on as unlabelled."""

import math
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture
from torch import Tensor
from torch.nn.functional import cross_entropy, mse_loss

from samekind.methods.baselines.noisy_labels.peers import Peers, guess, prior_loss, sharpen, side_by_side
from samekind.methods.neural import Supervision, Trained
from samekind.training.course import Course
from samekind.training.inputs import Inputs
from samekind.training.learner import Learner
from samekind.training.mixing import Part, mixup
from samekind.training.network import Network

MIXTURE = {"n_components": 2, "tol": 1e-2, "reg_covar": 5e-4, "random_state": 0}


def clean_chances(logits: Tensor, labels: Tensor, given: Supervision, mixture: Any) -> Tensor:
    """w: the posterior of the component with the lower mean loss. 0 without a label, and 1 with a review."""
    losses = cross_entropy(logits[given.labelled], labels[given.labelled], reduction="none").cpu().double()
    chances = given.labelled.float()
    if losses.max() > losses.min():  # which a run that has diverged fails too
        scaled = ((losses - losses.min()) / (losses.max() - losses.min()))[:, None].numpy()
        with warnings.catch_warnings(
            action="ignore", category=ConvergenceWarning
        ):  # it is meant to stop early
            posteriors = mixture.fit(scaled).predict_proba(scaled)[:, mixture.means_.argmin()]
        chances[given.labelled] = torch.from_numpy(posteriors).float().to(chances.device)
    return chances.masked_fill(given.reviewed, 1)


def mixmatch_loss(logits: Tensor, targets: Tensor, labelled_count: int, unlabelled_weight: float) -> Tensor:
    """L_x + λ_u·L_u + L_prior, for a batch whose labelled rows come first."""
    loss = cross_entropy(logits[:labelled_count], targets[:labelled_count]) + prior_loss(logits)
    if labelled_count == len(logits):
        return loss
    return loss + unlabelled_weight * mse_loss(
        logits[labelled_count:].softmax(dim=1), targets[labelled_count:]
    )


@dataclass(frozen=True)
class DivideMix(Peers):
    unlabelled_weight: float = 25.0
    """λ_u, which is reached `ramp_epochs` after the warm-up."""
    ramp_epochs: int = 16

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require_within(0, math.inf, "unlabelled_weight")
        self._require_above_0("ramp_epochs")

    def train(
        self, new_network: Callable[[], Network], inputs: Inputs, given: Supervision, course: Course
    ) -> Trained:
        learners, predictions = self._pair(new_network, inputs, given)
        chances = given.labelled.float().repeat(2, 1)
        for epoch in course.epochs(self.epochs, predictions.networks, keep=[*learners, predictions, chances]):
            if epoch <= self.warm_up_epochs:
                self._warm_up(learners, inputs, given)
            else:
                for own, outputs in zip(chances, predictions.latest(), strict=True):
                    own.copy_(self.divide(outputs.logits, given, epoch, own))
                self._teach(learners, inputs, given, epoch, chances, chances > 0.5)
            predictions.renew()
        return predictions.trained()

    def divide(self, logits: Tensor, given: Supervision, epoch: int, earlier: Tensor | None = None) -> Tensor:
        """How likely each label is to be clean. `earlier` is the last epoch's answer."""
        return clean_chances(logits, given.labels, given, GaussianMixture(max_iter=10, **MIXTURE))

    def _teach(
        self,
        learners: Sequence[Learner],
        inputs: Inputs,
        given: Supervision,
        epoch: int,
        chances: Tensor,
        clean: Tensor,
        length: int | None = None,
    ) -> None:
        """`chances` and `clean` are (2, N). An epoch is `length` rows long, or a pass over the clean ones."""
        networks = [learner.network for learner in learners]
        for learner, trust, chosen in zip(learners, chances.flip(0), clean.flip(0), strict=True):
            batches = list(side_by_side(chosen, ~chosen, length or int(chosen.sum()), self.batch_size))
            for step, (rows, doubted) in enumerate(batches):
                targets = [
                    self.refined(given.labels[rows], trust[rows], guess([learner.network], inputs, rows))
                ] * 2
                if len(doubted):
                    targets += [sharpen(guess(networks, inputs, doubted), self.temperature)] * 2
                view, mix = mixup(inputs, [Part(torch.cat([rows, rows, doubted, doubted]), self.mixup_alpha)])
                ramp = min((epoch - 1 - self.warm_up_epochs + step / len(batches)) / self.ramp_epochs, 1)
                logits, mixed = learner.network.train()(view).logits, mix.of(torch.cat(targets))
                learner.descend(mixmatch_loss(logits, mixed, 2 * len(rows), ramp * self.unlabelled_weight))
