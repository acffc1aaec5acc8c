"""LongReMix (Cordeiro et al., Pattern Recognition 2023): two stages of DivideMix, linked by a core set."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from samekind.methods.baselines.noisy_labels.dividemix import DivideMix
from samekind.methods.neural import Supervision, Trained
from samekind.methods.settings import Count
from samekind.training.inputs import Inputs
from samekind.training.network import NewNetwork
from samekind.training.schedule import Schedule


class CoreSet(nn.Module):
    """The largest set of labels that the first network has called clean for `window` epochs in a row."""

    doubted_ago: Tensor
    """(2, N): for how many epochs each network has called each label clean."""
    members: Tensor
    """(N,): a mask of the core set."""

    def __init__(self, items: int, window: int) -> None:
        super().__init__()
        self._window = window
        self.register_buffer("doubted_ago", torch.full((2, items), window))
        self.register_buffer("members", torch.zeros(items, dtype=torch.bool))

    def forward(self, clean: Tensor, may_grow: bool) -> Tensor:
        """Take in an epoch's divisions, (2, N), and return what was clean in all of the last `window`."""
        self.doubted_ago.add_(1).mul_(clean)
        steady = self.doubted_ago >= self._window
        if may_grow and steady[0].sum() > self.members.sum():
            self.members.copy_(steady[0])
        return steady


@dataclass(frozen=True)
class LongReMix(DivideMix):
    """LongReMix (Cordeiro et al., Pattern Recognition 2023). Each of its two stages takes `epochs`.

    A cautious DivideMix finds a core set of clean labels, and a second one always trusts that set.
    """

    window: Count = 5
    """For how many epochs in a row a label must be called clean in the first stage."""

    @property
    def all_epochs(self) -> int:
        return 2 * self.epochs

    def train(self, new_network: NewNetwork, inputs: Inputs, given: Supervision, course: Schedule) -> Trained:
        learners, predictions = self._new_peers(new_network, inputs, given)
        core = CoreSet(len(inputs), self.window).to(given.labels.device)
        for overall in course.epochs(
            self.all_epochs, predictions.networks, keep=[*learners, predictions, core]
        ):
            is_second = overall > self.epochs
            epoch = overall - self.epochs if is_second else overall
            if is_second and epoch == 1:
                for learner in learners:
                    learner.load_state_dict(self._learner(new_network()).state_dict())
            if epoch <= self.warm_up_epochs:
                self._warm_up(learners, inputs, given)
            else:
                p_clean = torch.stack([self.divide(one.logits, given, epoch) for one in predictions.latest()])
                if is_second:
                    p_clean[:, core.members] = 1
                    self._train_epoch(learners, inputs, given, epoch, p_clean, p_clean > 0.5, len(inputs))
                else:
                    steady = core(p_clean > 0.5, may_grow=2 * epoch > self.epochs)
                    self._train_epoch(learners, inputs, given, epoch, p_clean, steady)
            predictions.renew()
        return predictions.trained()
