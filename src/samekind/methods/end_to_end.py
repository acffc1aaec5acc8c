"""Training a neural method end to end: on the files themselves, with backbones in place of a head."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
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
from samekind.formats import content_digest
from samekind.methods.learning import Dataset, make_dataset, to_model
from samekind.methods.method import Learned
from samekind.methods.model import Model
from samekind.methods.neural import NeuralMethod, Supervision, Trained, export_readout, maps_of
from samekind.methods.spaces import Centring, Ranking, Space
from samekind.methods.tables import Columns
from samekind.methods.tuning import Tuning
from samekind.progress import Progress
from samekind.training.files import FileInputs
from samekind.training.network import Network, plain_views
from samekind.training.processes import Processes
from samekind.training.schedule import AfterEpoch, Schedule, as_safetensors, checkpoint_in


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
        """Choose the backbones for the kinds of these items, and join the processes that train them."""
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
        processes = Processes(tuning.device, tuning.precision, several_kinds=len(kinds) > 1)
        return cls(method, weights, tuning, config, processes, progress)

    def inputs(self, items: Sequence[Item], digests: Sequence[str] | None = None) -> FileInputs:
        """The items' files in the form that the backbones take. Without `digests`, they are hashed here."""
        paths = [item.path for item in items]
        files = list(zip(paths, digests or map(content_digest, paths), strict=True))
        return FileInputs(files, self.config, self.processes, self.progress)

    @torch.no_grad()
    def features(self, networks: Sequence[Network], inputs: FileInputs) -> Floats:
        """(items, peers · WIDTH): the networks' features side by side, before normalisation."""
        extractors = [peer.eval().extractor for peer in networks]
        batches = [
            torch.cat([extractor(view) for extractor in extractors], dim=1)
            for view in plain_views(inputs, self.method.batch_size)
        ]
        return torch.cat(batches).numpy(force=True)

    def train(
        self,
        items: Sequence[Item],
        digests: Sequence[str],
        reviewed: Sequence[bool],
        seed: int,
        checkpoints: Path,
        after_epoch: AfterEpoch = lambda epoch, networks: None,
    ) -> "Outcome":
        """Train the backbones. A run with the same items and settings resumes from its checkpoint."""
        labels = [item.label for item in items]
        domains = [item.domain for item in items]
        objects = [item.object for item in items]
        kinds = [item.kind for item in items]
        # Until there are features, a file's digest serves to tell its copies.
        contents = np.array([list(bytes.fromhex(digest)) for digest in digests], dtype=np.float32)
        dataset = make_dataset(contents, labels, domains, objects, reviewed, kinds, seed)
        dataset.check_views(self.method)
        if len(dataset.classes) < 2:
            raise InputError("Training takes labels of two classes or more. Fit without --finetune.")
        data = [list(digests), labels, domains, objects, list(reviewed)]
        checkpoint = checkpoint_in(checkpoints, self._settings(), seed, data)
        if checkpoint.exists():
            self.progress.note("Training goes on from its last checkpoint.")
        inputs = self.inputs(items, digests)
        new_network = partial(self._new_network, len(dataset.classes))
        device = self.processes.device
        given = Supervision.of(dataset.samples, device)
        course = Schedule(after_epoch, checkpoint, saves=self.processes.rank == 0, device=device)
        trained = self.method.train_seeded(new_network, inputs, given, course, seed, self.progress)
        features = self.features(trained.networks, inputs)
        if not np.isfinite(features).all():
            checkpoint.unlink(missing_ok=True)
            raise InputError("The training diverged with these settings. Lower learning_rate.")
        backbones = torch.nn.ModuleList(
            peer.get_submodule("extractor.extractor") for peer in trained.networks
        )
        content = as_safetensors(backbones.state_dict())
        tuned = Tuned(self.config, len(trained.networks), hashlib.sha256(content).hexdigest())
        model = self._model(dataset, features, trained)
        return Outcome(model, features, tuned, np.frombuffer(content, np.uint8), trained.networks, checkpoint)

    def _settings(self) -> list[object]:
        """The method, all its settings and the starting weights, as JSON values."""
        method = [repr(type(self.method)), asdict(self.method)]
        return [*method, self.weights.revision, asdict(self.config), asdict(self.tuning)]

    def _new_network(self, class_count: int) -> Network:
        """Backbones with their starting weights, and a classifier, on this process's device."""
        pretrained = self.weights.fetch() if "image" in self.config.kinds else None
        extractor = Extractor(self.config, pretrained, self.tuning.finetune == "last")
        return Network(self.processes.shared(extractor), WIDTH, class_count).to(self.processes.device)

    def _model(self, dataset: Dataset, features: Floats, trained: Trained) -> Model:
        """The space and the verdicts, on the trained backbones' features."""
        parts = (WIDTH,) * len(trained.networks)
        samples = replace(dataset.samples, features=features, parts=parts)
        beliefs = trained.beliefs.numpy(force=True)
        centring = Centring.fit(samples)
        # The networks have aligned the domains themselves.
        centring = replace(centring, offsets=np.zeros_like(centring.offsets))
        ranking: Ranking = "centred" if self.method.ranking == "features" else "blend"
        readout, maps = export_readout(trained.networks), maps_of(trained.networks)
        learned = Learned(Space.fit(samples, beliefs, centring, readout, ranking, maps), beliefs)
        return to_model(replace(dataset, samples=samples), learned, Columns(parts, by_width=False))


@dataclass(frozen=True)
class Outcome:
    """What training end to end leaves: the model, the items' features and the trained backbones."""

    model: Model
    features: Floats
    tuned: Tuned
    weights: NDArray[np.uint8]
    """The backbones' weights, as the content of a safetensors file."""
    networks: Sequence[Network]
    checkpoint: Path
