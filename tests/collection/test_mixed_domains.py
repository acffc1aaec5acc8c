import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samekind.collection import Item, fitted_domain, split_by_kind
from samekind.errors import InputError


def split(*pairs):
    items = [Item(f"/{row}", kind, domain) for row, (domain, kind) in enumerate(pairs)]
    return [item.domain for item in split_by_kind(items)]


def test_a_mixed_source_splits_and_one_of_one_kind_keeps_its_name(read_tree):
    items = read_tree(["cad/chair/1.jpg", "cad/chair/1.ply", "cad/chair/1.stl", "photo/chair/1.jpg"]).items
    assert [item.domain for item in split_by_kind(items)] == ["cad/image", "cad/points", "cad/mesh", "photo"]


@pytest.mark.parametrize("kind", ["mesh", "points"])
def test_a_domain_that_a_person_named_like_a_part_keeps_its_name(kind):
    names = split(("cad", "image"), ("cad", "mesh"), ("CAD/Mesh", kind))
    assert names == ["cad/image", "cad/mesh (2)", "CAD/Mesh"]


def test_a_part_with_no_name_left_is_an_error():
    with pytest.raises(InputError, match="Rename one"):
        split(("cad", "image"), ("cad", "mesh"), ("cad/mesh", "mesh"), ("cad/mesh (2)", "mesh"))


def test_items_without_a_domain_keep_none():
    assert split((None, "image"), (None, "mesh")) == [None, None]


def test_a_domain_fitted_with_another_kind_is_not_found():
    assert fitted_domain("cad", "image", {"cad": "mesh"}) is None


@settings(max_examples=200)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["cad", "cad/mesh", "cad/image", "cad/mesh/mesh"]),
            st.sampled_from(["image", "mesh", "points"]),
        ),
        unique=True,
    )
)
def test_each_domain_and_kind_gets_a_name_of_its_own_and_finds_it_again_alone(pairs):
    names = split(*pairs)
    assert len(set(names)) == len(pairs)
    kinds = {name: kind for name, (_, kind) in zip(names, pairs, strict=True)}
    assert [fitted_domain(domain, kind, kinds) for domain, kind in pairs] == names
