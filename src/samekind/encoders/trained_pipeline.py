"""The base of the pipelines whose networks a fit trained, and stored in its library."""

import threading
from abc import abstractmethod
from collections.abc import Hashable
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from samekind.encoders.pipelines import Pipeline

if TYPE_CHECKING:
    from torch.nn import ModuleList

Record = TypeVar("Record", bound=Hashable)
Networks = TypeVar("Networks", bound="ModuleList")


class TrainedPipeline(Pipeline, Generic[Record, Networks]):
    """The networks that `record` describes. `content` maps their weights file, or is its path on a worker."""

    def __init__(self, record: Record, content: NDArray[np.uint8] | Path | str) -> None:
        super().__init__()
        self._running = threading.Lock()  # each thread that runs torch would get a full set of threads
        self._record = record
        self._content = content

    def __reduce__(self) -> tuple[Any, ...]:
        return _on_worker, (type(self), self._record, getattr(self._content, "filename", self._content))

    @abstractmethod
    def untrained(self) -> Networks:
        """The networks with random weights."""

    def load(self) -> Networks:
        with self._loading:
            return self._networks

    @cached_property
    def _networks(self) -> Networks:
        import torch
        from safetensors.torch import load

        content = self._content
        stored = content.tobytes() if isinstance(content, np.ndarray) else Path(content).read_bytes()
        with torch.random.fork_rng(devices=[]):
            networks = self.untrained()
        networks.load_state_dict(load(stored))
        return networks.eval()


@lru_cache(maxsize=1)
def _on_worker(cls: type[TrainedPipeline[Any, Any]], record: Hashable, file: Path | str) -> Pipeline:
    """Unpickle a pipeline on a worker, which reuses it from batch to batch."""
    return cls(record, file)
