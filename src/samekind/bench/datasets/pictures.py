"""Office-31 (`amazon/images/mug/1.jpg`), Office-Home (`Real World/Mug/1.jpg`) and Adaptiope (likewise)."""

from pathlib import Path

from samekind.bench.datasets.derived import Derived
from samekind.collection import Item, read_collection
from samekind.formats import kind_of


def read(folder: Path, derived: Derived) -> list[Item]:
    layout = "{domain}/images/{label}" if any(folder.glob("*/images/*/")) else "{domain}/{label}"
    return read_collection([folder], kind_of, layout=layout).items
