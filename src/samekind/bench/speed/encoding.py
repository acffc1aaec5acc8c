"""Encoding: against a plain PyTorch loop, in float32, of 3D items, and on a cluster that loses a worker."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
from PIL import Image

from samekind.arrays import Floats, unit
from samekind.bench.cells import Contender, Noise, Run
from samekind.bench.protocol import Setup
from samekind.bench.records import Record
from samekind.bench.speed.cluster import local_cluster
from samekind.bench.speed.measuring import TURNS, Row, Setting, cache_in, timed
from samekind.encoders import Encoder, find_weights
from samekind.encoders.pipelines import EncoderPipeline, Pretrained
from samekind.methods.registry import DEFAULT_METHOD
from samekind.phrases import KIND_NAMES
from samekind.progress import Progress

_FILES_A_TURN = 128
_PEER_BATCH = 32


def encoding(setting: Setting) -> Iterator[Row]:
    """Time both sides with their models loaded. samekind also hashes, checks and caches each file."""
    paths = setting.some_paths(TURNS * _FILES_A_TURN)
    for name in setting.encoders:
        weights = find_weights(name)
        encoder = Encoder(weights, setting.progress)
        encoder.pipeline.load_for(len(paths))
        plain = Pretrained(weights, "torch")
        plain.load()
        ours, theirs, cosines = 0.0, 0.0, []
        for turn in (paths[start::TURNS] for start in range(TURNS)):
            with cache_in(setting.scratch / "encoding"):
                seconds, features = timed(encoded, Encoder(weights), turn, encoder.pipeline)
            peer_seconds, exact = timed(_plain_loop, plain, turn)
            ours, theirs = ours + seconds, theirs + peer_seconds
            cosines += (features * unit(exact)).sum(axis=1).tolist()
        yield Row(
            f"{len(paths)} files to features, `{name}` in {encoder.runtime}",
            f"{len(paths) / ours:.1f} a second",
            f"float32 DataLoader loop on the CPU: {len(paths) / theirs:.1f}",
            f"{theirs / ours:.2f} times as fast; mean cosine {np.mean(cosines):.4f}",
        )
        if weights.extras:
            yield _against_main_model(setting, name, encoder, paths)


def _against_main_model(setting: Setting, name: str, preset: Encoder, paths: Sequence[Path]) -> Row:
    """Time a preset against its main model without the extra blocks, in the same runtime."""
    alone = Encoder(replace(preset.weights, extras=()), setting.progress)
    alone.pipeline.load_for(len(paths))
    seconds = np.zeros(2)
    for turn in (paths[start::TURNS] for start in range(TURNS)):
        with cache_in(setting.scratch / "blocks"):
            seconds += [
                timed(encoded, Encoder(one.weights), turn, one.pipeline)[0] for one in (preset, alone)
            ]
    with_extras, without = len(paths) / seconds
    return Row(
        f"{len(paths)} files to features, `{name}` with all its blocks",
        f"{with_extras:.1f} a second",
        f"its main model alone: {without:.1f}",
        f"{with_extras / without:.2f} of its rate",
    )


def precision(setting: Setting) -> Iterator[Row]:
    """Compare search in the default runtime with search in float32. All files are encoded in both."""
    domains = tuple(sorted({str(item.domain) for item in setting.items}))
    run = Run(Contender(DEFAULT_METHOD), domains, Noise("sym", 0.4))

    def mean_map(encoder: str, runtime: str | None) -> float:
        setup = Setup("data", setting.items, setting.scratch, encoder, runtime, progress=setting.progress)
        return fmean(Record(setup, run, seed).outcome()[0].get("mAP", 0) for seed in (1, 2, 3))

    for name in setting.encoders:
        ours, exact = mean_map(name, None), mean_map(name, "torch")
        yield Row(
            f"mAP at {run.noise}, `{name}`", f"{ours:.2f}", f"float32: {exact:.2f}", f"{ours - exact:+.2f}"
        )


def shapes(setting: Setting) -> Iterator[Row]:
    """Time the encoding of the data's meshes and clouds against that of its pictures."""
    weights = find_weights(setting.encoders[0])
    pipeline = Encoder(weights, setting.progress).pipeline
    pipeline.load_for(_FILES_A_TURN)
    milliseconds = {}
    for kind in sorted({item.kind for item in setting.items}):
        paths = setting.some_paths(_FILES_A_TURN, kind)
        with cache_in(setting.scratch / "shapes"):
            milliseconds[kind] = 1000 * timed(encoded, Encoder(weights), paths, pipeline)[0] / len(paths)
    picture = milliseconds.pop("image")
    for kind, each in milliseconds.items():
        work = f"{KIND_NAMES[kind]} to features, `{setting.encoders[0]}`"
        yield Row(
            work, f"{each:.0f} ms each", f"pictures: {picture:.0f} ms", f"{each / picture:.1f} times as long"
        )


def cluster(setting: Setting) -> Iterator[Row]:
    """Check that two Dask workers, of which one is killed, give the features of a local run."""
    paths, weights = setting.some_paths(_FILES_A_TURN), find_weights(setting.encoders[0])
    with local_cluster(setting.scratch, workers=2) as (address, workers):
        with cache_in(setting.scratch / "local"):
            local = encoded(Encoder(weights), paths)
        with cache_in(setting.scratch / "spread"):
            spread = encoded(Encoder(weights, Midway(workers[0].kill), scheduler=address), paths)
        killed = sum(worker.poll() is not None for worker in workers)
    yield Row(
        f"Dask, with {killed} of 2 workers killed midway",
        f"{len(spread)} vectors",
        f"the local run: {len(local)}",
        f"largest difference {np.abs(spread - local).max():.0e}",
    )


class Midway(Progress):
    """A progress that calls a function once a third of the encoding is done."""

    def __init__(self, action: Callable[[], object]) -> None:
        self._action = action

    @contextmanager
    def task(self, name: str, steps: int) -> Iterator[Callable[[int], None]]:
        left = steps / 3

        def advance(finished: int) -> None:
            nonlocal left
            if name == "Encoding" and 0 < left <= finished:
                self._action()
            left -= finished

        yield advance


def encoded(encoder: Encoder, paths: Sequence[Path], loaded: EncoderPipeline | None = None) -> Floats:
    """The files' features, from a pipeline that is `loaded` already, or else the encoder's own."""
    encoder.pipeline = loaded or encoder.pipeline
    return encoder.encode(encoder.survey(paths), paths).features


def _plain_loop(plain: Pretrained, paths: Any) -> Floats:
    """Encode pictures as a user of PyTorch would, with one DataLoader worker that decodes them."""
    import torch

    collate = partial(decoded_batch, plain.network.prepare)
    batches = torch.utils.data.DataLoader(paths, _PEER_BATCH, num_workers=1, collate_fn=collate)
    with torch.inference_mode():
        return np.asarray(torch.cat([plain.network.encode_image(batch) for batch in batches]))


def decoded_batch(prepare: Callable[[Image.Image], Any], paths: Sequence[Path]) -> Any:
    """The pictures as one tensor, which is what a DataLoader's worker makes of them."""
    import torch

    return torch.stack([prepare(Image.open(path).convert("RGB")) for path in paths])
