"""The child process that `refit.py` starts. It prints its `RefitStatus` as lines of JSON."""

import json
import logging
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path

from samekind.errors import InputError
from samekind.library import Library, OutOfReach
from samekind.progress import Progress
from samekind.web.items import printable
from samekind.web.refit import RefitStatus

_MAX_NOTES = 20
_REPORT_SECONDS = 0.3


class _Tracker(Progress):
    """Records the progress that is reported to it in `status`."""

    def __init__(self) -> None:
        self.status = RefitStatus("running")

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


def _refit(path: Path, allow_removals: bool, tracker: _Tracker) -> RefitStatus:
    """Updates and refits the library, and returns the final status."""
    try:
        with Library(path, tracker) as library:
            changes = library.update(refit=True, allow_removals=allow_removals)
            flagged, skipped = library.browse().counts()["flagged"], len(library.info().skipped)
    except OutOfReach as error:
        outcome = f"{printable(error.cause)}. If a disk is unplugged, plug it in and refit again."
        return replace(tracker.status, state="missing_files", outcome=outcome)
    except Exception as error:
        if not isinstance(error, InputError):
            logging.getLogger(__name__).exception("The refit failed.")
        return replace(tracker.status, state="failed", outcome=printable(str(error) or repr(error)))
    added = len(changes.added)
    files = {
        "added": added,
        "changed": len(changes.changed),
        "removed": len(changes.removed),
        "skipped": skipped,
    }
    outcome = f"Labels in doubt now: {flagged:,}."
    if counts := ", ".join(f"{count:,} {what}" for what, count in files.items() if count):
        outcome += f" Files: {counts}."
    return replace(tracker.status, state="done", outcome=outcome, added=added, skipped=skipped)


def _report(tracker: _Tracker, pipe: int, finished: threading.Event) -> None:
    """Writes the status to the pipe at intervals, and once more at the end."""
    is_last = False
    try:
        with open(pipe, "w", encoding="ascii") as server:
            while not is_last:
                is_last = finished.wait(_REPORT_SECONDS)
                print(json.dumps(asdict(tracker.status)), file=server, flush=True)
    except OSError:
        os._exit(1)  # the server has gone, and a library stays whole however its writer ends


def main() -> None:
    pipe = os.dup(sys.stdout.fileno())
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # whatever else is printed stays out of the pipe
    tracker, finished = _Tracker(), threading.Event()
    threading.Thread(target=_report, args=[tracker, pipe, finished]).start()
    try:
        tracker.status = _refit(Path(sys.argv[1]), json.loads(sys.argv[2]), tracker)
    finally:
        finished.set()


if __name__ == "__main__":
    main()
