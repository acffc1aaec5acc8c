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
