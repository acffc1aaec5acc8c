"""The latest predictions of a method's networks for every item, and their mean over the epochs."""

from collections.abc import Sequence

import torch

from samekind.methods.beliefs import MeanPredictions, object_beliefs
from samekind.methods.neural import Supervision, Trained
from samekind.training.inputs import Inputs
from samekind.training.network import Network, Outputs


class Predictions(MeanPredictions):
    """The predictions of some networks. Training uses the latest, and the audit their mean."""

    def __init__(
        self, networks: Sequence[Network], inputs: Inputs, given: Supervision, batch_size: int
    ) -> None:
        super().__init__(given)
        self.networks = networks
        self._inputs = inputs
        self._batch_size = batch_size
        self._latest: list[Outputs] = []

    def latest(self) -> list[Outputs]:
        """Each network's outputs as of the last `renew`. A resumed run predicts them again."""
        if not self._latest:
            self._latest = [network.predict(self._inputs, self._batch_size) for network in self.networks]
        return self._latest

    def renew(self) -> None:
        """Predict every item again, and take the result into the mean. Call it at the end of each epoch."""
        self._latest = []
        self.include(torch.stack([outputs.logits.softmax(dim=1) for outputs in self.latest()]).mean(dim=0))

    def trained(self) -> Trained:
        """The networks, with the beliefs that their mean predictions give."""
        return Trained(self.networks, object_beliefs(self.pred_probs.clamp(min=1e-12).log(), self._given))
