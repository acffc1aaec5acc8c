"""Exporting a library's encoder and space as one ONNX model, from a picture to its vector."""

from pathlib import Path

import numpy as np
import torch

from samekind.encoders import Encoder
from samekind.encoders.onnx.converting import probes
from samekind.encoders.onnx.standalone import standalone
from samekind.errors import InputError
from samekind.library.outputs import opens_with
from samekind.library.store.generation import Generation
from samekind.methods.spaces.portable import PictureSpace


def is_exported_model(file: Path) -> bool:
    """Whether the file is a model that `onnx_bytes` made, going by a tensor's name in its first nodes."""
    return opens_with(file, b"framing/framed")


def onnx_bytes(generation: Generation, encoder: Encoder) -> bytes:
    """The serialised ONNX model. An encoder that cannot be exported raises `InputError`."""
    network = encoder.picture_network()
    with torch.inference_mode():
        example = network.encode_image(network.prepare(probes()[0])[None])[0].numpy()
    is_pictures = np.array([kind == "image" for kind in generation.record.fit.kinds.values()])
    space = PictureSpace(generation.space, example, is_pictures | ~is_pictures.any())
    try:
        return bytes(standalone(network, space).SerializeToString())
    except Exception as error:  # the exporter has many ways to reject a model
        cause = str(error).strip()[:300]
        raise InputError(
            f"{encoder.weights.name} cannot be exported ({cause}). Fit with another --encoder."
        ) from error
