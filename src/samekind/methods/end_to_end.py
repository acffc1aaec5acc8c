"""A neural method on files, with its backbones trained."""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from samekind.arrays import Floats
from samekind.collection import Item
from samekind.encoders import Weights
from samekind.encoders.backbones import WIDTH, BackboneConfig
from samekind.encoders.backbones.extractor import Extractor
from samekind.encoders.tuned import Tuned
from samekind.errors import InputError
from samekind.methods.learning import Model, make_dataset, to_model
from samekind.methods.method import Learned
from samekind.methods.neural import NeuralMethod, Supervision, export_readout, maps_of
from samekind.methods.spaces import Centring, Ranking, Space
from samekind.methods.tables import Columns
from samekind.methods.tuning import Tuning
from samekind.progress import Progress
from samekind.training.course import Course, as_safetensors
from samekind.training.files import FileInputs
from samekind.training.network import Network
from samekind.training.processes import Processes
from samekind.training.seeding import seeded


@dataclass(frozen=True)
class Finetuner:
    """Backbones for some kinds of item, and the processes that train them."""

    method: NeuralMethod
    weights: Weights
    tuning: Tuning
    config: BackboneConfig
    processes: Processes
    progress: Progress

    @classmethod
    def of(
        cls, method: object, weights: Weights, tuning: Tuning, items: Sequence[Item], progress: Progress
    ) -> "Finetuner":
        assert isinstance(method, NeuralMethod)
        kinds = sorted({item.kind for item in items})
        published = json.loads((weights.fetch() / "config.json").read_bytes()) if "image" in kinds else {}
        if published.get("model_args"):
            raise InputError(
                f"{weights.name} alters its architecture with model_args. Train a plain timm model."
            )
        config = BackboneConfig(
            kinds, published.get("architecture", ""), tuning.image_size, tuning.points, tuning.faces
        )
        return cls(
            method,
            weights,
            tuning,
            config,
            Processes(tuning.device, tuning.precision, len(kinds) > 1),
            progress,
        )

    def inputs(self, items: Sequence[Item]) -> FileInputs:
        return FileInputs([item.path for item in items], self.config, self.processes, self.progress)

    def features(self, networks: Sequence[Network], inputs: FileInputs) -> Floats:
        """(items, peers · WIDTH), before normalisation."""
        batches = torch.arange(len(inputs)).split(self.method.batch_size)
        with torch.no_grad():
            by_peer = [
                torch.cat([peer.eval().extractor(inputs.plain(rows)) for rows in batches])
                for peer in networks
            ]
        return torch.cat(by_peer, dim=1).numpy(force=True)

    def train(
        self,
        items: Sequence[Item],
        digests: Sequence[str],
        reviewed: Sequence[bool],
        seed: int,
        checkpoints: Path,
        after_epoch: Callable[[int, Sequence[Network]], None] = lambda epoch, networks: None,
    ) -> "Outcome":
        """A run with the same items, labels and settings goes on from its checkpoint in that folder."""
        # Until there are features, a file's digest serves to tell its copies.
        contents = np.array([list(bytes.fromhex(digest)) for digest in digests], dtype=np.float32)
        labels, domains, objects = (
            [getattr(item, role) for item in items] for role in ("label", "domain", "object")
        )
        dataset = make_dataset(
            contents, labels, domains, objects, reviewed, [item.kind for item in items], seed
        )
        dataset.check_views(self.method)
        if len(dataset.classes) < 2:
            raise InputError("Training takes labels of two classes or more. Fit without --finetune.")
        run: list[object] = [
            repr(type(self.method)),
            asdict(self.method),
            self.weights.revision,
            asdict(self.config),
        ]
        run += [asdict(self.tuning), seed, list(digests), labels, domains, objects, list(reviewed)]
        checkpoint = checkpoints / f"{hashlib.sha256(json.dumps(run).encode()).hexdigest()[:16]}.safetensors"
        if checkpoint.exists():
            self.progress.note("Training goes on from its last checkpoint.")
        inputs, device = self.inputs(items), self.processes.device

        def new_network() -> Network:
            pretrained = self.weights.fetch() if "image" in self.config.kinds else None
            extractor = Extractor(self.config, pretrained, self.tuning.finetune == "last")
            return Network(self.processes.shared(extractor), WIDTH, len(dataset.classes)).to(device)

        with seeded(seed), self.progress.task("Training", self.method.all_epochs) as advance:
            done = 0

            def finish(epoch: int, networks: Sequence[Network]) -> None:
                nonlocal done
                after_epoch(epoch, networks)
                advance(epoch - done)
                done = epoch

            course = Course(finish, checkpoint, saves=self.processes.rank == 0)
            trained = self.method.train(new_network, inputs, Supervision.of(dataset.samples, device), course)

        features, parts = self.features(trained.networks, inputs), (WIDTH,) * len(trained.networks)
        beliefs = trained.beliefs.numpy(force=True)
        if not np.isfinite(features).all():
            checkpoint.unlink(missing_ok=True)
            raise InputError("The training diverged with these settings. Lower learning_rate.")
        samples = replace(dataset.samples, features=features, parts=parts)
        # The networks have aligned the domains themselves.
        centring = Centring.fit(samples)
        centring = replace(centring, offsets=np.zeros_like(centring.offsets))
        ranking: Ranking = "centred" if self.method.ranking == "features" else "blend"
        space = Space.fit(samples, beliefs, centring, export_readout(trained.networks), ranking)
        space = replace(space, maps=maps_of(trained.networks))
        model = to_model(
            replace(dataset, samples=samples), Learned(space, beliefs), Columns(parts, by_width=False)
        )
        content = as_safetensors(
            torch.nn.ModuleList(
                peer.get_submodule("extractor.extractor") for peer in trained.networks
            ).state_dict()
        )
        tuned = Tuned(self.config, len(trained.networks), hashlib.sha256(content).hexdigest())
        return Outcome(model, features, tuned, np.frombuffer(content, np.uint8), trained.networks, checkpoint)


@dataclass(frozen=True)
class Outcome:
    model: Model
    features: Floats
    tuned: Tuned
    weights: NDArray[np.uint8]
    """A safetensors file's content."""
    networks: Sequence[Network]
    checkpoint: Path
