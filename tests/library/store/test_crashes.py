"""Real processes that are killed, run out of space, or meet each other."""

import itertools
import shutil
import subprocess
import sys

import pytest

import samekind
from samekind.library.store.folder import sole_writer

# Kills itself, with no chance to tidy up, before its nth call on a file or database of the library.
DOOMED = """
import os, signal, sqlite3, sys, samekind.cli
left, library = int(sys.argv.pop(1)), sys.argv.pop(1)

def step(*_):
    global left
    if (left := left - 1) < 0:
        os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))

def hook(event, arguments):
    writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR) and library in str(arguments[0])
    if writes or event in ("os.remove", "os.rmdir", "os.rename"):
        step()

def connect(file, *arguments, connect=sqlite3.connect, **options):
    database = connect(file, *arguments, **options)
    if str(file).endswith("reviews.sqlite"):
        database.set_trace_callback(lambda statement: statement.startswith(("INSERT", "COMMIT")) and step())
    return database

sys.addaudithook(hook)
sqlite3.connect = connect
samekind.cli.main()
"""

CRAMPED = """
import resource, sys, samekind.cli
resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv.pop(1)),) * 2)
samekind.cli.main()
"""


def python(script, *arguments):
    return subprocess.run(
        [sys.executable, "-c", script, *map(str, arguments)], capture_output=True, text=True
    )


def state(library):
    """How many items a search finds, and the reviews."""
    with samekind.Library(library) as opened:
        audit = opened.audit()
        hits = opened.search(next(e.path for e in audit.entries if e.path.exists()), k=99)
        return len(hits), sorted((entry.id, entry.label) for entry in audit.reviewed)


@pytest.fixture(params=["fit", "update", "review"])
def job(request, fit, colours, tmp_path, tiny_encoder):
    """A reviewed library, a command that is about to change it, and its states before and after."""
    with fit(colours, library := tmp_path / "library", method="none") as opened:
        opened.decide({1: "red"})
    (colours / "blue" / "0.png").rename(colours / "blue" / "renamed.png")
    (colours / "red" / "5.png").unlink()
    (tmp_path / "decided.csv").write_text("path,label\nblue/1.png,red\nblue/2.png,blue")
    before = (12, [(1, "red")])
    if request.param == "review":
        return (
            library,
            ["review", library, tmp_path / "decided.csv"],
            before,
            (12, [(1, "red"), (2, "red"), (3, "blue")]),
        )
    refit = ["fit", colours, "-o", library, "--encoder", tiny_encoder, "--method", "none"]
    return library, refit if request.param == "fit" else ["update", library], before, (11, [(1, "red")])


@pytest.mark.slow
def test_a_kill_at_any_step_leaves_the_old_library_or_the_new_and_the_rerun_finishes(job, tmp_path):
    library, command, before, after = job
    pristine, seen = shutil.copytree(library, tmp_path / "pristine"), []
    for step in itertools.count(0, 1 if command[0] == "review" else 2):
        done = python(DOOMED, step, library, *command)
        seen.append(state(library))
        if done.returncode == 0:
            break
        assert not done.stderr.count("Traceback")
        with samekind.Library(library) as opened:
            opened.review(command[2]) if command[0] == "review" else opened.update(refit=command[0] == "fit")
        assert state(library) == after
        assert len(list(library.glob("generations/*"))) == 1
        shutil.rmtree(library)
        shutil.copytree(pristine, library)
    assert seen.count(before) >= 4
    assert seen == [before] * seen.count(before) + [after] * seen.count(after)


def test_a_killed_first_fit_can_be_run_again(fit, colours, tmp_path, tiny_encoder):
    fit(colours, tmp_path / "warm")
    for step in range(0, 6):
        library = tmp_path / str(step)
        assert python(
            DOOMED, step, library, "fit", colours, "-o", library, "--encoder", tiny_encoder
        ).returncode
        assert fit(colours, library).info().items == 12


def test_a_half_written_batch_of_reviews_is_rolled_back_by_the_next_reader(fit, colours, tmp_path):
    (library := fit(colours, tmp_path / "library")).decide({1: "red"})
    spill = """
import os, sqlite3, sys
database = sqlite3.connect(sys.argv[1])
database.execute("PRAGMA cache_size = 1")
database.executemany("INSERT INTO decisions VALUES (NULL, 9, '', 1, 'aside', NULL, NULL, '', 0)", [()] * 9999)
os._exit(1)
"""
    python(spill, library.path / "reviews.sqlite")
    assert (library.path / "reviews.sqlite-journal").exists()
    assert state(library.path) == (12, [(1, "red")])


@pytest.mark.skipif(sys.platform == "win32", reason="it has no limit on a file's size")
@pytest.mark.parametrize("room", [0, 6000])
def test_a_full_disk_leaves_the_library_as_it_was(job, run, room):
    library, command, before, after = job
    done = python(CRAMPED, room, *command)
    assert (done.returncode, "Traceback" in done.stderr) == (2, False)
    assert "is as it was" in done.stderr
    assert state(library) == before
    run(*command)
    assert state(library) == after


def test_a_second_writer_is_told_and_waits_while_searches_and_reviews_go_on(fit, colours, tmp_path, notes):
    library = fit(colours, tmp_path / "library")
    (colours / "red" / "5.png").unlink()
    command = [sys.executable, "-m", "samekind", "update", library.path]
    with sole_writer(library.path, notes):
        second = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        assert "Another samekind is writing" in second.stderr.readline()
        library.decide({1: "red"})
        assert (state(library.path), second.poll()) == ((12, [(1, "red")]), None)
    second.communicate()
    assert (state(library.path), second.returncode) == ((11, [(1, "red")]), 0)


def test_a_reader_always_finds_a_whole_library_while_two_writers_take_turns(fit, colours, tmp_path):
    library = fit(colours, tmp_path / "library", method="none").path
    script = "import samekind, sys\nfor _ in range(8): samekind.Library(sys.argv[1]).update(refit=True)"
    writers = [subprocess.Popen([sys.executable, "-c", script, library]) for _ in range(2)]
    counts = set()
    while any(writer.poll() is None for writer in writers):
        counts.add(state(library)[0])
    assert (counts, [writer.returncode for writer in writers]) == ({12}, [0, 0])
