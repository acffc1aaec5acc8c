"""The pre-norm transformer that all the presets' towers share (Dosovitskiy et al., ICLR 2021).

Tokens have the shape (batch, tokens, width). They are a numpy array, or are being traced, in which case a
step that ONNX has an operator for is recorded as that operator.
"""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from scipy.special import erf, expit

from samekind.arrays import Array, Floats, namespace, softmax
from samekind.encoders.block_formulas import standardised
from samekind.encoders.builtin.checkpoint import Checkpoint

LAYERS = 12
"""Every one of the towers has this many layers."""
_HEAD_WIDTH = 64

Affine = tuple[Floats, Floats]
"""A layer's weight and bias. A linear layer's weight is (outputs, inputs), as PyTorch saves it."""


@dataclass(frozen=True)
class Layer:
    """The weights of one layer: self-attention, and then a two-layer perceptron."""

    attention_norm: Affine
    query_key_value: Affine
    attention_output: Affine
    mlp_norm: Affine
    mlp_hidden: Affine
    mlp_output: Affine
    scales: tuple[Floats, Floats] | None = None
    """LayerScale's factors on the outputs of the attention and of the perceptron."""


def open_clip_layers(tower: Checkpoint) -> list[Layer]:
    """The layers of a transformer that open_clip saved."""
    blocks = [tower.under(f"transformer.resblocks.{number}").read_at_once() for number in range(LAYERS)]
    return [
        Layer(
            block.affine("ln_1"),
            (block["attn.in_proj_weight"], block["attn.in_proj_bias"]),
            block.affine("attn.out_proj"),
            block.affine("ln_2"),
            block.affine("mlp.c_fc"),
            block.affine("mlp.c_proj"),
        )
        for block in blocks
    ]


def timm_layers(tower: Checkpoint, layer_scale: bool = False) -> list[Layer]:
    """The layers of a vision transformer that timm saved."""
    blocks = [tower.under(f"blocks.{number}") for number in range(LAYERS)]
    return [
        Layer(
            block.affine("norm1"),
            block.affine("attn.qkv"),
            block.affine("attn.proj"),
            block.affine("norm2"),
            block.affine("mlp.fc1"),
            block.affine("mlp.fc2"),
            (block["ls1.gamma"], block["ls2.gamma"]) if layer_scale else None,
        )
        for block in blocks
    ]


@dataclass(frozen=True)
class Transformer:
    """Some layers, with the activation and the normalisation's epsilon that they were trained with."""

    layers: list[Layer]
    activation: Literal["gelu", "tanh gelu", "quick gelu"]
    epsilon: float

    def outputs(self, tokens: Array, wanted: list[int] | None = None, causal: bool = False) -> list[Array]:
        """The tokens after each layer. The last layer computes only those at the positions in `wanted`.

        With `causal`, a token attends to none that comes after it.
        """
        outputs = []
        for layer in self.layers:
            normalised = self.normalised(tokens, layer.attention_norm)
            asking = normalised
            if wanted is not None and layer is self.layers[-1]:
                tokens, asking = tokens_at(tokens, wanted), tokens_at(normalised, wanted)
            query, key, value = split(layer.query_key_value, 3)
            keys, values = linear(normalised, key), linear(normalised, value)
            mixed = attention(linear(asking, query), keys, values, causal)
            change = linear(mixed, layer.attention_output)
            tokens = tokens + (change * layer.scales[0] if layer.scales else change)
            change = self.mlp(self.normalised(tokens, layer.mlp_norm), layer.mlp_hidden, layer.mlp_output)
            tokens = tokens + (change * layer.scales[1] if layer.scales else change)
            outputs.append(tokens)
        return outputs

    def normalised(self, tokens: Array, affine: Affine) -> Array:
        """Layer normalisation."""
        weight, bias = affine
        if isinstance(tokens, np.ndarray):
            return standardised(tokens, self.epsilon) * weight + bias
        return _operator("LayerNormalization", tokens, weight, bias, epsilon=self.epsilon)

    def mlp(self, tokens: Array, hidden: Affine, output: Affine) -> Array:
        return linear(self._activated(linear(tokens, hidden)), output)

    def _activated(self, x: Array) -> Array:
        is_traced = not isinstance(x, np.ndarray)
        if self.activation == "quick gelu":
            return x * (_operator("Sigmoid", x * 1.702) if is_traced else expit(x * 1.702))
        if self.activation == "gelu":
            return _operator("Gelu", x) if is_traced else x * (1 + erf(x / 2**0.5)) / 2
        return x * (1 + np.tanh((2 / np.pi) ** 0.5 * (x + 0.044715 * x * x * x))) / 2  # only text towers


def linear(tokens: Array, affine: Affine) -> Array:
    weight, bias = affine
    if isinstance(tokens, np.ndarray):  # numpy would multiply the batch's items one by one, which is slower
        return np.tensordot(tokens, weight.T, axes=1) + bias
    return tokens @ weight.T + bias


def split(affine: Affine, parts: int) -> list[Affine]:
    """The linear layers that were saved as one, with their outputs side by side."""
    weight, bias = affine
    return list(zip(np.split(weight, parts), np.split(bias, parts), strict=True))


def tokens_at(tokens: Array, positions: list[int]) -> Array:
    return namespace(tokens).take(tokens, np.array(positions), axis=1)


def attention(queries: Array, keys: Array, values: Array, causal: bool = False) -> Array:
    """Multi-head attention, softmax(q kᵀ / √d) v. One item's queries may stand for the whole batch's."""
    xp = namespace(keys)
    _, count, width = queries.shape

    def by_head(tokens: Array, axes: tuple[int, ...]) -> Array:
        heads = namespace(tokens).reshape(tokens, (-1, tokens.shape[1], width // _HEAD_WIDTH, _HEAD_WIDTH))
        return namespace(tokens).permute_dims(heads, axes)

    logits = by_head(queries, (0, 2, 1, 3)) @ by_head(keys, (0, 2, 3, 1)) * _HEAD_WIDTH**-0.5
    if causal:
        logits = logits + np.triu(np.full((count, count), -np.inf, np.float32), 1)
    weights = softmax(logits) if isinstance(logits, np.ndarray) else _operator("Softmax", logits)
    mixed = weights @ by_head(values, (0, 2, 1, 3))
    return xp.reshape(xp.permute_dims(mixed, (0, 2, 1, 3)), (-1, count, width))


def embed_patches(pixels: Array, kernel: Floats, mean: Floats, deviation: Floats) -> Array:
    """Each patch of the pictures, normalised by channel and multiplied by the kernel.

    Shapes: (batch, side, side, 3), (width, 3, patch, patch), (3,), (3,) -> (batch, patches, width).
    """
    xp = namespace(pixels)
    width, _, _, patch = kernel.shape
    rows = pixels.shape[1] // patch
    grid = xp.permute_dims(xp.reshape(pixels, (-1, rows, patch, rows, patch * 3)), (0, 1, 3, 2, 4))
    patches = xp.astype(xp.reshape(grid, (-1, patch * patch * 3)), xp.float32)
    scaled = kernel.transpose(2, 3, 1, 0) / deviation[:, None]  # the normalisation is folded into the weights
    weight = scaled.reshape(-1, width)
    bias = -(scaled * mean[:, None]).sum(axis=(0, 1, 2), dtype=np.float64).astype(np.float32)
    if isinstance(patches, np.ndarray):
        embedded = patches @ weight + bias
    else:  # unlike a MatMul, a Gemm is not quantised
        embedded = _operator("Gemm", patches, weight, bias)
    return xp.reshape(embedded, (-1, rows * rows, width))


def _operator(name: str, traced: Array, *constants: Array, **attributes: Any) -> Array:
    """Record an ONNX operator through the array's namespace, so that numpy's users need not import onnx."""
    return namespace(traced).operator(name, traced, *constants, **attributes)
