"""A converted model, kept in the cache folder and run by onnxruntime."""

import json
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import onnxruntime
from filelock import FileLock
from PIL.Image import Image

from samekind.arrays import Floats, unit
from samekind.encoders.preprocessing import Preprocessing
from samekind.encoders.workers import cores

if TYPE_CHECKING:
    from samekind.encoders.families.network import Network

_LEAST_COSINE = 0.995


class OnnxTower:
    def __init__(self, graph: bytes) -> None:
        self._session = session_of(graph)
        self._preprocessing = Preprocessing(
            **json.loads(self._session.get_modelmeta().custom_metadata_map["framing"])
        )
        self.least_side = 2 * max(self._preprocessing.resize)

    def prepare(self, image: Image) -> Any:
        return self._preprocessing.apply(image)

    def encode_image(self, pixels: Sequence[Any]) -> Floats:
        return np.asarray(self._session.run(None, {"pixels": np.stack(pixels)})[0])


def session_of(graph: bytes) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()  # in case the caller's program loaded it before we did
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = cores(), 3
    # Spinning threads would take the cores from those that read the next files.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    # On x86 without VNNI, sums of 8-bit products otherwise overflow, silently.
    options.add_session_config_entry("session.x64quantprecision", "1")
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def cached_graph(file: Path, load_network: Callable[[], "Network"]) -> bytes:
    """Converted if the file is missing or damaged. A folder that cannot be written only costs time."""
    graph = _read(file)
    with suppress(OSError):
        if graph is None:
            file.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(file.with_suffix(".lock")):  # workers that start together convert once
                if (graph := _read(file)) is None:
                    graph = _converted(load_network())
                    file.write_bytes(graph + _checksum(graph))
    return graph or _converted(load_network())


def _read(file: Path) -> bytes | None:
    with suppress(OSError), file.open("rb") as saved:
        graph = saved.read(max(file.stat().st_size - 4, 0))
        return graph if graph and saved.read() == _checksum(graph) else None
    return None


def _checksum(graph: bytes) -> bytes:
    return zlib.crc32(graph).to_bytes(4)


def _converted(network: "Network") -> bytes:
    import torch

    from samekind.encoders.onnx.converting import converted, probes
    from samekind.encoders.onnx.quantising import quantised

    model = converted(network)
    small = quantised(model)
    small.metadata_props.extend(model.metadata_props)
    tower = OnnxTower(graph := small.SerializeToString())
    with torch.inference_mode():
        exact = network.encode_image(torch.stack([network.prepare(picture) for picture in probes()])).numpy()
    cosine = (
        (unit(exact) * unit(tower.encode_image([tower.prepare(picture) for picture in probes()])))
        .sum(axis=1)
        .min()
    )
    if not cosine >= _LEAST_COSINE:
        raise ValueError(f"in 8 bits its features have a cosine of only {cosine:.3f} to the exact ones")
    return bytes(graph)
