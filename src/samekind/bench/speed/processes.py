"""Run samekind as a command or as a server, and measure its time, CPU time and memory. It needs Linux."""

import ctypes
import json
import os
import re
import secrets
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from samekind.bench.extras import require
from samekind.bench.speed.measuring import timed
from samekind.errors import InputError

T = TypeVar("T")

SAMEKIND = (sys.executable, "-m", "samekind")
_LAUNCHER = """
import json, resource, subprocess, sys, time
started = time.perf_counter()
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
seconds, used = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
print(json.dumps([seconds, used.ru_utime + used.ru_stime, 1024 * used.ru_maxrss]))
sys.exit(status)
"""
"""A process inherits its parent's peak memory, so a command is started by this small one."""
_RESET_PEAK = "5"
"""What proc(5) says to write to `clear_refs`."""


class Cost(NamedTuple):
    """What a piece of work took. The CPU time is that of all threads, and the memory is the resident set."""

    seconds: float
    cpu_seconds: float
    peak_bytes: int


def cost_of(command: Sequence[str | Path], folder: Path) -> Cost:
    """Run a command in the folder, with its output discarded. If it fails, this raises `InputError`."""
    done = subprocess.run(
        [sys.executable, "-S", "-c", _LAUNCHER, *command], cwd=folder, capture_output=True, text=True
    )
    if done.returncode != 0:
        raise InputError(f"`{' '.join(map(str, command))}` failed: {done.stderr.strip()[-2000:]}")
    return Cost(*json.loads(done.stdout))


class Server(NamedTuple):
    """A running `samekind serve`, with an `httpx.Client` that has its address and its token."""

    pid: int
    link: str
    token: str
    client: Any

    def cpu_seconds(self) -> float:
        """The CPU time since its start. `/proc` would give that only in hundredths of a second."""
        clock = ctypes.c_int()
        if error := ctypes.CDLL(None).clock_getcpuclockid(self.pid, ctypes.byref(clock)):
            raise OSError(error, os.strerror(error))
        return time.clock_gettime(clock.value)

    def peak_bytes(self) -> int:
        """The peak memory since its start or the last `measured`."""
        (kilobytes,) = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{self.pid}/status").read_text())
        return 1024 * int(kilobytes)

    def measured(self, work: Callable[..., T], *arguments: Any) -> tuple[Cost, T]:
        """Call `work`, and return what the server spent meanwhile, and the result."""
        Path(f"/proc/{self.pid}/clear_refs").write_text(_RESET_PEAK)
        before = self.cpu_seconds()
        seconds, result = timed(work, *arguments)
        return Cost(seconds, self.cpu_seconds() - before, self.peak_bytes()), result


@contextmanager
def serving(library: Path, samekind: Sequence[str | Path] = SAMEKIND) -> Iterator[Server]:
    """Serve the library on 127.0.0.1 within the block. `samekind` is the command that starts the program."""
    httpx, token = require("httpx"), secrets.token_urlsafe()
    process = subprocess.Popen(
        [*samekind, "serve", library, "--host", "127.0.0.1", "--port", "0", "--no-browser"],
        env=os.environ | {"SAMEKIND_TOKEN": token},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )
    try:
        if not (link := re.search(r"http://127\.0\.0\.1:\d+/", next(iter(process.stdout or ()), ""))):
            raise InputError(f"`samekind serve` failed: {''.join(process.stderr or ()).strip()[-2000:]}")
        headers = {"Authorization": f"Bearer {token}"}
        # Without `trust_env`, no proxy of the environment's gets the requests.
        with httpx.Client(base_url=link[0], headers=headers, timeout=None, trust_env=False) as client:
            yield Server(process.pid, link[0], token, client)
    finally:
        process.kill()
        process.communicate()  # a refit's process shares the pipes, so this waits for its end too
