"""What a command writes replaces nobody's work, and never half of anything."""

import os
import shutil
import stat
import subprocess
import sys

import pytest

COMMANDS = {
    "csv": "audit {library} --csv",
    "html": "audit {library} --html",
    "export": "export {library} -o",
    "embed": "embed {library} {files} -o",
}


@pytest.fixture
def words(painted, colours):
    return lambda name: [word.format(library=painted.path, files=colours) for word in COMMANDS[name].split()]


@pytest.mark.parametrize("command", COMMANDS)
def test_only_the_command_s_own_output_is_replaced_unasked(painted, words, run, tmp_path, command):
    painted.decide({1: None})
    (notes := tmp_path / "notes.md").write_text("my notes")
    others = [notes, shutil.copy(painted.path / "reviews.sqlite", tmp_path / "backup.db")]
    for other in COMMANDS.keys() - {command}:
        run(*words(other), tmp_path / other)
        others.append(tmp_path / other)
    for path in others:
        before = path.read_bytes()
        assert "pass --overwrite" in run(*words(command), path, status=2).stderr
        assert path.read_bytes() == before
    run(*words(command), notes, "--overwrite")
    assert notes.read_bytes() != b"my notes"
    # An export's further columns may have been edited, and nothing would show it.
    run(*words(command), notes, status=2 if command == "export" else 0)


@pytest.mark.skipif(sys.platform == "win32", reason="it has no limit on a file's size")
@pytest.mark.parametrize("command", ["csv", "html", "export"])
def test_a_full_disk_leaves_the_old_file(words, tmp_path, command):
    (folder := tmp_path / "out").mkdir()
    (folder / "old").write_text("the old file")
    limit = "resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99))"
    cramped = f"import resource, samekind.cli; {limit}; samekind.cli.main()"
    arguments = [*words(command), folder / "old", "--overwrite"]
    done = subprocess.run([sys.executable, "-c", cramped, *arguments], capture_output=True, text=True)
    assert (done.returncode, "is as it was" in done.stderr) == (2, True)
    assert {path.name: path.read_text() for path in folder.iterdir()} == {"old": "the old file"}


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such permissions or pipes")
def test_a_link_a_private_file_and_a_pipe_stay_what_they_are(painted, tmp_path):
    (private := tmp_path / "private.csv").touch(0o600)
    (link := tmp_path / "link.csv").symlink_to(private)
    painted.export(link)
    assert (link.is_symlink(), stat.S_IMODE(private.stat().st_mode)) == (True, 0o600)
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        painted.export(pipe)
        assert reader.read() == private.read_bytes()


def test_a_model_replaces_only_one_that_was_exported(painted, run, tmp_path):
    (model := tmp_path / "model.onnx").write_bytes(b"somebody's model")
    assert "pass --overwrite" in run("export", painted.path, "-o", model, status=2).stderr
    run("export", painted.path, "-o", model, "--overwrite")
    run("export", painted.path, "-o", model)
