"""Feature fusion: an encoder's blocks are centred, weighted and reduced (see `methods.weighing`)."""

from dataclasses import dataclass

import numpy as np

from samekind.arrays import Array, Floats, Ints, namespace, spans, unit
from samekind.methods.spaces.layers import linear


@dataclass(frozen=True)
class Fusion:
    """Block b of an item's first part becomes weight_b · unit(unit(x_b) - mean_b) @ axes_b.

    The second scaling to unit length keeps any block from outweighing the others in an unusual item, such as
    the colours of a photo among sketches. An item that is zero in all blocks lacks them, and stays zero.
    """

    widths: Ints
    """(blocks,): the number of columns in each block."""
    means: Floats
    """(columns of all blocks,)."""
    weights: Floats
    """(blocks,)."""
    kept: Ints
    """(blocks,): how many axes of each block are kept."""
    axes: Floats
    """(columns of all blocks, most kept): each block's rows hold its axes, followed by zeros."""
    next: "Fusion | None" = None
    """The fusion of the next part, such as a 3D item's geometry. Without one, later columns stay."""

    @property
    def dropped(self) -> int:
        """By how many columns the features become narrower."""
        return int(self.widths.sum() - self.kept.sum()) + (self.next.dropped if self.next else 0)

    def apply(self, features: Array) -> Array:
        """Shapes: (items, columns of all blocks + later columns) -> (items, kept axes + later columns)."""
        xp = namespace(features)
        has_blocks = xp.any(features[:, : len(self.means)] != 0, axis=1, keepdims=True)
        fused = []
        for span, weight, kept in zip(
            spans(self.widths), self.weights.tolist(), self.kept.tolist(), strict=True
        ):
            if kept:
                fused.append(xp.where(has_blocks, weight * self._projected(features, span, kept), 0.0))
        if features.shape[1] > len(self.means):
            later = features[:, len(self.means) :]
            fused.append(self.next.apply(later) if self.next else later)
        return xp.concat(fused, axis=1)

    def project_words(self, words: Floats) -> Floats:
        """Project text features, which go with the first block's leading columns, onto its axes."""
        return np.asarray(words @ self.axes[: words.shape[1], : self.kept[0]])

    def _projected(self, features: Array, span: slice, kept: int) -> Array:
        """The block in these columns, centred and at unit length, on its first `kept` axes."""
        centred = unit(unit(features[:, span]) - namespace(features).asarray(self.means[span]))
        return linear(centred, self.axes[span, :kept])
