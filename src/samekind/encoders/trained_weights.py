"""Loads the networks that a fit trained from the safetensors file in its library."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import load

Module = TypeVar("Module", bound=torch.nn.Module)


def load_trained(untrained: Callable[[], Module], content: NDArray[np.uint8] | Path | str) -> Module:
    """A module in evaluation mode, with the weights in `content`, which is a mapped file or its path."""
    stored = content.tobytes() if isinstance(content, np.ndarray) else Path(content).read_bytes()
    with torch.random.fork_rng(devices=[]):  # the caller's random numbers are left alone
        module = untrained()
    module.load_state_dict(load(stored))
    return module.eval()
