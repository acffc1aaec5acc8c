"""`Space.embed` for pictures as a torch module, from which a graph can be exported. It mirrors `Space`."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import normalize, pad, relu

from samekind.arrays import Bools, Floats, widened
from samekind.methods.samples import ABSENT
from samekind.methods.spaces.heads import Heads
from samekind.methods.spaces.readout import Readout
from samekind.methods.spaces.space import CLASS_SHARE, Space
from samekind.methods.spaces.views import attended


class PictureSpace(nn.Module):
    """(pictures, features) -> their vectors, each picture's domain inferred `among` some."""

    def __init__(self, space: Space, example: Floats, among: Bools) -> None:
        """`example` is one picture's features, which show the parts and the kind that all pictures have."""
        super().__init__()
        self._space, centring = space, space.centring
        row = widened(example[None], centring.means.shape[1])
        self._filled = np.repeat(centring.kinds.parts_of(row)[0], centring.kinds.widths)
        self._kind = int(centring.kinds.of(row, centring.domains_of(row, np.array([ABSENT]), among))[0])
        self._domains = np.flatnonzero(among)
        self._means, self._offsets = centring.means[among], centring.offsets[among] * self._filled

    def forward(self, features: Tensor) -> Tensor:
        space, kind = self._space, self._kind
        features = pad(features, (0, len(self._filled) - features.shape[1]))
        if space.ranking == "encoder":
            return normalize(features)
        evened = self._evened(features)
        closeness = evened @ _held(self._means.T) - _held((self._means**2).sum(axis=1) / 2)
        domains = closeness.argmax(dim=1)
        centred = normalize(self._evened(evened - _held(self._offsets)[domains]))
        if space.ranking == "centred":
            return self._mapped(centred, domains)
        if space.ranking == "features":
            peers = [normalize(peer) for peer in self._peers(features, centred)]
            return self._mapped(normalize(torch.cat(peers, dim=1)), domains)
        assert space.whitening is not None
        looks = normalize(centred @ _held(space.whitening.metric))
        nearest = (looks @ _held(space.whitening.prototypes[kind].T)).amax(dim=1, keepdim=True)
        typicality = (nearest / float(space.whitening.thresholds[kind, 0])).clamp(0, 1) ** 1.5
        if space.partners is not None:
            mapped, share = (
                normalize(centred @ _held(space.partners.maps[kind])),
                float(space.partners.share[0]),
            )
            looks = normalize(torch.cat([share**0.5 * mapped, (1 - share) ** 0.5 * looks], dim=1))
        classes = CLASS_SHARE * typicality * self._probabilities(features, centred)
        return torch.cat([classes, (1 - classes.square().sum(dim=1, keepdim=True)).sqrt() * looks], dim=1)

    def _mapped(self, vectors: Tensor, domains: Tensor) -> Tensor:
        if (maps := self._space.maps) is None:
            return vectors
        if maps.prototypes is not None:
            vectors = attended(vectors, _held(maps.prototypes), torch.sigmoid)
        views = self._domains % len(maps.weights)
        mapped = (vectors[:, None] @ _held(maps.weights[views])[domains])[:, 0] + _held(maps.biases[views])[
            domains
        ]
        return normalize(torch.where(mapped < 0, -1.0, 1.0) if maps.is_binary.any() else mapped)

    def _evened(self, features: Tensor) -> Tensor:
        return torch.cat([normalize(part) for part in self._parts(features)], dim=1)

    def _parts(self, features: Tensor) -> list[Tensor]:
        return [features[:, int(span.start) : int(span.stop)] for span in self._space.centring.kinds.spans]

    def _peers(self, features: Tensor, centred: Tensor) -> list[Tensor]:
        if not isinstance(heads := self._space.classifier, Heads):
            return self._parts(features)
        hidden = relu(centred @ _held(heads.first_weight) + _held(heads.first_bias[:, None]))
        hidden = relu(hidden @ _held(heads.second_weight) + _held(heads.second_bias[:, None]))
        return list(hidden @ _held(heads.third_weight) + _held(heads.third_bias[:, None]))

    def _probabilities(self, features: Tensor, centred: Tensor) -> Tensor:
        classifier = self._space.classifier
        if isinstance(classifier, Heads | Readout):
            peers = self._peers(features, centred)
            by_cosine = np.broadcast_to(classifier.by_cosine, len(peers))
            read = torch.stack(
                [normalize(peer) if by else peer for peer, by in zip(peers, by_cosine, strict=True)]
            )
            logits = read @ _held(classifier.class_weight) + _held(classifier.class_bias[:, None])
            return logits.softmax(dim=2).mean(dim=0)
        assert classifier is not None
        kernel = classifier[self._kind]
        points = normalize(centred @ _held(kernel.projection))
        by_neighbours = (points @ _held(kernel.landmarks.T) - 1).exp() @ _held(kernel.landmark_weights)
        by_the_rest = points @ _held(kernel.prototypes) + centred @ _held(kernel.words) + _held(kernel.bias)
        return (by_neighbours + by_the_rest).softmax(dim=1)


def _held(array: Floats) -> Tensor:
    return torch.from_numpy(np.array(array, dtype=np.float32, order="C"))
