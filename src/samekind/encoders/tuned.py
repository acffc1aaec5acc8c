"""The encoder of a library whose backbones were fine-tuned by its fit."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import NDArray

from samekind.arrays import Floats
from samekind.encoders.backbones import BackboneConfig, prepare
from samekind.encoders.backbones.preparing import uncropped_side
from samekind.encoders.encoder import Encoder
from samekind.encoders.pipelines import EncoderPipeline
from samekind.encoders.preprocessing import Preprocessing
from samekind.encoders.trained_pipeline import TrainedPipeline
from samekind.encoders.weights import Weights
from samekind.errors import InputError
from samekind.formats import kind_of
from samekind.progress import Progress

if TYPE_CHECKING:
    from torch.nn import ModuleList

    from samekind.encoders.families.network import Network


@dataclass(frozen=True)
class Tuned:
    """What a library records about its fine-tuned backbones, apart from their weights."""

    config: BackboneConfig = field(hash=False)  # it holds a list
    peers: int
    """This counts the networks that were trained side by side, such as the two of co-teaching."""
    digest: str
    """This is the SHA-256 of the weights file."""


class TunedEncoder(Encoder):
    """An encoder whose features are the outputs of all the peer networks, concatenated.

    `start` names the pretrained model that training began from, which is not loaded. `content` is the
    memory-mapped safetensors file of the trained weights. `Encoded.parts` has no meaning for this encoder.
    """

    def __init__(
        self,
        start: Weights,
        tuned: Tuned,
        content: NDArray[np.uint8],
        progress: Progress,
        scheduler: str | None,
    ) -> None:
        super().__init__(
            Weights(start.name, tuned.digest, start.family, "crop"), progress, "torch", scheduler
        )
        self.pipeline = TunedPipeline(tuned, content)


class TunedPipeline(TrainedPipeline[Tuned, "ModuleList"], EncoderPipeline):
    """The pipeline of fine-tuned backbones."""

    def untrained(self) -> "ModuleList":
        from torch.nn import ModuleList

        from samekind.encoders.backbones.extractor import Extractor

        return ModuleList(Extractor(self._record.config) for _ in range(self._record.peers))

    def picture_network(self) -> "Network":
        import torch

        from samekind.encoders.families.network import Network

        if "image" not in self._record.config.kinds:
            raise InputError("This library has no backbone for pictures, since it was trained without any.")
        branches = torch.nn.ModuleList(cast(Any, peer).branches["image"] for peer in self.load())
        size, side = self._record.config.image_size, uncropped_side(self._record.config)
        # The backbones normalise pixels themselves, so this leaves them between 0 and 255.
        preprocessing = Preprocessing([side, side], [size, size], "BILINEAR", [0] * 3, [1 / 255] * 3)
        return Network(
            branches,
            preprocessing,
            lambda image: torch.tensor(preprocessing.apply(image)).permute(2, 0, 1),
            lambda pixels: torch.cat([branch(pixels) for branch in branches], dim=1),
        )

    def prepare(self, path: Path) -> tuple[str, NDArray[Any]]:
        """The kind of backbone that encodes the file, and that backbone's input."""
        backbone = self._record.config.backbone_for(kind_of(path) or "image")
        return backbone, prepare(path, backbone, self._record.config)

    def features(self, inputs: Sequence[tuple[str, NDArray[Any]]]) -> list[Floats]:
        import torch

        from samekind.encoders.backbones.extractor import centre_crop

        batch = {}
        for backbone in {backbone for backbone, _ in inputs}:
            rows = [row for row, (own, _) in enumerate(inputs) if own == backbone]
            stacked = torch.from_numpy(np.stack([inputs[row][1] for row in rows]))
            if backbone == "image":
                stacked = centre_crop(stacked, self._record.config.image_size)
            batch[backbone] = torch.tensor(rows), stacked
        with self._running, torch.inference_mode():
            return list(torch.cat([peer(batch) for peer in self.load()], dim=1).numpy())
