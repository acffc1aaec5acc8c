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
    """The `Inputs` of training end to end. Each file is read once, into a temporary file mapped to memory.

    A view is this process's share of the batch, by backbone, and the size of the whole batch.
    """

    def __init__(
        self, paths: Sequence[Path], config: BackboneConfig, processes: Processes, progress: Progress
    ) -> None:
        if fault := processes.gpu_fault:
            progress.note(f"PyTorch cannot use this machine's GPU ({fault}), so the CPU trains.")
        self._size, self._processes = config.image_size, processes
        self._crop = v2.Compose([v2.RandomResizedCrop(self._size), v2.RandomHorizontalFlip()])
        self._auto_augment = v2.AutoAugment()
        self._backbones = np.array([config.backbone_for(kind_of(path) or "image") for path in paths])
        self._places = np.empty(len(paths), dtype=np.int64)
        self._stores = {}
        with progress.task("Preparing files", len(paths)) as advance:
            for backbone in config.kinds:
                rows = np.flatnonzero(self._backbones == backbone)
                self._places[rows] = np.arange(len(rows))
                if len(rows):
                    self._stores[backbone] = _memory_mapped(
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
        with self._seeded_by_rank():
            return self._batch(
                rows, lambda kind, chosen: self._augmented(kind, self._read(kind, rows[chosen]))
            )

    def mixed(self, rows: Tensor, mix: Mix) -> tuple[Batch, int]:
        def augmented(backbone: str, chosen: Tensor) -> Tensor:
            inputs = self._augmented(backbone, self._read(backbone, rows[chosen]))
            for place in mix.strong[chosen].nonzero()[:, 0].tolist():
                if backbone == "image":
                    inputs[place] = self._auto_augment(inputs[place])
                else:
                    inputs[place] = self._augmented(backbone, inputs[place][None])[0]
            return inputs

        def view(backbone: str, chosen: Tensor) -> Tensor:
            own, part = augmented(backbone, chosen), Mix(*(column[chosen] for column in mix))
            is_mixed = part.shares < 1
            if backbone != "image" or not is_mixed.any():
                return own
            others = own.clone()  # a partner may be in another process's share, so it is read again
            others[is_mixed] = augmented(backbone, part.partners[is_mixed])
            return part.of(own, others)

        with self._seeded_by_rank():
            return self._batch(rows, view)

    def can_mix(self, rows: Tensor) -> Tensor:
        """A mask of the pictures. Shapes cannot be mixed, since their points or faces do not correspond."""
        return torch.from_numpy(self._backbones[rows.cpu().numpy()] == "image")

    def _seeded_by_rank(self) -> AbstractContextManager[None]:
        """Seed this process's augmentations with one draw, which keeps the processes' generators in step."""
        return seeded(int(torch.randint(2**62, ())) + self._processes.rank)

    def _batch(self, rows: Tensor, view: Callable[[str, Tensor], Tensor]) -> tuple[Batch, int]:
        """This process's share of a batch. `view` is given a backbone, and its items' places in `rows`."""
        device = self._processes.device
        share = self._processes.share(torch.arange(len(rows)))
        backbones = self._backbones[rows.cpu()[share].numpy()]
        batch = {}
        for backbone in self._stores:
            places = torch.from_numpy(np.flatnonzero(backbones == backbone))
            if len(places):
                batch[backbone] = places.to(device), view(backbone, share[places]).to(device)
        return batch, len(rows)

    def _read(self, backbone: str, rows: Tensor) -> Tensor:
        return torch.from_numpy(self._stores[backbone][self._places[rows.cpu().numpy()]])

    def _augmented(self, backbone: str, inputs: Tensor) -> Tensor:
        """The weak augmentation: pictures are cropped and flipped, clouds scaled, and faces jittered."""
        if backbone == "image":
            return torch.stack([self._crop(pixels) for pixels in inputs])
        if backbone == "points":
            scales, shifts = torch.empty(2, len(inputs), 1, 3).unbind()
            return inputs * scales.uniform_(2 / 3, 3 / 2) + shifts.uniform_(-0.2, 0.2)
        inputs[..., CENTRE] += (0.01 * torch.randn_like(inputs[..., CENTRE])).clamp(-0.05, 0.05)
        return inputs


def _memory_mapped(
    paths: Sequence[Path], backbone: str, config: BackboneConfig, advance: Callable[[int], None]
) -> np.ndarray:
    """The files prepared for a backbone, as one array that lies in a temporary file."""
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
