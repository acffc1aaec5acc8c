"""The refit's child process, and what the server does once it has ended."""

import os
import sys
import time

import psutil
import pytest
from filelock import FileLock

import samekind
from samekind.library.store.columns import columns_of
from samekind.web import Access
from samekind.web.state import State


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no niceness")
def test_the_refit_has_a_low_priority_and_outlives_neither_a_kill_nor_its_server(serve, misfiled):
    running = serve(library := misfiled())

    def wait_for(is_reached):
        while not is_reached(status := running.api.get("library").json()["refit"]):
            time.sleep(0.05)
        return status

    def start():
        running.api.post("refit").raise_for_status()
        running.api.post("refit").raise_for_status()  # a double press starts no second one
        while not (children := psutil.Process(running.process.pid).children()):
            time.sleep(0.05)
        (child,) = children
        return child

    with FileLock(library / "samekind.lock"):  # the refit waits for as long as this is held
        start().kill()
        failed = wait_for(lambda status: status["state"] != "running")
        assert (failed["state"], "ended with status -9" in failed["outcome"]) == ("failed", True)

        child = start()
        wait_for(lambda status: "Waiting for it to finish" in str(status["notes"]))
        assert min(os.getpriority(os.PRIO_PROCESS, thread.id) for thread in child.threads()) >= 10
        running.kill()  # it returns once the child, which shares the server's output, has ended too
    assert samekind.Library(library).info().items == 54


def test_the_names_are_indexed_again_after_a_refit(library):
    state = State(library, Access("t" * 16))
    for _ in range(2):
        with samekind.Library(library.path) as other:
            other.update(refit=True)
        state.refresh()
        state.indexing.submit(int).result()  # its one thread has then finished the earlier work
        assert "_lines" in vars(columns_of(library._snapshot.generation.catalogue).file_stems)
