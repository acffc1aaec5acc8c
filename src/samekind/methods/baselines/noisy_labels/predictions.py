"""What a method's networks last made of every item, and what they have made of it on the whole."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from samekind.methods.beliefs import object_beliefs
from samekind.methods.neural import Supervision, Trained
from samekind.training.inputs import Inputs
from samekind.training.network import Network, Outputs


class Predictions(nn.Module):
    """The audit takes the mean over the epochs, since by the last a network echoes its own decisions."""

    _rounds: Tensor
    _looks: Tensor

    def __init__(
        self, networks: Sequence[Network], inputs: Inputs, given: Supervision, batch_size: int
    ) -> None:
        super().__init__()
        self.networks, self._inputs, self._given, self._batch_size = networks, inputs, given, batch_size
        self._latest: list[Outputs] = []
        self.register_buffer("_rounds", torch.tensor(0))
        self.register_buffer("_looks", torch.zeros_like(given.one_hot()))

    def latest(self) -> list[Outputs]:
        """Each network's, as at the last `renew`. After a checkpoint they are predicted again."""
        self._latest = self._latest or [one.predict(self._inputs, self._batch_size) for one in self.networks]
        return self._latest

    def renew(self) -> None:
        """At the end of an epoch."""
        self._latest = []
        self._rounds += 1
        looks = torch.stack([outputs.logits.softmax(dim=1) for outputs in self.latest()]).mean(dim=0)
        self._looks.lerp_(looks, 1 / int(self._rounds))

    def trained(self) -> Trained:
        return Trained(self.networks, object_beliefs(self._looks.clamp(min=1e-12).log(), self._given))
