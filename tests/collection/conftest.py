import pytest

from samekind.collection import read_collection
from samekind.formats import kind_of

ONE_POINT = (
    "ply\nformat ascii 1.0\nelement vertex 1\n"
    "property float x\nproperty float y\nproperty float z\nend_header\n0 0 0\n"
)


@pytest.fixture
def shop(tmp_path):
    return tmp_path.resolve() / "shop"


@pytest.fixture
def read_tree(shop):
    """Write these files into `shop` and read it, or those sources in it. A PLY holds points."""

    def read_tree(names, sources=(".",), **options):
        for name in names:
            default = ONE_POINT if name.endswith(".ply") else "x"
            content = (names[name] if isinstance(names, dict) else None) or default
            (shop / name).parent.mkdir(parents=True, exist_ok=True)
            (shop / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_collection([shop / source for source in sources], kind_of, **options)

    return read_tree
