import pytest

from samekind import InputError
from samekind.bench.report import Report, Result


def report(figure):
    return Report("A table", "Made up.", [Result("noise", "ce", "20%", [figure])], [])


def test_a_report_replaces_the_last_one(tmp_path):
    report(11.0).save(tmp_path, "table", "mAP")
    first = {file.name: file.read_bytes() for file in tmp_path.iterdir()}
    report(22.0).save(tmp_path, "table", "mAP")
    changed = [file.name for file in sorted(tmp_path.iterdir()) if file.read_bytes() != first[file.name]]
    assert changed == ["table.json", "table.md", "table.png"]


@pytest.mark.parametrize("name", ["table.json", "table.md", "table.png"])
def test_a_report_replaces_no_other_file(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match="is not overwritten"):
        report(11.0).save(tmp_path, "table", "mAP")
    assert (tmp_path / name).read_text() == "mine"
