"""The forward pass of a multilayer perceptron, which a head in training and a stored one share.

Importing this loads no torch.
"""

from collections.abc import Callable, Sequence
from typing import TypeVar

Array = TypeVar("Array")


def mlp(rows: Array, layers: Sequence[Callable[[Array], Array]], relu: Callable[[Array], Array]) -> Array:
    """The rows passed through the linear layers in turn, with a ReLU between each two.

    The caller brings the operations, so that training keeps torch's fused kernels.
    """
    for layer in layers[:-1]:
        rows = relu(layer(rows))
    return layers[-1](rows)
