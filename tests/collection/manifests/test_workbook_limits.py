import zipfile

import openpyxl
import pytest
from openpyxl.styles import Font

from samekind.collection import read_collection
from samekind.errors import InputError
from samekind.formats import kind_of


@pytest.fixture
def workbook():
    workbook = openpyxl.Workbook()
    workbook.active.append(["path", "label"])
    workbook.active.append(["1.jpg", "cat"])
    return workbook


def read(workbook, folder):
    (folder / "1.jpg").write_bytes(b"x")
    if workbook:
        workbook.save(folder / "m.xlsx")
    return read_collection([folder / "m.xlsx"], kind_of)


@pytest.mark.parametrize(
    ("cells", "told"),
    [
        (["Z1048576"], "row 1,048,576 and column 26"),
        (["XFD1048576"], "column 16,384"),
        (["XFD1", "A5000"], "row 5,000 and column 16,384"),
    ],
)
def test_a_far_cell_is_refused_with_its_place(workbook, tmp_path, cells, told):
    for cell in cells:
        workbook.active[cell] = "x"
    with pytest.raises(InputError, match=told) as refusal:
        read(workbook, tmp_path)
    assert "cannot be read" not in str(refusal.value)


def test_a_far_cell_that_is_only_formatted_does_no_harm(workbook, tmp_path):
    workbook.active["XFD1048576"].font = Font(bold=True)
    assert [item.label for item in read(workbook, tmp_path).items] == ["cat"]


def test_a_row_far_down_is_read_under_its_number(workbook, tmp_path):
    workbook.active["A500000"] = "2.jpg"
    assert "row 500000 of" in read(workbook, tmp_path).skipped[0].reason


def test_a_workbook_that_unpacks_past_the_limit_is_refused(workbook, tmp_path):
    workbook.save(tmp_path / "m.xlsx")
    with zipfile.ZipFile(tmp_path / "m.xlsx", "a") as archive:
        archive.writestr("xl/worksheets/sheet2.xml", "<worksheet/>")
        archive.filelist[-1].file_size = 600 * 10**6
    with pytest.raises(InputError, match="unpacks to more than 500 MB"):
        read(None, tmp_path)


def test_a_truncated_workbook_is_an_error(workbook, tmp_path):
    workbook.save(file := tmp_path / "m.xlsx")
    file.write_bytes(file.read_bytes()[:2000])
    with pytest.raises(InputError, match="cannot be read as a workbook"):
        read(None, tmp_path)


def test_a_text_manifest_past_the_limit_is_refused(tmp_path):
    with (tmp_path / "m.csv").open("wb") as file:
        file.truncate(10**9 + 1)
    with pytest.raises(InputError, match="larger than 1,000 MB"):
        read_collection([tmp_path / "m.csv"], kind_of)
