"""Files as a backbone's inputs, with the papers' augmentations."""

import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torchvision.transforms import v2

from samekind.encoders.backbones import Blueprint, prepare
from samekind.encoders.backbones.extractor import Batch, centre_crop
from samekind.encoders.backbones.preparing import CENTRE
from samekind.errors import InputError
from samekind.formats import UnreadableFile, kind_of
from samekind.progress import Progress
from samekind.training.processes import Processes
from samekind.training.seeding import seeded


class FileInputs:
    """Each file is read once, into a temporary file that is mapped to memory."""

    def __init__(
        self, paths: Sequence[Path], blueprint: Blueprint, processes: Processes, progress: Progress
    ) -> None:
        self._size, self._processes = blueprint.image_size, processes
        self._crop = v2.Compose([v2.RandomResizedCrop(self._size), v2.RandomHorizontalFlip()])
        self._backbones = np.array([blueprint.backbone_for(kind_of(path) or "image") for path in paths])
        self._places = np.empty(len(paths), dtype=np.int64)
        self._stores = {}
        with progress.task("Preparing files", len(paths)) as advance:
            for backbone in blueprint.kinds:
                rows = np.flatnonzero(self._backbones == backbone)
                self._places[rows] = np.arange(len(rows))
                if len(rows):
                    self._stores[backbone] = _stored(
                        [paths[row] for row in rows.tolist()], backbone, blueprint, advance
                    )

    def __len__(self) -> int:
        return len(self._backbones)

    def plain(self, rows: Tensor) -> tuple[Batch, int]:
        return self._batch(
            rows, lambda kind, inputs: centre_crop(inputs, self._size) if kind == "image" else inputs
        )

    def weak(self, rows: Tensor) -> tuple[Batch, int]:
        # One draw, whatever the share holds, keeps the processes' random numbers in step.
        with seeded(int(torch.randint(2**62, ())) + self._processes.rank):
            return self._batch(rows, self._augmented)

    def _batch(self, rows: Tensor, alter: Callable[[str, Tensor], Tensor]) -> tuple[Batch, int]:
        share, device = self._processes.share(rows.cpu()).numpy(), self._processes.device
        batch = {}
        for backbone, store in self._stores.items():
            if len(places := np.flatnonzero(self._backbones[share] == backbone)):
                inputs = alter(backbone, torch.from_numpy(store[self._places[share[places]]]))
                batch[backbone] = torch.from_numpy(places).to(device), inputs.to(device)
        return batch, len(rows)

    def _augmented(self, backbone: str, inputs: Tensor) -> Tensor:
        if backbone == "image":
            return torch.stack([self._crop(pixels) for pixels in inputs])
        if backbone == "points":
            scales, shifts = torch.empty(2, len(inputs), 1, 3).unbind()
            return inputs * scales.uniform_(2 / 3, 3 / 2) + shifts.uniform_(-0.2, 0.2)
        inputs[..., CENTRE] += (0.01 * torch.randn_like(inputs[..., CENTRE])).clamp(-0.05, 0.05)
        return inputs


def _stored(
    paths: Sequence[Path], backbone: str, blueprint: Blueprint, advance: Callable[[int], None]
) -> np.ndarray:
    with tempfile.TemporaryFile() as file:
        for path in paths:
            try:
                array = prepare(path, backbone, blueprint)
            except UnreadableFile as error:
                raise InputError(
                    f"{path} cannot be trained on: {error}. Mend it, or leave it out."
                ) from error
            file.write(array.tobytes())
            advance(1)
        file.flush()
        return np.asarray(np.memmap(file, array.dtype, "r", shape=(len(paths), *array.shape)))
