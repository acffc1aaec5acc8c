from collections import defaultdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samekind.collection import read_collection
from samekind.formats import kind_of


def objects(collection, shop):
    files = defaultdict(set)
    for item in collection.items:
        files[item.object or item.path].add(item.path.relative_to(shop).as_posix())
    return sorted(map(sorted, files.values()))


def twins(*names):
    return [[f"photos/{name}.jpg", f"cad/{name}.stl"] for name in names]


# Each inner list is the files of one thing.
THINGS = {
    "three domains": [["photos/chair/c17.jpg", "cad/chair/C17.stl", "scans/chair/c17.ply"]],
    "side by side": [["chair/caf\u00e9.jpg", "chair/cafe\u0301.stl"], ["chair/c18.stl"]],
    "a misfiled twin": [["photos/chair/c17.jpg", "cad/table/c17.stl"], *twins("chair/c18", "table/c19")],
    "numbering that restarts in each class": twins("chair/001", "table/001"),
    "a number that restarts but occurs once": [
        *twins("chair/001", "table/001"),
        ["photos/chair/002.jpg"],
        ["cad/table/002.stl"],
    ],
    "numbering that restarts in each split": twins("train/chair/1", "val/chair/1", "test/chair/1"),
    "a misfiled twin where only the splits restart": [
        *twins("train/chair/1", "test/table/1", "train/table/3"),
        ["photos/train/chair/2.jpg", "cad/train/table/2.stl"],
    ],
    "a misfiled twin beside a stray copy": [
        *twins(*(f"chair/c{n}" for n in range(8)), *(f"table/c{n}" for n in range(10, 18))),
        ["cad/table/c0.stl"],
        ["photos/chair/c30.jpg", "cad/table/c30.stl"],
    ],
    "models named by their folders": [
        ["photos/chair/c17.jpg", "cad/chair/c17/models/model_normalized.obj"],
        ["photos/chair/c18.jpg", "cad/table/c18/scene.gltf"],
        ["cad/chair/c19/scene.gltf"],
    ],
    "one stem in each model's folder": [
        ["chair/a/part.stl", "chair/a/part.jpg"],
        ["chair/b/part.stl", "chair/b/part.jpg"],
        ["table/c/leg.stl"],
    ],
}


@pytest.mark.parametrize("things", THINGS.values(), ids=THINGS)
def test_the_files_of_one_thing_and_no_others_share_an_object(read_tree, shop, things):
    collection = read_tree([name for thing in things for name in thing], pair_by_stem=True)
    assert objects(collection, shop) == sorted(map(sorted, things))


def test_nothing_is_paired_unless_asked(read_tree):
    assert [item.object for item in read_tree(["c17.jpg", "c17.stl"]).items] == [None, None]


def test_a_note_counts_the_objects_and_tells_how_recurring_stems_were_treated(read_tree):
    names = [f"{label}/001.{suffix}" for label in ("chair", "table") for suffix in ("jpg", "stl")]
    collection = read_tree([*names, "chair/c17.jpg", "table/c17.stl", "table/x.stl"], pair_by_stem=True)
    assert {item.object for item in collection.items} == {"chair/001", "table/001", "c17", None}
    assert collection.notes[-1] == (
        'Paired by stem: 3 objects, of 6 files. Filed under different labels: 1 object, such as "c17". '
        'Without a twin: 1 file. The same stems, such as "001", name different files in different classes. '
        "Such files pair only within their own class."
    )


def test_a_note_says_so_when_nothing_pairs(read_tree):
    assert "Nothing was paired" in read_tree(["1.jpg", "2.stl"], pair_by_stem=True).notes[-1]


def test_a_stated_object_wins_and_takes_in_its_twins_but_not_its_namesakes(read_tree):
    rows = {"a.jpg": "SKU", "a.stl": "", "b.jpg": "one", "b.stl": "two", "b.ply": ""}
    rows |= {"c.jpg": "d", "d.jpg": "", "d.stl": ""}
    text = "path,object\n" + "".join(f"{name},{thing}\n" for name, thing in rows.items())
    items = read_tree({**dict.fromkeys(rows), "list.csv": text}, ["list.csv"], pair_by_stem=True).items
    assert [item.object for item in items] == ["SKU", "SKU", "one", "two", None, "d", "d (2)", "d (2)"]


def test_a_manifest_that_restarts_its_numbering_pairs_by_folder_and_not_by_label(read_tree, shop):
    things = twins("chair/1", "table/1")
    names = [name for thing in things for name in thing]
    labels = ["table", "chair", "chair", "table"]
    text = "path,label\n" + "".join(f"{name},{label}\n" for name, label in zip(names, labels, strict=True))
    collection = read_tree({**dict.fromkeys(names), "list.csv": text}, ["list.csv"], pair_by_stem=True)
    assert objects(collection, shop) == sorted(map(sorted, things))


@settings(max_examples=60)
@given(
    st.sets(
        st.tuples(
            st.sampled_from(["train", "test"]),
            st.sampled_from(["chair", "table"]),
            st.sampled_from("123"),
            st.sampled_from(["jpg", "stl"]),
        ),
        min_size=1,
    )
)
def test_twins_side_by_side_always_pair_and_two_files_of_one_kind_never_do(tmp_path_factory, files):
    root = tmp_path_factory.mktemp("pairs").resolve()
    for split, label, stem, suffix in files:
        (root / split / label).mkdir(parents=True, exist_ok=True)
        (root / split / label / f"{stem}.{suffix}").write_bytes(b"x")
    items = read_collection([root], kind_of, pair_by_stem=True).items
    for one in items:
        for other in items:
            together = one.object is not None and one.object == other.object
            if one.kind == other.kind:
                assert one is other or not together
            elif one.path.with_suffix("") == other.path.with_suffix(""):
                assert together
