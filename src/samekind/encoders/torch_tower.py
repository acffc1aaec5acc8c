"""A model's image tower in PyTorch: exact on a CPU, or in half precision on a GPU."""

import threading
from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any

import numpy as np
import torch

from samekind.arrays import Floats
from samekind.encoders.families.network import Network

_LEAST_SIDE_ON_GPU = 768
"""Decoding is what a GPU waits for. This is twice the side of all usual models' pictures."""


def gpu() -> str | None:
    return "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else None


class TorchTower:
    def __init__(self, network: Network, half_on: str | None) -> None:
        """`half_on` names the device for half precision, to which the network's tower is moved."""
        self.prepare, self._see, self._device = network.prepare, network.see, half_on
        self.least_side = _LEAST_SIDE_ON_GPU if half_on else None
        self._turn = threading.Lock()  # torch gives each calling thread a full set of threads of its own
        network.tower.to(half_on or "cpu")

    def see(self, pixels: Sequence[Any]) -> Floats:
        batch = torch.stack(list(pixels)).to(self._device or "cpu")
        halved = torch.autocast(self._device, torch.float16) if self._device else nullcontext()
        with self._turn, torch.inference_mode():
            with halved:
                features = self._see(batch)
            if not features.isfinite().all():  # half precision has overflowed
                features = self._see(batch)
        return np.asarray(features.float().numpy(force=True))
