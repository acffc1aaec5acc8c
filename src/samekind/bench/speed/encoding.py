"""Files to features: against a plain PyTorch loop, and on a cluster that loses a worker."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from samekind.arrays import Floats, unit
from samekind.bench.speed.cluster import local_cluster
from samekind.bench.speed.measuring import Row, Setting, cache_in, timed
from samekind.encoders import Encoder, find_weights
from samekind.encoders.pipelines import Pipeline, Pretrained
from samekind.evaluation import corrupt, score_retrieval
from samekind.methods.learning import learn
from samekind.progress import Progress

_TURNS, _FILES_A_TURN, _PEER_BATCH = 3, 128, 32
_SEEDS, _NOISE = (1, 2, 3), 0.4


@dataclass(frozen=True)
class _Pictures:
    paths: Sequence[Path]
    prepare: Callable[[Image.Image], Any]

    def __len__(self) -> int:
        return len(self.paths)

    def __getitem__(self, row: int) -> Any:
        return self.prepare(Image.open(self.paths[row]).convert("RGB"))


def encoding(setting: Setting) -> Iterator[Row]:
    """Both sides have their model loaded. Ours also hashes and checks each file, and fills an empty cache."""
    paths = _some_paths(setting, _TURNS * _FILES_A_TURN)
    for name in setting.encoders:
        encoder = Encoder(weights := find_weights(name), setting.progress)
        (pipeline := encoder.pipeline).load()
        plain = Pretrained(weights, "torch")
        plain.load()
        ours, theirs, cosines = 0.0, 0.0, []
        for turn in (paths[start::_TURNS] for start in range(_TURNS)):
            with cache_in(setting.scratch / "encoding"):
                seconds, features = timed(_encoded, Encoder(weights), turn, pipeline)
            peer_seconds, exact = timed(_plain_loop, plain, turn)
            ours, theirs = ours + seconds, theirs + peer_seconds
            cosines += (features * unit(exact)).sum(axis=1).tolist()
        yield Row(
            f"{len(paths)} files to features, `{name}` in {encoder.runtime}",
            f"{len(paths) / ours:.1f} a second",
            f"float32 DataLoader loop on the CPU: {len(paths) / theirs:.1f}",
            f"{theirs / ours:.2f} times as fast; mean cosine {np.mean(cosines):.4f}",
        )


def precision(setting: Setting) -> Iterator[Row]:
    """It encodes all the files twice, unless they are cached."""
    items, is_test = setting.pictures, np.array([item.held_out for item in setting.pictures])
    labels, domains = np.array([(item.label, item.domain) for item in items]).T
    for name in setting.encoders:
        scores: dict[str | None, list[float]] = {None: [], "torch": []}
        for runtime, seed in product(scores, _SEEDS):
            encoder = Encoder(find_weights(name), setting.progress, runtime)
            features = _encoded(encoder, [item.path for item in items])
            given = corrupt(labels[~is_test].tolist(), "sym", _NOISE, np.random.default_rng(seed))
            words = encoder.encode_class_names
            model = learn(features[~is_test], given, domains[~is_test], class_words=words, seed=seed)
            vectors = model.embed(features[is_test], domains[is_test])
            found = score_retrieval(vectors, labels[is_test].tolist(), domains[is_test].tolist())
            scores[runtime].append(100 * (found.map_cross or found.map_within or 0))
        ours, exact = (float(np.mean(values)) for values in scores.values())
        yield Row(
            f"mAP at sym {_NOISE}, `{name}`", f"{ours:.2f}", f"float32: {exact:.2f}", f"{ours - exact:+.2f}"
        )


def cluster(setting: Setting) -> Iterator[Row]:
    paths, weights = _some_paths(setting, _FILES_A_TURN), find_weights(setting.encoders[0])
    with local_cluster(setting.scratch, workers=2) as (address, workers):
        with cache_in(setting.scratch / "local"):
            local = _encoded(Encoder(weights), paths)
        with cache_in(setting.scratch / "spread"):
            spread = _encoded(Encoder(weights, Midway(workers[0].kill), scheduler=address), paths)
        killed = sum(worker.poll() is not None for worker in workers)
    yield Row(
        f"Dask, with {killed} of 2 workers killed midway",
        f"{len(spread)} vectors",
        f"the local run: {len(local)}",
        f"largest difference {np.abs(spread - local).max():.0e}",
    )


class Midway(Progress):
    """Does something once a third of the encoding is done."""

    def __init__(self, deed: Callable[[], object]) -> None:
        self._deed = deed

    @contextmanager
    def task(self, name: str, steps: int) -> Iterator[Callable[[int], None]]:
        left = steps / 3

        def advance(finished: int) -> None:
            nonlocal left
            if name == "Encoding" and 0 < left <= finished:
                self._deed()
            left -= finished

        yield advance


def _some_paths(setting: Setting, count: int) -> list[Path]:
    order = np.random.default_rng(0).permutation(len(setting.pictures))
    return [setting.pictures[row].path for row in order[: setting.size(count)]]


def _encoded(encoder: Encoder, paths: Sequence[Path], loaded: Pipeline | None = None) -> Floats:
    encoder.pipeline = loaded or encoder.pipeline
    return encoder.encode(encoder.survey(paths), paths).features


def _plain_loop(plain: Pretrained, paths: Sequence[Path]) -> Floats:
    import torch

    pictures: Any = _Pictures(paths, plain.network.prepare)
    with torch.inference_mode():
        batches = torch.utils.data.DataLoader(pictures, _PEER_BATCH, num_workers=1)
        return np.asarray(torch.cat([plain.network.encode_image(batch) for batch in batches]))
