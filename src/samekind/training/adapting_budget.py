"""What `--adapt` trains, for how many steps, and about how long that takes. Importing this loads no torch."""

import math

from samekind.encoders import Weights
from samekind.encoders.workers import cores

START = Weights("timm/resnet18.tv_in1k", "bbd144b3e5565108aad885f145491d11bc6ce807", "timm")
ARCHITECTURE = "resnet18"
SIZE = 64
FOLDS = 3
BATCH_SIZE = 32

EPOCHS = 15
FEWEST_STEPS = 150
"""A small collection gets more epochs, since a network learns little in fewer steps."""
MOST_STEPS = 10_000
"""A large collection gets fewer epochs, and a very large one is sampled."""

_TRAINING_SECONDS = 0.005
"""For one picture in one step on one core. An AVX-512 core took 3.7 ms in bfloat16 and 6.5 in float32."""
_SCORING_SECONDS = 0.005
"""For reading one small picture and scoring it, on one core."""
_MOST_USEFUL_CORES = 4
"""A batch is too small to keep many cores busy, so the estimate counts on no more than these."""


def step_count(items: int) -> int:
    """The number of steps for a network that trains on this many items.

    >>> step_count(20), step_count(3_200), step_count(1_000_000)
    (150, 1500, 10000)
    """
    return min(max(math.ceil(EPOCHS * items / BATCH_SIZE), FEWEST_STEPS), MOST_STEPS)


def seconds_to_adapt(items: int, labelled: int) -> float:
    """A rough estimate of the time that adapting takes on this machine's CPU."""
    each = labelled * (FOLDS - 1) // FOLDS
    training = FOLDS * step_count(each) * min(each, BATCH_SIZE) * _TRAINING_SECONDS
    return (training + items * _SCORING_SECONDS) / min(cores(), _MOST_USEFUL_CORES)
