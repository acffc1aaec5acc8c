"""Which data the papers' figures may stand beside."""

import tomllib
from importlib.resources import files

import pytest

from samekind.bench.published import PAPER_DATA, caveat, difference_from_paper
from samekind.collection import Item


def domain(name, kind, count, classes, test=0):
    return [Item(f"{name}/{n}", kind, name, str(n % classes), held_out=n < test) for n in range(count)]


def office(classes=31, **sizes):
    sizes = {"amazon": 2817, "dslr": 498, "webcam": 795} | sizes
    return [item for name, count in sizes.items() for item in domain(name, "image", count, classes)]


def modelnet(count=4899, test=908, kinds=("image", "mesh", "points")):
    return [item for kind in kinds for item in domain(kind, kind, count, 10, test)]


@pytest.mark.parametrize(
    ("experiment", "data", "items", "domains", "difference"),
    [
        ("search", "office31", office(), None, None),
        ("search", "office31", office(amazon=1000), None, "4,110 pictures, and this data has 2,293"),
        ("search", "office31", office(classes=10), None, "31 classes, and this data has 10"),
        ("search", "office31", office(dslr=0), None, "3 domains of pictures"),
        ("search", "office31", office(synthetic=31), None, "3 domains of pictures"),
        ("roda-table1", "office31", office(), ["amazon", "dslr"], "means over 3 domains"),
        ("roda-table2", "office31", office(), ["amazon", "dslr"], None),
        ("all-pairs", "modelnet10", modelnet(), None, None),
        ("all-pairs", "modelnet10", modelnet(kinds=["mesh"]), None, "means over 3 domains"),
        ("all-pairs", "modelnet10", modelnet() + domain("photo", "image", 9, 9), None, "one domain for each"),
        ("rono-table1", "modelnet10", modelnet(kinds=["image", "points"]), None, None),
        ("rono-table1", "modelnet10", modelnet(count=2000), None, "4,899 pictures"),
        ("rono-table1", "modelnet10", modelnet(test=980), None, "908 pictures to test on"),
    ],
)
def test_figures_belong_only_to_the_whole_data_in_the_paper_s_domains(
    experiment, data, items, domains, difference
):
    found = difference_from_paper(experiment, data, items, domains or sorted({item.domain for item in items}))
    assert found is None if difference is None else difference in found


def test_a_copy_that_lacks_a_few_files_is_said_to():
    assert difference_from_paper("search", "office31", office(dslr=490), ["amazon", "dslr", "webcam"]) is None
    assert "has 4,102 items of a kind, where the original has 4,110" in caveat("office31", office(dslr=490))
    assert "copy" not in caveat("office31", office())


def test_every_data_set_with_figures_can_be_recognised():
    tables = tomllib.loads((files("samekind.bench") / "published.toml").read_text(encoding="utf-8"))
    assert {data for by_data in tables.values() for data in by_data} == PAPER_DATA.keys()
