"""What DivideMix and its heirs share: a warm-up, then two networks that train on each other's divisions."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from samekind.methods.baselines.noisy_labels.predictions import Predictions
from samekind.methods.neural import NeuralMethod, Supervision
from samekind.training.batches import batch_count
from samekind.training.inputs import Inputs
from samekind.training.learner import Learner
from samekind.training.network import Network, Outputs


def sharpen(targets: Tensor, temperature: float) -> Tensor:
    """t^(1/T), scaled to sum to 1."""
    return (targets.log() / temperature).softmax(dim=1)


def prior_loss(logits: Tensor) -> Tensor:
    """KL(uniform ‖ the batch's mean prediction), which keeps all items from falling into one class."""
    return -(logits.shape[1] * logits.softmax(dim=1).mean(dim=0)).clamp(min=1e-12).log().mean()


def negative_entropy(logits: Tensor) -> Tensor:
    return (logits.softmax(dim=1) * logits.log_softmax(dim=1)).sum(dim=1).mean()


@torch.no_grad()
def guess(networks: Sequence[Network], inputs: Inputs, rows: Tensor) -> Tensor:
    """The mean prediction over the networks and two weak views: (rows, classes)."""
    view = inputs.weak(rows.repeat(2))
    chances = torch.cat([network.eval()(view).logits.softmax(dim=1) for network in networks])
    return chances.view(2 * len(networks), len(rows), -1).mean(dim=0)


def side_by_side(
    clean: Tensor, others: Tensor, length: int, batch_size: int
) -> Iterator[tuple[Tensor, Tensor]]:
    """Batches of equal size from two masks, `length` rows of each in all. A mask is cycled as needed."""

    def dealt(mask: Tensor) -> tuple[Tensor, ...]:
        rows = mask.nonzero()[:, 0]
        turns = [rows[torch.randperm(len(rows))] for _ in range(-(-length // len(rows)) if len(rows) else 1)]
        return torch.cat(turns)[:length].tensor_split(batch_count(length, batch_size))

    return zip(dealt(clean), dealt(others), strict=True) if clean.any() else iter(())


@dataclass(frozen=True)
class WarmedUp(NeuralMethod):
    warm_up_epochs: int = 4
    """The first of `epochs`, spent on the labels as given."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require(
            "warm_up_epochs",
            1 <= self.warm_up_epochs < self.epochs,
            f"at least 1 and below epochs ({self.epochs})",
        )


@dataclass(frozen=True)
class Peers(WarmedUp):
    temperature: float = 0.5
    """Sharpens the targets."""
    mixup_alpha: float = 4.0
    confidence_penalty: bool = False
    """In the warm-up. It is meant for mistakes that follow a pattern."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require_above_0("temperature", "mixup_alpha")

    def _pair(
        self, new_network: Callable[[], Network], inputs: Inputs, given: Supervision
    ) -> tuple[list[Learner], Predictions]:
        learners = [self._learner(new_network()) for _ in range(2)]
        return learners, Predictions(
            [learner.network for learner in learners], inputs, given, self.batch_size
        )

    def _warm_up(self, learners: Sequence[Learner], inputs: Inputs, given: Supervision) -> None:
        def loss(outputs: Outputs, rows: Tensor) -> Tensor:
            penalty = negative_entropy(outputs.logits) if self.confidence_penalty else 0
            return cross_entropy(outputs.logits, given.labels[rows]) + penalty

        for learner in learners:
            learner.train_epoch(inputs, given.labelled, loss)

    def refined(self, labels: Tensor, trust: Tensor, guessed: Tensor) -> Tensor:
        """sharpen(w·e_y + (1 − w)·p). Shapes: (batch,), (batch,), (batch, classes) -> (batch, classes)."""
        weights = trust[:, None]
        return sharpen(((1 - weights) * guessed).scatter_add(1, labels[:, None], weights), self.temperature)
