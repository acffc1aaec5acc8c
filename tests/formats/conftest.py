import pytest

from samekind.formats import read_shape


@pytest.fixture
def read(tmp_path):
    """Writes text or bytes under a name, and reads the file."""

    def write_and_read(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_shape(path)

    return write_and_read
