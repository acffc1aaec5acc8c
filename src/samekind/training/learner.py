"""A network and its optimiser, advanced one epoch at a time."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from samekind.training.batches import shuffled_batches
from samekind.training.inputs import Inputs
from samekind.training.network import Network, Outputs

BatchLoss = Callable[[Outputs, Tensor], Tensor]
"""From a batch's outputs and its rows, the scalar to minimise."""

AfterEpoch = Callable[[int, Sequence[Network]], None]
"""Told the number of the epoch just finished, from 1, and the networks as they then stand."""


class Learner:
    def __init__(self, network: Network, batch_size: int, learning_rate: float, weight_decay: float) -> None:
        self.network = network
        self._batch_size = batch_size
        self._optimiser = torch.optim.Adam(
            network.parameters(), lr=learning_rate, weight_decay=weight_decay, fused=True
        )

    def train_epoch(self, inputs: Inputs, chosen: Tensor, loss: BatchLoss) -> None:
        """Descend `loss` over the weak views of the items that the mask `chosen` marks."""
        self.network.train()
        for rows in shuffled_batches(chosen.nonzero()[:, 0], self._batch_size):
            self._optimiser.zero_grad()
            loss(self.network(inputs.weak(rows)), rows).backward()
            self._optimiser.step()

    def predict(self, inputs: Inputs) -> Outputs:
        return self.network.predict(inputs, self._batch_size)
