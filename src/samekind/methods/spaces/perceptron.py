"""A perceptron with one hidden layer, which the blend averages with a method's own classifier.

It is trained on the beliefs, when most wrong labels have been corrected. It then draws finer boundaries than
a classifier that was built to resist those labels, and the two err on different items. It is written in
numpy, since the default method needs no PyTorch.
"""

import math
from dataclasses import dataclass

import numpy as np

from samekind.arrays import Array, Floats, Ints, by_blocks, softmax, unit
from samekind.methods.samples import Samples
from samekind.methods.spaces.layers import linear, relu
from samekind.methods.statistics import principal_projection

# These were chosen on ModelNet40, and checked on ModelNet10 and on five sets of pictures.
_COMPONENTS = 512
_WHITENING = 0.25
_HIDDEN = 512
_INPUT_DROPOUT = 0.2
_HIDDEN_DROPOUT = 0.5
_EPOCHS = 12
_BATCH_SIZE = 256
_FEWEST_BATCHES = 12
_LEARNING_RATE = 3e-3
_SMOOTHING = 0.05
"""The share of each target that is spread over all classes (label smoothing)."""
_SHARPENING = 1.5
"""The factor on the trained logits, which undoes the flattening by smoothing and dropout."""

_SHARE = 0.8
"""Its share beside the method's classifier. At a half, mAP is up to 0.4 lower."""
_FEWEST_OF_A_CLASS = 8
"""The labelled items that a kind needs for each class. With fewer, the class names do better."""
_MOST_CLASSES = 300
"""More classes would need more items and time than it is given."""

_ENOUGH_ITEMS = 20_000
_ENOUGH_OF_A_CLASS = 300
"""With far fewer it is worse than the method's classifier, which has seen every item."""
_FEWEST_EPOCHS = 4
"""Beyond `_ENOUGH_ITEMS` the epochs fall to this, so that the time grows little."""
_MOMENTA = (0.9, 0.999)  # Adam's usual ones


def perceptron_shares(samples: Samples) -> Floats:
    """(kinds,): the share that a perceptron of these samples would have beside each kind's classifier."""
    counts = np.bincount(samples.item_kinds[samples.has_labelled_object], minlength=len(samples.kinds))
    can_learn = (counts >= _FEWEST_OF_A_CLASS * samples.class_count) & (samples.class_count <= _MOST_CLASSES)
    return np.float32(_SHARE) * can_learn


def enough_items(class_count: int) -> int:
    """The most items that a perceptron is trained on."""
    return max(_ENOUGH_ITEMS, _ENOUGH_OF_A_CLASS * class_count)


@dataclass(frozen=True)
class Perceptron:
    """The trained layers.

    >>> centred = unit(np.eye(2, 8, dtype=np.float32).repeat(20, axis=0))
    >>> perceptron = Perceptron.fit(centred, beliefs=centred[:, :2], shares=np.ones(1, np.float32))
    >>> perceptron.probabilities(centred[[0, -1]]).round().tolist()
    [[1.0, 0.0], [0.0, 1.0]]
    """

    projection: Floats
    """(width, components): from centred features to their partly whitened principal components."""
    hidden_weight: Floats
    hidden_bias: Floats
    class_weight: Floats
    class_bias: Floats
    shares: Floats
    """(kinds,): from `perceptron_shares`."""

    @classmethod
    def fit(cls, centred: Floats, beliefs: Floats, shares: Floats) -> "Perceptron":
        """Train on centred features and their class probabilities.

        Queries need not come in the collection's proportions, so the bias then divides each class's
        probability by the class's size plus the mean size.
        """
        random = np.random.default_rng(0)
        rows = random.permutation(len(centred))[: enough_items(beliefs.shape[1])]
        projection = principal_projection(centred[rows[:_ENOUGH_ITEMS]], _COMPONENTS, _WHITENING)
        scale = math.sqrt(projection.shape[1])  # gives each input a variance of about 1
        inputs = by_blocks(len(rows), len(projection), lambda b: scale * unit(centred[rows[b]] @ projection))
        beliefs = beliefs[rows]
        targets = (1 - _SMOOTHING) * beliefs + _SMOOTHING / beliefs.shape[1]
        hidden_weight, hidden_bias, weight, bias = _train(inputs, targets, random)
        sizes = beliefs.sum(axis=0)
        bias = bias - np.log(sizes + sizes.mean())
        layers = scale * hidden_weight, hidden_bias, _SHARPENING * weight, _SHARPENING * bias
        return cls(projection, *layers, shares)

    def probabilities(self, centred: Array) -> Array:
        """Shapes: (items, width) -> (items, classes)."""
        hidden = relu(linear(unit(linear(centred, self.projection)), self.hidden_weight, self.hidden_bias))
        return softmax(linear(hidden, self.class_weight, self.class_bias))


def gradients(layers: list[Floats], inputs: Floats, targets: Floats, hidden_mask: Floats) -> list[Floats]:
    """The gradients of the mean cross entropy, for the weight and the bias of each of the two layers."""
    hidden_weight, hidden_bias, class_weight, class_bias = layers
    before = inputs @ hidden_weight + hidden_bias
    slopes = hidden_mask * (before > 0)
    hidden = before * slopes
    d_logits = (softmax(hidden @ class_weight + class_bias) - targets) / len(inputs)
    d_before = d_logits @ class_weight.T * slopes
    return [inputs.T @ d_before, d_before.sum(axis=0), hidden.T @ d_logits, d_logits.sum(axis=0)]


def _train(inputs: Floats, targets: Floats, random: np.random.Generator) -> list[Floats]:
    """The layers after Adam (Kingma and Ba, 2015), with dropout and a rate that falls linearly to 0."""
    layers = [*_new_layer(inputs.shape[1], _HIDDEN, random), *_new_layer(_HIDDEN, targets.shape[1], random)]
    means = [np.zeros_like(layer) for layer in layers]
    squares = [np.zeros_like(layer) for layer in layers]
    first, second = _MOMENTA
    batches = _batches(len(inputs), random)
    for step, rows in enumerate(batches, start=1):
        rate = _LEARNING_RATE * (1 - (step - 1) / len(batches))
        rate *= math.sqrt(1 - second**step) / (1 - first**step)
        batch = inputs[rows] * _dropout_mask((len(rows), inputs.shape[1]), _INPUT_DROPOUT, random)
        hidden_mask = _dropout_mask((len(rows), _HIDDEN), _HIDDEN_DROPOUT, random)
        found = gradients(layers, batch, targets[rows], hidden_mask)
        for layer, gradient, mean, square in zip(layers, found, means, squares, strict=True):
            mean += (1 - first) * (gradient - mean)
            square += (1 - second) * (gradient * gradient - square)
            layer -= rate * mean / (np.sqrt(square) + 1e-8)
    return layers


def _new_layer(inputs: int, outputs: int, random: np.random.Generator) -> list[Floats]:
    weight = random.uniform(-1, 1, (inputs, outputs)) / math.sqrt(max(inputs, 1))
    return [weight.astype(np.float32), np.zeros(outputs, np.float32)]


def _batches(count: int, random: np.random.Generator) -> list[Ints]:
    """The rows of every batch of every epoch."""
    in_an_epoch = min(max(math.ceil(count / _BATCH_SIZE), _FEWEST_BATCHES), count)
    epochs = np.clip(round(_EPOCHS * _ENOUGH_ITEMS / count), _FEWEST_EPOCHS, _EPOCHS)
    return [rows for _ in range(epochs) for rows in np.array_split(random.permutation(count), in_an_epoch)]


def _dropout_mask(shape: tuple[int, int], share: float, random: np.random.Generator) -> Floats:
    return np.asarray((random.random(shape, np.float32) >= share) / np.float32(1 - share))
