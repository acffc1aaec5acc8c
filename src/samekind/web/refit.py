"""Runs a refit in a background thread, on a `Library` of its own, and tracks its progress."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from samekind.errors import InputError
from samekind.library import Library, OutOfReach
from samekind.progress import Progress
from samekind.web.items import printable

_MAX_NOTES = 20


@dataclass(frozen=True)
class RefitStatus:
    """How far the latest refit has come: `done` of the `steps` of its `step`, or else its `outcome`."""

    state: Literal["idle", "running", "done", "failed", "missing_files"] = "idle"
    step: str | None = None
    done: int = 0
    steps: int = 0
    notes: list[str] = field(default_factory=list)
    outcome: str | None = None


class Refit(Progress):
    """The server's one background refit. It records the progress that is reported to it in `status`."""

    def __init__(self) -> None:
        self.status = RefitStatus()
        self._starting = threading.Lock()

    def start(self, library: Path, allow_removals: bool) -> None:
        """Starts a refit unless one is running. Stopping the server ends it, and leaves the library whole."""
        with self._starting:
            if self.status.state != "running":
                self.status = RefitStatus("running")
                threading.Thread(target=self._run, args=[library, allow_removals], daemon=True).start()

    def note(self, message: str) -> None:
        notes = list(dict.fromkeys([*self.status.notes, printable(message)]))
        self.status = replace(self.status, notes=notes[-_MAX_NOTES:])

    @contextmanager
    def task(self, name: str, steps: int) -> Iterator[Callable[[int], None]]:
        def advance(finished: int) -> None:
            self.status = replace(self.status, done=self.status.done + finished)

        self.status = replace(self.status, step=name, done=0, steps=steps)
        yield advance
        self.status = replace(self.status, step=None, done=0, steps=0)

    def _run(self, path: Path, allow_removals: bool) -> None:
        try:
            with Library(path, self) as library:
                changes = library.update(refit=True, allow_removals=allow_removals)
                flagged = library.browse().counts()["flagged"]
            files = {"added": changes.added, "changed": changes.changed, "removed": changes.removed}
            counts = ", ".join(f"{len(entries):,} {what}" for what, entries in files.items() if entries)
            outcome = f"Labels in doubt now: {flagged:,}."
            if counts:
                outcome += f" Files: {counts}."
            self.status = replace(self.status, state="done", outcome=outcome)
        except OutOfReach as error:
            outcome = f"{printable(error.cause)}. If a disk is unplugged, plug it in and refit again."
            self.status = replace(self.status, state="missing_files", outcome=outcome)
        except Exception as error:  # whatever it is, the page must not wait for ever
            if not isinstance(error, InputError):
                logging.getLogger(__name__).exception("The refit failed.")
            self.status = replace(self.status, state="failed", outcome=printable(str(error) or repr(error)))
