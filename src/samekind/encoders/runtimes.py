"""How a pretrained model is run. Each runtime's features differ a little, and are kept apart."""

import shutil
from typing import Literal

from samekind.encoders.weights import PRESETS, Weights
from samekind.errors import InputError

Runtime = Literal["onnx", "torch", "gpu"]

RECIPES: dict[Runtime, str] = {"onnx": "onnx-int8-1", "torch": "torch-float32-1", "gpu": "torch-float16-1"}
"""Each names the runtime, the renderer and the descriptors. Change it whenever any features would change."""


def choose_runtime(weights: Weights, wanted: str | None, is_local: bool = True) -> Runtime:
    """By default an NVIDIA GPU, or else 8 bits for the models whose quality in them has been measured.

    This machine's GPU, or its lack of one, says nothing of a cluster's workers.
    """
    if wanted is None:
        if is_local and shutil.which("nvidia-smi") and has_gpu():  # only then is torch imported
            return "gpu"
        return "onnx" if weights in PRESETS.values() else "torch"
    if wanted == "gpu" and is_local and not has_gpu():
        raise InputError("PyTorch finds no GPU on the machine that is to encode. Pass another --runtime.")
    for runtime in RECIPES:
        if runtime == wanted:
            return runtime
    raise InputError(f'The runtime is "{wanted}". It must be one of: {", ".join(RECIPES)}.')


def runtime_of(recipe: str) -> Runtime:
    for runtime, own in RECIPES.items():
        if own == recipe:
            return runtime
    raise InputError(
        f"The features were made by {recipe}, which this samekind does not have. Use the version that made "
        "them, or fit again."
    )


def has_gpu() -> bool:
    from samekind.encoders.torch_tower import gpu

    return gpu() is not None
