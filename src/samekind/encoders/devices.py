"""Finds a GPU that works. A card may be too old or too new for this build of PyTorch, or be full."""

import warnings
from typing import NamedTuple

import torch


class Gpu(NamedTuple):
    device: str | None
    """`cuda` or `mps`, or None if there is none that can be used."""
    fault: str | None = None
    """Why the one that is there cannot be."""


def find_gpu() -> Gpu:
    with warnings.catch_warnings(action="ignore"):  # they say at length what the fault will
        device = "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else None
        try:
            if device:
                _try(device)
        except Exception as error:  # from the driver, cuBLAS, cuDNN or torch's own assertions
            return Gpu(None, first_line(error))
    return Gpu(device)


def first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0][:200].rstrip(".")


def _try(device: str) -> None:
    """The kinds of kernel that an encoder needs. Reading the result waits for errors that come late."""
    ones = torch.ones(1, 1, 8, 8, dtype=torch.float16, device=device)
    (torch.conv2d(ones, ones[..., :1, :1]) @ ones).sum().item()
