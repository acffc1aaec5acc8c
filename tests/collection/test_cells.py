import pytest

from samekind.collection import protect_cell


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+1", "@SUM(A1)", "\t=1", " =1"])
def test_a_formula_is_written_as_text(text):
    assert protect_cell(text) == "'" + text


@pytest.mark.parametrize(
    "text", ["/data/=1.jpg", "C:\\data\\1.jpg", "\\\\server\\1.jpg", "cat", "-1", "it's", ""]
)
def test_paths_and_plain_text_are_written_unchanged(text):
    assert protect_cell(text) == text
