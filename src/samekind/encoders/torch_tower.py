"""A model's image tower in PyTorch: exact on a CPU, or in half precision on a GPU."""

import threading
from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any

import numpy as np
import torch

from samekind.arrays import Floats
from samekind.encoders.devices import first_line
from samekind.encoders.families.network import Network
from samekind.errors import InputError
from samekind.progress import SILENT, Progress

_LEAST_SIDE_ON_GPU = 768
"""Decoding is what a GPU waits for. This is twice the side of all usual models' pictures."""


class TorchTower:
    def __init__(self, network: Network, half_on: str | None, progress: Progress = SILENT) -> None:
        """`half_on` names the device for half precision, to which the network's tower is moved."""
        self.prepare, self._network, self._device = network.prepare, network, half_on
        self.least_side = _LEAST_SIDE_ON_GPU if half_on else None
        self._progress = progress
        self._largest_batch: int | None = None
        self._turn = threading.Lock()  # torch gives each calling thread a full set of threads of its own
        try:
            network.tower.to(half_on or "cpu")
        except RuntimeError as error:
            self._leave_the_gpu(error)

    def encode_image(self, pixels: Sequence[Any]) -> Floats:
        """A batch that the GPU fails on is halved, for good. If it fails on one picture, the CPU goes on."""
        waiting, parts = torch.stack(list(pixels)), []
        with self._turn:
            while len(waiting):
                batch = waiting[: self._largest_batch]
                try:
                    parts.append(self._features(batch))
                    waiting = waiting[len(batch) :]
                except RuntimeError as error:  # cuBLAS, cuDNN and MPS do not raise OutOfMemoryError
                    if self._device is None:
                        raise
                    self._largest_batch = len(batch) // 2 or None
                    if len(batch) == 1:
                        self._leave_the_gpu(error)
        return np.concatenate(parts)

    def _features(self, batch: torch.Tensor) -> Floats:
        batch = batch.to(self._device or "cpu")
        halved = torch.autocast(self._device, torch.float16) if self._device else nullcontext()
        with torch.inference_mode():
            with halved:
                features = self._network.encode_image(batch)
            if not features.isfinite().all():  # half precision has overflowed
                features = self._network.encode_image(batch)
        return np.asarray(features.float().numpy(force=True))

    def _leave_the_gpu(self, error: RuntimeError) -> None:
        failure = f"The GPU cannot run the encoder ({first_line(error)})."
        try:
            self._network.tower.to("cpu")
        except RuntimeError:  # after some errors, nothing can be read from the card
            raise InputError(
                f"{failure} What was encoded so far is kept. Run the command again, or pass --runtime torch."
            ) from error
        self._device = None
        self._progress.note(f"{failure} It goes on in float32 on the CPU, which is slower.")
