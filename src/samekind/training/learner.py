"""A network and its optimiser, advanced one epoch at a time."""

from collections.abc import Callable, Iterable, Sequence

import torch
from torch import Tensor

from samekind.training.batches import object_batches, shuffled_batches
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

    def also_train(self, parameters: Iterable[Tensor], learning_rate: float) -> None:
        """Take on a loss's own parameters, such as class centres. They do not decay."""
        self._optimiser.add_param_group({"params": parameters, "lr": learning_rate, "weight_decay": 0})

    def train_epoch(
        self, inputs: Inputs, chosen: Tensor, loss: BatchLoss, objects: Tensor | None = None
    ) -> None:
        """Descend `loss` over the weak views of the items that the mask `chosen` marks.

        Given every item's number in `objects`, the batches keep an object's items together.
        """
        self.network.train()
        for rows in self._batches(chosen.nonzero()[:, 0], objects):
            self._optimiser.zero_grad()
            loss(self.network(inputs.weak(rows)), rows).backward()
            self._optimiser.step()

    def predict(self, inputs: Inputs) -> Outputs:
        return self.network.predict(inputs, self._batch_size)

    def _batches(self, rows: Tensor, objects: Tensor | None) -> tuple[Tensor, ...]:
        if objects is None:
            return shuffled_batches(rows, self._batch_size)
        return object_batches(rows, objects[rows], self._batch_size)
