from pathlib import Path

import pytest

from samekind.encoders import Survey, pipelines
from samekind.encoders.workers import Workers


@pytest.mark.parametrize(
    ("name", "gigabytes", "reason"),
    [
        ("scan.stl", 9, "larger than 8,000 MB"),
        ("part.step", 0.6, "larger than 500 MB"),
        ("video.jpg", 9, "is not a picture"),
    ],
)
def test_a_huge_file_is_refused_before_it_is_hashed(tmp_path, monkeypatch, name, gigabytes, reason):
    with (path := tmp_path / name).open("wb") as file:
        file.truncate(int(gigabytes * 10**9))
    monkeypatch.setattr(pipelines, "content_digest", lambda path: pytest.fail(f"{path} was hashed"))
    assert reason in Survey.of([path], {}, Workers()).unreadable[path]


def test_vanished_files_cost_a_few_steps_each_and_leave_their_copies_pending(monkeypatch):
    files = {Path(f"{number}.png"): f"content {number % 300}" for number in range(400)}
    first = {digest: path for path, digest in reversed(files.items())}
    survey = Survey(dict(files), pending=dict(first))
    looked_up, key = [], Survey.cache_key
    monkeypatch.setattr(Survey, "cache_key", lambda self, path: looked_up.append(path) or key(self, path))
    for path in first.values():
        survey.mark_unreadable(path, "it is gone")
    assert survey.pending == {f"content {number}": Path(f"{300 + number}.png") for number in range(100)}
    assert len(looked_up) <= 2 * len(files)
