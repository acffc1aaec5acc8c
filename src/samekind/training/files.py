"""Files as a backbone's inputs, with the papers' augmentations."""

import tempfile
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torchvision.transforms import v2

from samekind.encoders.backbones import BackboneConfig, prepare
from samekind.encoders.backbones.extractor import Batch, centre_crop
from samekind.encoders.backbones.preparing import CENTRE
from samekind.errors import InputError
from samekind.formats import UnreadableFile, kind_of
from samekind.progress import Progress
from samekind.training.inputs import Mix
from samekind.training.processes import Processes
from samekind.training.seeding import seeded


class FileInputs:
    """Each file is read once, into a temporary file that is mapped to memory."""

    def __init__(
        self, paths: Sequence[Path], config: BackboneConfig, processes: Processes, progress: Progress
    ) -> None:
        if fault := processes.gpu_fault:
            progress.note(f"PyTorch cannot use this machine's GPU ({fault}), so the CPU trains.")
        self._size, self._processes = config.image_size, processes
        self._crop = v2.Compose([v2.RandomResizedCrop(self._size), v2.RandomHorizontalFlip()])
        self._distort = v2.AutoAugment()
        self._backbones = np.array([config.backbone_for(kind_of(path) or "image") for path in paths])
        self._places = np.empty(len(paths), dtype=np.int64)
        self._stores = {}
        with progress.task("Preparing files", len(paths)) as advance:
            for backbone in config.kinds:
                rows = np.flatnonzero(self._backbones == backbone)
                self._places[rows] = np.arange(len(rows))
                if len(rows):
                    self._stores[backbone] = _stored(
                        [paths[row] for row in rows.tolist()], backbone, config, advance
                    )

    def __len__(self) -> int:
        return len(self._backbones)

    def plain(self, rows: Tensor) -> tuple[Batch, int]:
        def view(backbone: str, chosen: Tensor) -> Tensor:
            inputs = self._read(backbone, rows[chosen])
            return centre_crop(inputs, self._size) if backbone == "image" else inputs

        return self._batch(rows, view)

    def weak(self, rows: Tensor) -> tuple[Batch, int]:
        with self._own_randomness():
            return self._batch(
                rows, lambda kind, chosen: self._augmented(kind, self._read(kind, rows[chosen]))
            )

    def mixed(self, rows: Tensor, mix: Mix) -> tuple[Batch, int]:
        def altered(backbone: str, chosen: Tensor) -> Tensor:
            inputs = self._augmented(backbone, self._read(backbone, rows[chosen]))
            for place in mix.strong[chosen].nonzero()[:, 0].tolist():
                one = inputs[place]
                inputs[place] = (
                    self._distort(one) if backbone == "image" else self._augmented(backbone, one[None])[0]
                )
            return inputs

        def view(backbone: str, chosen: Tensor) -> Tensor:
            own, part = altered(backbone, chosen), Mix(*(column[chosen] for column in mix))
            if backbone != "image" or not (is_mixed := part.shares < 1).any():
                return own
            others = own.clone()  # a partner may be in another process's share, so it is read again
            others[is_mixed] = altered(backbone, part.partners[is_mixed])
            return part.of(own, others)

        with self._own_randomness():
            return self._batch(rows, view)

    def can_mix(self, rows: Tensor) -> Tensor:
        """Pictures alone: two shapes' points or faces do not correspond."""
        return torch.from_numpy(self._backbones[rows.cpu().numpy()] == "image")

    def _own_randomness(self) -> AbstractContextManager[None]:
        """One draw, whatever the share holds, keeps the processes' random numbers in step."""
        return seeded(int(torch.randint(2**62, ())) + self._processes.rank)

    def _batch(self, rows: Tensor, view: Callable[[str, Tensor], Tensor]) -> tuple[Batch, int]:
        """`view` is given a backbone and its items' places in `rows`."""
        share, device = self._processes.share(torch.arange(len(rows))), self._processes.device
        backbones, batch = self._backbones[rows.cpu()[share].numpy()], {}
        for backbone in self._stores:
            if len(places := torch.from_numpy(np.flatnonzero(backbones == backbone))):
                batch[backbone] = places.to(device), view(backbone, share[places]).to(device)
        return batch, len(rows)

    def _read(self, backbone: str, rows: Tensor) -> Tensor:
        return torch.from_numpy(self._stores[backbone][self._places[rows.cpu().numpy()]])

    def _augmented(self, backbone: str, inputs: Tensor) -> Tensor:
        if backbone == "image":
            return torch.stack([self._crop(pixels) for pixels in inputs])
        if backbone == "points":
            scales, shifts = torch.empty(2, len(inputs), 1, 3).unbind()
            return inputs * scales.uniform_(2 / 3, 3 / 2) + shifts.uniform_(-0.2, 0.2)
        inputs[..., CENTRE] += (0.01 * torch.randn_like(inputs[..., CENTRE])).clamp(-0.05, 0.05)
        return inputs


def _stored(
    paths: Sequence[Path], backbone: str, config: BackboneConfig, advance: Callable[[int], None]
) -> np.ndarray:
    with tempfile.TemporaryFile() as file:
        for path in paths:
            try:
                array = prepare(path, backbone, config)
            except UnreadableFile as error:
                raise InputError(
                    f"{path} cannot be trained on: {error}. Mend it, or leave it out."
                ) from error
            file.write(array.tobytes())
            advance(1)
        file.flush()
        return np.asarray(np.memmap(file, array.dtype, "r", shape=(len(paths), *array.shape)))
