import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samekind.collection import read_collection
from samekind.formats import kind_of

# Each file maps to its domain, its label and, for a test item, "test".
CHAIR, TABLE = ("shop", "chair"), ("shop", "table")
TREES = {
    "ModelNet": {
        "chair/train/1.off": CHAIR,
        "chair/test/2.off": (*CHAIR, "test"),
        "table/train/3.off": TABLE,
        "table/test/4.off": (*TABLE, "test"),
    },
    "downloads": {
        "chair/office_chair_3/scene.gltf": CHAIR,
        "chair/stool/source/stool.obj": CHAIR,
        "chair/in parts/legs.stl": CHAIR,
        "chair/in parts/seat.stl": CHAIR,
        "table/oak/oak.obj": TABLE,
        "table/oak/oak.glb": TABLE,
        "table/oak/renders/1.png": TABLE,
    },
    "downloads of one class": {"chair/a/scene.gltf": CHAIR, "chair/b/scene.gltf": CHAIR},
    "a download among loose models": {"chair/1.stl": CHAIR, "chair/x/x.obj": CHAIR, "table/2.stl": TABLE},
    "a download named like its class": {
        "chair/chair/scene.gltf": CHAIR,
        "chair/b/scene.gltf": CHAIR,
        "chair/1.jpg": CHAIR,
    },
    "ShapeNet": {
        "chair/1a6f/models/model_normalized.obj": CHAIR,
        "chair/1a6f/screenshots/0.png": CHAIR,
        "table/9c2e/models/model_normalized.obj": TABLE,
        "train/77b1/models/model_normalized.obj": ("shop", "train"),
    },
    "numbered model folders": {"chair/001/a.stl": CHAIR, "table/001/b.stl": TABLE},
    "model folders in splits": {
        "train/chair/a/model.obj": CHAIR,
        "test/chair/a/model.obj": (*CHAIR, "test"),
        "train/table/a/model.obj": TABLE,
    },
    "model folders in a domain": {
        "cad/chair/a/model.obj": ("cad", "chair"),
        "cad/table/b/model.obj": ("cad", "table"),
        "photo/chair/1.jpg": ("photo", "chair"),
    },
    "one model for each class": {"chair/model.obj": CHAIR, "table/model.obj": TABLE},
    "one model for each class of a domain": {
        "cad/chair/1.stl": ("cad", "chair"),
        "cad/table/1.stl": ("cad", "table"),
    },
    "one model for each class, and photos of some": {
        **{f"cad/{label}/model.obj": ("cad", label) for label in ("chair", "lamp", "table")},
        "photo/chair/1.jpg": ("photo", "chair"),
    },
    "one model and one scan for each class": {
        f"{domain}/{label}/{label}.{suffix}": (domain, label)
        for domain, suffix in (("cad", "stl"), ("scan", "ply"))
        for label in ("chair", "table")
    },
    "containers above classes": {
        "images/chair/1.jpg": CHAIR,
        "meshes/chair/1.stl": CHAIR,
        "Point_Clouds/table/1.ply": TABLE,
    },
    "containers below classes": {
        "chair/images/1.jpg": CHAIR,
        "chair/models/1.obj": CHAIR,
        "table/points/1.ply": TABLE,
    },
    "containers beside a domain": {
        "images/train/chair/1.jpg": ("images", "chair"),
        "meshes/train/chair/1.stl": ("meshes", "chair"),
        "scans/train/chair/1.ply": ("scans", "chair"),
    },
    "a folder for each kind in each class": {
        **{
            f"{label}/{name}": ("shop", label)
            for label in ("chair", "table")
            for name in ("a/1.jpg", "b/1.stl")
        },
        "lamp/a/1.jpg": ("shop", "lamp"),
    },
    "pictures of models": {"models/1.jpg": ("shop", "models"), "points/1.jpg": ("shop", "points")},
    "a class of meshes called models": {"models/1.stl": ("shop", "models"), "chair/1.stl": CHAIR},
}


@pytest.mark.parametrize("tree", TREES.values(), ids=TREES)
def test_folders_of_3d_files_give_domains_labels_and_test_items(read_tree, shop, tree):
    items = read_tree(list(tree)).items
    found = {item.path: (item.domain, item.label, *["test"] * item.held_out) for item in items}
    assert found == {shop / name: filing for name, filing in tree.items()}


def test_another_source_shows_that_folders_of_one_model_are_classes(read_tree):
    names = ["cad/Tools/Saws/model.obj", "cad/Nuts/M8/model.obj", "a/Tools/Saws/1.jpg", "a/Nuts/M8/1.jpg"]
    assert [item.label for item in read_tree(names, ["cad", "a"]).items] == ["Nuts/M8", "Tools/Saws"] * 2


@pytest.mark.parametrize(
    ("names", "cause", "expected"),
    [
        (
            ["Nuts/train/M8/a.stl", "Tools/train/Saws/b.stl"],
            "own folder is not a class",
            [("shop", "Nuts/M8"), ("shop", "Tools/Saws")],
        ),
        (["a/scene.gltf", "b/scene.gltf"], "Most classes hold a single model", [("shop", None)] * 2),
        (["cad/1.stl", "photos/1.jpg"], "No class holds both", [("cad", None), ("photos", None)]),
    ],
)
def test_a_doubtful_reading_names_its_cause_and_a_layout_that_gives_the_other(
    read_tree, names, cause, expected
):
    offered = re.search(f"{cause}.*?--layout '(.*?)'", " ".join(read_tree(names).notes))[1]
    assert [(item.domain, item.label) for item in read_tree(names, layout=offered).items] == expected


def test_a_layout_can_name_3d_files(read_tree):
    (item,) = read_tree(["night_stand_7.ply"], layout="{label}_*.ply").items
    assert (item.kind, item.label) == ("points", "night_stand")


@settings(max_examples=150)
@given(
    st.sets(
        st.tuples(
            st.lists(st.sampled_from(["a", "b", "7", "train", "images", "models"]), max_size=4).map(tuple),
            st.sampled_from(["scene.gltf", "1.stl", "1.jpg"]),
        ),
        min_size=1,
        max_size=6,
    )
)
def test_any_tree_gives_each_model_and_picture_once(tmp_path_factory, files):
    root = tmp_path_factory.mktemp("tree").resolve()
    paths = [root.joinpath(*levels, name) for levels, name in sorted(files)]
    for path in paths:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b"x")
    assert [item.path for item in read_collection([root], kind_of, pair_by_stem=True).items] == paths
