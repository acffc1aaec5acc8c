"""Devices, mixed precision, and data-parallel training in several processes.

Every process runs the whole method on every batch, with the same random numbers. Only the extractor's work is
shared out, and its outputs are gathered. So a method's divisions and centres agree by construction, its
losses see whole batches, and its code need not know of any of this.
"""

import atexit
import gc
import math
from typing import TypeVar

import torch
from accelerate import Accelerator
from accelerate.utils import DistributedDataParallelKwargs, broadcast_object_list
from torch import Tensor, nn

from samekind.encoders.backbones.extractor import Batch
from samekind.encoders.devices import find_gpu
from samekind.training.launch import process_count
from samekind.training.memory import explaining_lack_of_memory
from samekind.training.network import AutocastExtractor

T = TypeVar("T")

_PRECISIONS = {"bf16": torch.bfloat16, "fp16": torch.float16}


class Processes:
    """This process's device and precision, and its link to the others that train with it.

    The device is `auto` or `cpu`, and the precision `auto`, `fp32`, `bf16` or `fp16`.
    """

    def __init__(self, device: str, precision: str, several_kinds: bool = False) -> None:
        # A kind may be absent from one process's share of a batch.
        unused = DistributedDataParallelKwargs(find_unused_parameters=several_kinds)
        # Several processes must all be on GPUs or none, so only one on its own falls back.
        self.gpu_fault = find_gpu().fault if device != "cpu" and process_count() == 1 else None
        on_cpu = device == "cpu" or self.gpu_fault is not None
        self._accelerator = Accelerator(cpu=on_cpu, mixed_precision="no", kwargs_handlers=[unused])
        self.device: torch.device = self._accelerator.device
        self.rank: int = self._accelerator.process_index
        self.count: int = self._accelerator.num_processes
        if self.count > 1:
            # CUDA otherwise sums in any order, and the processes would drift apart.
            torch.use_deterministic_algorithms(True, warn_only=True)
            atexit.register(_destroy_process_group)
        if precision == "auto" and self.device.type == "cuda":
            precision = "bf16" if torch.cuda.is_bf16_supported(including_emulation=False) else "fp16"
        self.half_type = _PRECISIONS.get(precision)

    def share(self, rows: Tensor) -> Tensor:
        """This process's part of a batch. All parts are of one size, filled up with repeats."""
        size = math.ceil(len(rows) / self.count)
        return rows[torch.arange(self.rank * size, (self.rank + 1) * size) % len(rows)]

    def from_first(self, value: T) -> T:
        """The first process's value, in every process. It returns once the first has made the same call."""
        shared: T = broadcast_object_list([value])[0]
        return shared

    @explaining_lack_of_memory()
    def shared(self, extractor: nn.Module) -> "DistributedExtractor":
        """The extractor on this process's device, wrapped so that the processes share out its work."""
        return DistributedExtractor(extractor, self._accelerator.prepare_model(extractor), self)

    def gather(self, features: Tensor) -> Tensor:
        """All the processes' features, joined in the order of their ranks."""
        gathered: Tensor = self._accelerator.gather(features.contiguous())
        return gathered


def _destroy_process_group() -> None:
    """End the group, whose threads abort the process if they are still at work when Python shuts down."""
    if torch.distributed.is_initialized():
        gc.collect()  # finished networks hold on to the group
        torch.distributed.destroy_process_group()


class DistributedExtractor(AutocastExtractor):
    """An extractor that is given this process's share of a batch, and returns the features of all of it."""

    def __init__(self, extractor: nn.Module, parallel: nn.Module, processes: Processes) -> None:
        super().__init__()
        self.extractor = extractor
        self._run = parallel.__call__  # not a submodule, so a checkpoint suits any number of processes
        self._processes = processes
        self.half_type = processes.half_type

    @explaining_lack_of_memory()
    def forward(self, view: tuple[Batch, int]) -> Tensor:
        batch, size = view
        processes = self._processes
        with torch.autocast(processes.device.type, self.half_type, enabled=self.half_type is not None):
            own: Tensor = self._run(batch)
        if processes.count == 1:
            return own
        parts = list(processes.gather(own.detach()).chunk(processes.count))
        # The processes' gradients are averaged, but each holds a term of one sum.
        parts[processes.rank] = own.detach() + processes.count * (own - own.detach())
        return torch.cat(parts)[:size]
