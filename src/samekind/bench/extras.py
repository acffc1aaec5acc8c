"""The optional libraries that only benchmarks need."""

import importlib
from typing import Any

from samekind.errors import InputError


def require(module: str) -> Any:
    """Import a module of the `bench` extra, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise InputError(f"This needs the bench extra: pip install {module.partition('.')[0]}") from error
