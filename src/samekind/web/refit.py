"""Runs a refit in a child process of low priority, so that the server's answers stay quick meanwhile."""

import json
import logging
import os
import subprocess
import sys
import threading
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

_NICENESS = 10
"""The step that `nice` takes by default. Beside a busy thread, Linux gives the refit a tenth of a core."""


@dataclass(frozen=True)
class RefitStatus:
    """How far the latest refit has come: `done` of the `steps` of its `step`, or else its `outcome`."""

    state: Literal["idle", "running", "done", "failed", "missing_files"] = "idle"
    step: str | None = None
    done: int = 0
    steps: int = 0
    notes: list[str] = field(default_factory=list)
    outcome: str | None = None
    added: int = 0
    """The number of items that the refit has added."""
    skipped: int = 0
    """The number of files that it could not take."""


class Refit:
    """The server's one background refit. `status` is what its process has last reported."""

    def __init__(self) -> None:
        self.status = RefitStatus()
        self._starting = threading.Lock()

    def start(self, library: Path, allow_removals: bool) -> None:
        """Starts a refit unless one is running. Stopping the server ends it, and leaves the library whole."""
        with self._starting:
            if self.status.state != "running":
                self.status = RefitStatus("running")
                threading.Thread(target=self._follow, args=[library, allow_removals], daemon=True).start()

    def _follow(self, library: Path, allow_removals: bool) -> None:
        """Starts the process, and takes each status that it prints until it ends."""
        try:
            with _start_process(library, allow_removals) as process:
                for line in process.stdout or ():
                    self.status = RefitStatus(**json.loads(line))
                    if self.status.state != "running":
                        return
            cause = f"Its process ended with status {process.returncode}. Memory may have run out."
        except Exception as error:  # whatever it is, the page must not wait for ever
            logging.getLogger(__name__).exception("The refit failed.")
            cause = str(error)
        self.status = replace(self.status, state="failed", outcome=cause)


def _start_process(library: Path, allow_removals: bool) -> "subprocess.Popen[bytes]":
    # -P keeps the working folder's files from being imported.
    command = [
        sys.executable,
        "-P",
        "-m",
        "samekind.web.refit_process",
        str(library),
        json.dumps(allow_removals),
    ]
    if sys.platform == "win32":
        priority = subprocess.BELOW_NORMAL_PRIORITY_CLASS
        return subprocess.Popen(command, stdout=subprocess.PIPE, creationflags=priority)
    # In a process group of its own, it is spared the terminal's Ctrl+C, and ends when the server does.
    process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, process_group=0)
    # Set from here, since on Linux only the threads that start afterwards inherit it, and imports start some.
    os.setpriority(os.PRIO_PROCESS, process.pid, os.getpriority(os.PRIO_PROCESS, 0) + _NICENESS)
    return process
