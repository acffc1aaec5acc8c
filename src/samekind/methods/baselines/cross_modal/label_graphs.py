"""ALGCN (Qian et al., TMM 2021) and DAGNN (Qian et al., AAAI 2021).

In both, a graph network over the labels gives a vector for each class, which scores the items by cosine.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, layer_norm, leaky_relu, mse_loss, normalize

from samekind.methods.baselines.cross_modal.dscmr import label_loss, similarity_loss
from samekind.methods.baselines.cross_modal.training import Batch, Context, CrossModal, Objective, layers

_EMBEDDING_WIDTH = 300  # as in the authors' code
_HIDDEN_WIDTH = 256
_GRAPH_LEARNING_RATE = 5e-3  # as in the authors' code


def degree_normalised(adjacency: Tensor) -> Tensor:
    """The adjacency matrix A scaled to D^(-1/2) A D^(-1/2), where D holds its degrees."""
    scales = adjacency.sum(dim=1).clamp(min=1e-6).rsqrt()
    return scales[:, None] * adjacency * scales


def reversed_gradient(values: Tensor) -> Tensor:
    """A gradient reversal layer: the same values, through which the gradient flows with its sign flipped."""
    return 2 * values.detach() - values


class LabelGraph(Objective):
    """The graph network over the labels. With one label an item, the graph starts as the identity."""

    embeddings: Tensor

    def __init__(self, context: Context, depth: int) -> None:
        super().__init__()
        self.register_buffer("embeddings", torch.randn(context.given.class_count, _EMBEDDING_WIDTH))
        widths = [_EMBEDDING_WIDTH] + [_HIDDEN_WIDTH] * (depth - 1)
        self.convolutions = nn.ModuleList(nn.Linear(width, _HIDDEN_WIDTH, bias=False) for width in widths)
        self.joining = nn.Linear(depth * _HIDDEN_WIDTH, context.width)

    def class_vectors(self, graphs: Tensor | None) -> Tensor:
        """The unit class vectors. `graphs` is (depth, classes, classes), or None for the identity."""
        hops = [self.embeddings]
        for depth, convolution in enumerate(self.convolutions):
            gathered = hops[-1] if graphs is None else graphs[depth] @ hops[-1]
            hops.append(leaky_relu(convolution(gathered), 0.2))
        return normalize(self.joining(torch.cat(hops[1:], dim=1)))

    def supervised_loss(self, batch: Batch, graphs: Tensor | None) -> Tensor:
        """DSCMR's J1 + 0.2·J2, with the cosines to the class vectors as the scores."""
        known = batch.labelled
        return label_loss(known.features @ self.class_vectors(graphs).T, known) + 0.2 * similarity_loss(known)


class AdaptiveGraph(LabelGraph):
    """ALGCN's objective, which also learns links between the labels and keeps them sparse."""

    def __init__(self, context: Context) -> None:
        super().__init__(context, depth=3)
        self.links = nn.Parameter(0.01 * torch.rand(3, context.given.class_count, context.given.class_count))

    def learning_rates(self) -> Mapping[str, float]:
        return {"links": _GRAPH_LEARNING_RATE}

    def forward(self, batch: Batch, step: int = 0) -> Tensor:
        own = torch.eye(len(self.embeddings), device=self.links.device)
        graphs = torch.stack([degree_normalised((own + 0.5 * links).relu()) for links in self.links])
        sparse = (own + (torch.rand(graphs.shape) < 0.2).to(own.device)).clamp(max=0.5)
        return self.supervised_loss(batch, graphs) + 0.5 * len(graphs) * mse_loss(graphs, sparse)


class DualAdversaries(LabelGraph):
    """DAGNN's objective, in which a discriminator for each view tells real inputs from decoded ones."""

    def __init__(self, context: Context) -> None:
        super().__init__(context, depth=4)
        self._inputs, views = context.decoder_targets(), range(context.given.domain_count)
        width = self._inputs.shape[1]
        self.decoders = nn.ModuleList(layers(context.width, _HIDDEN_WIDTH, width) for _ in views)
        self.discriminators = nn.ModuleList(
            layers(width, max(width // 4, 4), max(width // 16, 4), 2) for _ in views
        )

    def forward(self, batch: Batch, step: int = 0) -> Tensor:
        loss = self.supervised_loss(batch, None)
        for view, (decoder, discriminator) in enumerate(zip(self.decoders, self.discriminators, strict=True)):
            own = batch.domains == view
            if own.any() and not own.all():
                real = self._inputs[batch.rows[own]]
                generated = reversed_gradient(decoder(batch.features[~own]))
                for is_generated, inputs in enumerate([real, generated]):
                    # Without the norm, the decoder could raise the loss without end by growing its outputs.
                    logits = discriminator(layer_norm(inputs, inputs.shape[1:]))
                    loss = loss + 0.2 * cross_entropy(
                        logits, batch.rows.new_full((len(inputs),), is_generated)
                    )
        return loss


@dataclass(frozen=True)
class ALGCN(CrossModal):
    """Adaptive label-aware graph convolutional network (Qian et al., TMM 2021)."""

    def objective(self, context: Context) -> Objective:
        return AdaptiveGraph(context)


@dataclass(frozen=True)
class DAGNN(CrossModal):
    """Dual adversarial graph neural network (Qian et al., AAAI 2021)."""

    def objective(self, context: Context) -> Objective:
        return DualAdversaries(context)
