"""How a pretrained model is run. Each runtime's features differ a little, and are kept apart."""

import shutil
from typing import TYPE_CHECKING, Literal

from samekind.encoders.weights import PRESETS, Weights
from samekind.errors import InputError
from samekind.progress import SILENT, Progress

if TYPE_CHECKING:
    from samekind.encoders.devices import Gpu

Runtime = Literal["onnx", "torch", "gpu"]

RECIPES: dict[Runtime, str] = {"onnx": "onnx-int8-1", "torch": "torch-float32-1", "gpu": "torch-float16-1"}
"""Each names the runtime, the renderer and the descriptors. Change it whenever any features would change."""


def choose_runtime(
    weights: Weights, wanted: str | None, is_local: bool = True, progress: Progress = SILENT
) -> Runtime:
    """By default an NVIDIA GPU that works, or else 8 bits for the models whose quality in them is measured.

    This machine's GPU, or its lack of one, says nothing of a cluster's workers.
    """
    if wanted is None:
        if is_local and shutil.which("nvidia-smi"):  # only then is torch imported
            if (gpu := _find_gpu()).device:
                return "gpu"
            if gpu.fault:
                progress.note(f"PyTorch cannot use this machine's GPU ({gpu.fault}), so the CPU encodes.")
        return "onnx" if weights in PRESETS.values() else "torch"
    if wanted == "gpu" and is_local and not (gpu := _find_gpu()).device:
        fault = f" that it can use ({gpu.fault})" if gpu.fault else ""
        raise InputError(
            f"On the machine that is to encode, PyTorch finds no GPU{fault}. Pass another --runtime."
        )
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
    """One that works."""
    return _find_gpu().device is not None


def _find_gpu() -> "Gpu":
    from samekind.encoders.devices import find_gpu

    return find_gpu()
