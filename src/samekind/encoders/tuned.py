"""An encoder whose backbones a fit has trained."""

import json
import threading
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import NDArray

from samekind.arrays import Floats
from samekind.encoders.backbones import BackboneConfig, prepare
from samekind.encoders.backbones.preparing import uncropped_side
from samekind.encoders.encoder import Encoder
from samekind.encoders.pipelines import Pipeline
from samekind.encoders.preprocessing import Preprocessing
from samekind.encoders.weights import Weights
from samekind.errors import InputError
from samekind.formats import kind_of
from samekind.progress import Progress

if TYPE_CHECKING:
    from torch.nn import ModuleList

    from samekind.encoders.families.network import Network


@dataclass(frozen=True)
class Tuned:
    config: BackboneConfig
    peers: int
    digest: str
    """Of the weights."""

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> "Tuned":
        return cls(BackboneConfig(**fields["blueprint"]), fields["peers"], fields["digest"])


class TunedEncoder(Encoder):
    """An item's features are each peer's, side by side. `Encoded.parts` means nothing here."""

    def __init__(
        self,
        start: Weights,
        tuned: Tuned,
        content: NDArray[np.uint8],
        progress: Progress,
        scheduler: str | None,
    ) -> None:
        """`start` names the pretrained model, and is not loaded. `content` maps a safetensors file."""
        super().__init__(Weights(start.name, tuned.digest, start.family), progress, "torch", scheduler)
        self.pipeline = Trained(tuned, content)


class Trained(Pipeline):
    def __init__(self, tuned: Tuned, content: NDArray[np.uint8] | str) -> None:
        """On a worker, `content` is the file's path."""
        super().__init__()
        self._turn = threading.Lock()
        self._tuned, self._content = tuned, content

    def __reduce__(self) -> tuple[Any, ...]:
        return _on_worker, (
            json.dumps(asdict(self._tuned)),
            getattr(self._content, "filename", self._content),
        )

    def load(self) -> "ModuleList":
        with self._loading:
            return self._peers

    @cached_property
    def _peers(self) -> "ModuleList":
        import torch
        from safetensors.torch import load

        from samekind.encoders.backbones.extractor import Extractor

        content = (
            self._content.tobytes()
            if isinstance(self._content, np.ndarray)
            else Path(self._content).read_bytes()
        )
        with torch.random.fork_rng(devices=[]):
            peers = torch.nn.ModuleList(Extractor(self._tuned.config) for _ in range(self._tuned.peers))
        peers.load_state_dict(load(content))
        return peers.eval()

    def picture_network(self) -> "Network":
        import torch

        from samekind.encoders.families.network import Network

        if "image" not in self._tuned.config.kinds:
            raise InputError("This library has no backbone for pictures, since it was trained without any.")
        branches = torch.nn.ModuleList(cast(Any, peer).branches["image"] for peer in self.load())
        size, side = self._tuned.config.image_size, uncropped_side(self._tuned.config)
        # The backbones take bytes.
        preprocessing = Preprocessing([side, side], [size, size], "BILINEAR", [0] * 3, [1 / 255] * 3)
        return Network(
            branches,
            preprocessing,
            lambda image: torch.tensor(preprocessing.apply(image)).permute(2, 0, 1),
            lambda pixels: torch.cat([branch(pixels) for branch in branches], dim=1),
        )

    def read(self, path: Path) -> tuple[str, NDArray[Any]]:
        backbone = self._tuned.config.backbone_for(kind_of(path) or "image")
        return backbone, prepare(path, backbone, self._tuned.config)

    def features(self, read: Sequence[tuple[str, NDArray[Any]]]) -> list[Floats]:
        import torch

        from samekind.encoders.backbones.extractor import centre_crop

        batch = {}
        for backbone in {backbone for backbone, _ in read}:
            places = [place for place, (own, _) in enumerate(read) if own == backbone]
            inputs = torch.from_numpy(np.stack([read[place][1] for place in places]))
            cropped = centre_crop(inputs, self._tuned.config.image_size) if backbone == "image" else inputs
            batch[backbone] = torch.tensor(places), cropped
        with self._turn, torch.inference_mode():  # each calling thread would get a full set of threads
            return list(torch.cat([peer(batch) for peer in self.load()], dim=1).numpy())


@lru_cache(maxsize=1)
def _on_worker(tuned: str, file: str) -> Trained:
    return Trained(Tuned.from_fields(json.loads(tuned)), file)
