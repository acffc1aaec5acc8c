"""LongReMix: a cautious DivideMix finds a core of clean labels, and a second one is anchored on it."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from samekind.methods.baselines.noisy_labels.dividemix import DivideMix
from samekind.methods.neural import Supervision, Trained
from samekind.training.course import Course
from samekind.training.inputs import Inputs
from samekind.training.network import Network


class Core(nn.Module):
    """Which labels each network has long called clean, and the largest such set of the first."""

    doubted_ago: Tensor
    members: Tensor

    def __init__(self, items: int, window: int) -> None:
        super().__init__()
        self._window = window
        self.register_buffer("doubted_ago", torch.full((2, items), window))
        self.register_buffer("members", torch.zeros(items, dtype=torch.bool))

    def forward(self, clean: Tensor, may_grow: bool) -> Tensor:
        """From this epoch's divisions to what was clean in each of the last `window`. Both are (2, N)."""
        self.doubted_ago.add_(1).mul_(clean)
        steady = self.doubted_ago >= self._window
        if may_grow and steady[0].sum() > self.members.sum():
            self.members.copy_(steady[0])
        return steady


@dataclass(frozen=True)
class LongReMix(DivideMix):
    """Each of its two stages takes `epochs`."""

    window: int = 5

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require_above_0("window")

    @property
    def all_epochs(self) -> int:
        return 2 * self.epochs

    def train(
        self, new_network: Callable[[], Network], inputs: Inputs, given: Supervision, course: Course
    ) -> Trained:
        learners, predictions = self._pair(new_network, inputs, given)
        core = Core(len(inputs), self.window).to(given.labels.device)
        for overall in course.epochs(
            self.all_epochs, predictions.networks, keep=[*learners, predictions, core]
        ):
            is_second, epoch = overall > self.epochs, (overall - 1) % self.epochs + 1
            if is_second and epoch == 1:
                for learner in learners:
                    learner.load_state_dict(self._learner(new_network()).state_dict())
            if epoch <= self.warm_up_epochs:
                self._warm_up(learners, inputs, given)
            else:
                chances = torch.stack([self.divide(one.logits, given, epoch) for one in predictions.latest()])
                if is_second:
                    chances[:, core.members] = 1
                    self._teach(learners, inputs, given, epoch, chances, chances > 0.5, len(inputs))
                else:
                    steady = core(chances > 0.5, may_grow=2 * epoch > self.epochs)
                    self._teach(learners, inputs, given, epoch, chances, steady)
            predictions.renew()
        return predictions.trained()
