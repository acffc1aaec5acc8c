"""Runs a quantised image tower in onnxruntime, and keeps its graph in the cache folder."""

import json
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from filelock import FileLock

from samekind.arrays import Floats, unit
from samekind.encoders.onnx.sessions import session_of
from samekind.encoders.preprocessing import Preprocessing

if TYPE_CHECKING:
    from samekind.encoders.onnx.picture_model import PictureModel

_LEAST_COSINE = 0.995


class OnnxTower:
    """A serialised image tower, loaded into onnxruntime.

    `prepare` preprocesses a picture for it, and a JPEG may be decoded at down to `least_side` pixels.
    """

    def __init__(self, graph: bytes, threads: int | None = None) -> None:
        self._session = session_of(graph, threads)
        metadata = self._session.get_modelmeta().custom_metadata_map
        self._preprocessing = Preprocessing(**json.loads(metadata["framing"]))
        self.prepare = self._preprocessing.apply
        self.least_side = 2 * max(self._preprocessing.resize)

    def encode_image(self, pixels: Sequence[Any]) -> Floats:
        """The features of pictures that `prepare` has preprocessed."""
        return np.asarray(self._session.run(None, {"pixels": np.stack(pixels)})[0])


def cached_graph(file: Path, load_model: Callable[[], "PictureModel"]) -> bytes:
    """The quantised graph in the file, which is converted first if the file is missing or damaged.

    If the folder cannot be written, the graph is converted on every call.
    """
    graph = _read_if_intact(file)
    with suppress(OSError):
        if graph is None:
            file.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(file.with_suffix(".lock")):  # workers that start together convert once
                graph = _read_if_intact(file)
                if graph is None:
                    graph = _quantise_and_check(load_model())
                    file.write_bytes(graph + _checksum(graph))
    return graph or _quantise_and_check(load_model())


def _read_if_intact(file: Path) -> bytes | None:
    """The graph in the file, or None if the file is missing or fails its trailing checksum."""
    with suppress(OSError), file.open("rb") as saved:
        graph = saved.read(max(file.stat().st_size - 4, 0))
        return graph if graph and saved.read() == _checksum(graph) else None
    return None


def _checksum(graph: bytes) -> bytes:
    return zlib.crc32(graph).to_bytes(4)


def _quantise_and_check(model: "PictureModel") -> bytes:
    """The serialised 8-bit graph of a model. Raises `ValueError` if it is too far from float32."""
    from samekind.encoders.onnx.picture_model import probes
    from samekind.encoders.onnx.quantising import quantise

    quantised = quantise(model.onnx)
    quantised.metadata_props.add(key="framing", value=json.dumps(asdict(model.preprocessing)))
    graph = quantised.SerializeToString()
    tower = OnnxTower(graph)
    approximate = tower.encode_image([tower.prepare(picture) for picture in probes()])
    cosine = (unit(model.probe_features) * unit(approximate)).sum(axis=1).min()
    if not cosine >= _LEAST_COSINE:
        raise ValueError(f"in 8 bits its features have a cosine of only {cosine:.3f} to the exact ones")
    return bytes(graph)
