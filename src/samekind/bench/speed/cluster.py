"""A Dask scheduler and workers, each a process of its own, on this machine's loopback alone."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from samekind.bench.extras import require
from samekind.errors import InputError

_ON_LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
_PATIENCE_SECONDS = 120


@contextmanager
def local_cluster(folder: Path, workers: int) -> Iterator[tuple[str, list[subprocess.Popen[bytes]]]]:
    """Start a cluster, and yield the scheduler's address and the workers. A dead worker stays dead."""
    distributed = require("distributed")
    scheduler_file = folder / "scheduler.json"
    with ExitStack() as stack:

        def start(*arguments: object) -> subprocess.Popen[bytes]:
            command = [sys.executable, "-m", "dask", *map(str, arguments), *_ON_LOOPBACK]
            process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return process

        start("scheduler", "--port", 0, "--scheduler-file", scheduler_file)
        address = _address_in(scheduler_file)
        options = ("--nthreads", 1, "--no-nanny", "--memory-limit", 0, "--local-directory", folder)
        started = [start("worker", address, *options) for _ in range(workers)]
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(workers, timeout=_PATIENCE_SECONDS)
        yield address, started


def _address_in(scheduler_file: Path) -> str:
    for _ in range(10 * _PATIENCE_SECONDS):
        with suppress(OSError, ValueError):
            return str(json.loads(scheduler_file.read_bytes())["address"])
        time.sleep(0.1)
    raise InputError("Dask's scheduler did not start. Run `dask scheduler --host 127.0.0.1` to see why.")
