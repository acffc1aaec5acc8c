import os
import re
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samekind.collection import LIBRARY_MARKER, read_collection
from samekind.errors import InputError
from samekind.formats import kind_of

needs_links = pytest.mark.skipif(sys.platform == "win32", reason="making links needs a privilege")


@pytest.fixture
def root(tmp_path):
    return tmp_path.resolve() / "shop"


def write(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(b"x")


def read(*sources, **options):
    return read_collection(sources, kind_of, **options)


def domains_and_labels(collection):
    return [(item.domain, item.label) for item in collection.items]


def notes(collection):
    return " ".join(collection.notes)


# Each folder holds one picture, and maps to its domain, its label and, for a test item, "test".
TREES = {
    "flat": {".": ("shop", None)},
    "one class": {"cat": ("shop", "cat")},
    "classes": {"cat": ("shop", "cat"), "dog": ("shop", "dog")},
    "loose files beside classes": {".": ("shop", None), "cat": ("shop", "cat")},
    "domains": {"a/cat": ("a", "cat"), "a/dog": ("a", "dog"), "b/cat": ("b", "cat")},
    "loose files beside domains": {
        ".": (None, None),
        "a": ("a", None),
        "a/cat": ("a", "cat"),
        "b/cat": ("b", "cat"),
    },
    "an unlabelled domain": {"a/cat": ("a", "cat"), "b/cat": ("b", "cat"), "c": ("c", None)},
    "a domain with classes of its own": {"a/cat": ("a", "cat"), "b/cat": ("b", "cat"), "c/dog": ("c", "dog")},
    "one top folder": {"a/cat": ("a", "cat"), "a/dog": ("a", "dog")},
    "a folder around the domains": {"all/a/cat": ("a", "cat"), "all/b/cat": ("b", "cat")},
    "archives unpacked into folders": {"a/a/cat": ("a", "cat"), "b/cat": ("b", "cat")},
    "groups of classes": {
        "Fasteners/Bolts": ("shop", "Fasteners/Bolts"),
        "Tools/Saws": ("shop", "Tools/Saws"),
    },
    "groups that share a catch-all": {
        "Fasteners/Bolts": ("shop", "Fasteners/Bolts"),
        "Fasteners/Other": ("shop", "Fasteners/Other"),
        "Tools/Other": ("shop", "Tools/Other"),
    },
    "groups inside domains": {"a/Tools/Saws": ("a", "Tools/Saws"), "b/Tools/Saws": ("b", "Tools/Saws")},
    "an images level": {"a/images/cat": ("a", "cat"), "b/cat/Images": ("b", "cat")},
    "an unlabelled folder": {"cat": ("shop", "cat"), "unlabeled": ("shop", None)},
    "splits above classes": {
        "train/cat": ("shop", "cat"),
        "val/cat": ("shop", "cat"),
        "test/cat": ("shop", "cat", "test"),
    },
    "splits above domains": {"train/a/cat": ("a", "cat"), "Test/b/cat": ("b", "cat", "test")},
    "splits below domains": {"a/training/cat": ("a", "cat"), "b/test_set/cat": ("b", "cat", "test")},
    "splits below classes": {"cat/train": ("shop", "cat"), "dog/test": ("shop", "dog", "test")},
    "splits without classes": {"train": ("shop", None), "test": ("shop", None, "test")},
    "train the vehicle": {
        "car": ("shop", "car"),
        "train": ("shop", "train"),
        "test_tube": ("shop", "test_tube"),
    },
    "train the vehicle and the split": {
        "train/car": ("shop", "car"),
        "train/train": ("shop", "train"),
        "test/train": ("shop", "train", "test"),
    },
    "awkward names": {
        "a, b's": ("shop", "a, b's"),
        "椅子": ("shop", "椅子"),
        "007": ("shop", "007"),
        "7": ("shop", "7"),
    },
}


@pytest.mark.parametrize("tree", TREES.values(), ids=TREES)
def test_folders_give_domains_labels_and_test_items(root, tree):
    write(root, *(f"{folder}/1.JPG" for folder in tree))
    found = {item.path: (item.domain, item.label, *["test"] * item.held_out) for item in read(root).items}
    assert found == {root / folder / "1.JPG": filing for folder, filing in tree.items()}


def test_classes_that_each_have_a_side_folder_are_not_domains(root):
    write(root, *(f"{label}/{name}" for label in ("cat", "dog") for name in ("1.jpg", "2.jpg", "old/3.jpg")))
    assert set(domains_and_labels(read(root))) == {
        ("shop", label) for label in ("cat", "cat/old", "dog", "dog/old")
    }


def test_a_note_says_what_was_understood(root):
    write(root, "a/train/cat/1.jpg", "a/train/dog/1.jpg", "b/cat/1.jpg", "b/1.jpg")
    assert read(root).notes == [
        f"{root} is read as domain/class/file: 2 domains (a, b) and 2 classes (cat, dog). "
        "Levels that are neither domain nor class: train. "
        "Outside the class folders, and so unlabelled: 1 file."
    ]


def test_the_layout_that_a_note_offers_gives_the_other_reading(root):
    write(root, "all/train/a/cat/1.jpg", "all/test/b/dog/1.jpg")
    offered = re.search(r"If they are domains, pass --layout '(.*?)'", notes(read(root)))[1]
    items = read(root, layout=offered).items
    assert [(item.domain, item.label, item.held_out) for item in items] == [
        ("b", "dog", True),
        ("a", "cat", False),
    ]


def test_a_folder_without_classes_points_to_the_manifest_in_it(root):
    write(root, "images/1.jpg", "labels.csv")
    assert "manifest there (labels.csv)" in notes(read(root))


def test_clutter_is_neither_item_nor_class_and_other_formats_are_counted(root):
    write(root, "cat/1.jpg", "cat/._1.jpg", "cat/.ipynb_checkpoints/1.jpg", "__MACOSX/cat/1.jpg", ".DS_Store")
    write(root, "cat/Thumbs.db", "README.md", "cad/a.SLDPRT", "cad/b.sldprt", "cad/c.fbx")
    (root / "empty").mkdir()
    collection = read(root)
    assert [item.path for item in collection.items] == [root / "cat/1.jpg"]
    assert collection.notes[-1] == "Files in formats that are not read: 2 .sldprt, 1 .fbx."


def test_the_textures_of_a_model_are_not_items(root):
    write(root, "chair/photo.jpg", "chair/maps/oak wood.jpg", "chair/Bump.png")
    (root / "chair/a.mtl").write_text("newmtl a\nmap_Kd maps\\oak wood.jpg\nbump -bm 2 C:\\work\\bump.png\n")
    assert [item.path.name for item in read(root).items] == ["photo.jpg"]


def test_spellings_merge_across_sources_into_the_commonest(root):
    write(root, "a/Alarm_Clock/1.jpg", "b/alarm clock/1.jpg", "b/alarm clock/2.jpg")
    write(root, "a/caf\u00e9/1.jpg", "b/cafe\u0301/1.jpg")
    collection = read(root / "a", root / "b")
    assert {item.label for item in collection.items} == {"alarm clock", "caf\u00e9"}
    assert '"alarm clock" (also "Alarm_Clock")' in notes(collection)


def test_two_sources_of_one_name_stay_two_domains(root):
    write(root, "2023/photos/cat/1.jpg", "2024/photos/cat/1.jpg", "cad/cat/1.jpg")
    collection = read(root / "2023/photos", root / "2024/photos", root / "cad")
    assert [item.domain for item in collection.items] == ["2023/photos", "2024/photos", "cad"]


@pytest.mark.parametrize("sources", [("a/train", "a/test"), ("train/a", "test/a")])
def test_the_splits_of_a_domain_can_be_given_as_sources(root, sources):
    write(root, *(f"{source}/cat/1.jpg" for source in sources))
    items = read(*(root / source for source in sources)).items
    assert [(item.domain, item.held_out) for item in items] == [("a", False), ("a", True)]


def test_nothing_is_held_out_for_lying_in_a_trial_folder_called_test(root):
    write(root, "test/a/cat/1.jpg", "test/b/cat/1.jpg")
    assert not any(item.held_out for item in read(root / "test").items)
    assert not any(item.held_out for item in read(root / "test/a", root / "test/b").items)


def test_a_source_with_one_group_of_classes_is_labelled_like_the_others(root):
    write(root, "a/Tools/Saws/1.jpg", "b/Fasteners/Bolts/1.jpg", "b/Tools/Saws/1.jpg")
    assert domains_and_labels(read(root / "a", root / "b")) == [
        ("a", "Tools/Saws"),
        ("b", "Fasteners/Bolts"),
        ("b", "Tools/Saws"),
    ]


def test_relative_sources_give_real_paths_and_names(root, monkeypatch):
    write(root, "cat/1.jpg")
    monkeypatch.chdir(root / "cat")
    (item,) = read(Path("..")).items
    assert (item.path, item.domain) == (root / "cat/1.jpg", "shop")


def test_a_file_in_two_sources_is_one_item(root):
    write(root, "a/cat/1.jpg", "b/cat/1.jpg")
    assert domains_and_labels(read(root, root / "a")) == [("a", "cat"), ("b", "cat")]


def test_any_ordinary_name_is_read_and_an_empty_folder_is_no_class(shop, read_tree):
    (shop / "lamp").mkdir(parents=True)
    names = [
        "caf\u00e9/a b.JPG",
        "caf\u00e9/it's, 1.Png",
        "nuts, bolts/椅子.STL",
        "nuts, bolts/#1 [2] 50%.jpg",
    ]
    items = read_tree(names).items
    assert sorted(f"{item.label}/{item.path.name}" for item in items) == sorted(names)


def test_a_single_file_has_neither_domain_nor_label(root):
    write(root, "cat/1.jpg")
    assert domains_and_labels(read(root / "cat/1.jpg")) == [(None, None)]


def test_a_library_inside_its_source_is_not_scanned(root):
    write(root, "cat/1.jpg", f"my.library/{LIBRARY_MARKER}", "my.library/thumbnails/1.jpg")
    assert domains_and_labels(read(root)) == [("shop", "cat")]
    with pytest.raises(InputError, match="is a library"):
        read(root / "my.library")


@needs_links
def test_links_are_followed_once(root):
    write(root.parent, "shop/cat/1.jpg", "store/dogs/1.jpg", "store/2.jpg")
    (root / "alias").symlink_to(root / "cat")
    (root / "dog").symlink_to(root.parent / "store/dogs")
    (root / "cat/loop").symlink_to(root)
    (root / "cat/up").symlink_to(root.parent)
    (root / "cat/0.jpg").symlink_to(root / "cat/1.jpg")
    (root / "cat/2.jpg").symlink_to(root.parent / "store/2.jpg")
    (root / "cat/self.jpg").symlink_to(root / "cat/self.jpg")
    collection = read(root)
    assert [(item.path, item.label) for item in collection.items] == [
        (root / "cat/1.jpg", "cat"),
        (root / "cat/2.jpg", "cat"),
        (root.parent / "store/dogs/1.jpg", "dog"),
    ]
    assert [skipped.path.name for skipped in collection.skipped] == ["self.jpg"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_name_that_is_not_unicode_is_skipped_in_printable_form(root):
    write(root, "cat/1.jpg", os.fsdecode(b"cat/caf\xe9.jpg"))
    assert [skipped.path.name for skipped in read(root).skipped] == ["caf\\xe9.jpg"]


def test_a_missing_source_and_one_without_pictures_are_errors(root):
    with pytest.raises(InputError, match="does not exist"):
        read(root)
    write(root, "a.fbx")
    with pytest.raises(InputError, match=r"Nothing to read.*1 \.fbx"):
        read(root)


@pytest.mark.parametrize(
    ("layout", "name", "expected"),
    [
        ("{domain}/x/{label}", "a/x/cat/1.jpg", ("a", "cat", None, False)),
        ("{label}/{domain}/", "cat/a/deeper/1.jpg", ("a", "cat", None, False)),
        ("{label}/{label}", "Tools/Saws/1.jpg", ("shop", "Tools/Saws", None, False)),
        ("{domain}/{label}", "a/1.jpg", ("a", None, None, False)),
        ("{domain}/{label}/*", "a/test/1.jpg", ("a", "test", None, False)),
        ("{split}\\{label}", "test/cat/1.jpg", ("shop", "cat", None, True)),
        ("*/{label}", "test/cat/1.jpg", ("shop", "cat", None, True)),
        ("{label}/{object}", "cat/001/1.jpg", ("shop", "cat", "cat/001", False)),
        ("{domain}_pics/{label}_*.jpg", "a_pics/great_dane_12.jpg", ("a", "great_dane", None, False)),
    ],
)
def test_a_stated_layout_is_followed(root, layout, name, expected):
    write(root, name)
    (item,) = read(root, layout=layout).items
    assert (item.domain, item.label, item.object, item.held_out) == expected


def test_files_that_do_not_fit_the_layout_are_counted(root):
    write(root, "a/x/cat/1.jpg", "a/masks/cat/1.jpg")
    collection = read(root, layout="{domain}/x/{label}")
    assert domains_and_labels(collection) == [("a", "cat")]
    assert "1 file, such as a/masks/cat/1.jpg" in notes(collection)


@pytest.mark.parametrize(
    ("layout", "message"),
    [("y/{label}", "one of them is cat/1.jpg"), ("{lable}", "not a field"), ("", "empty")],
)
def test_a_wrong_layout_is_an_error(root, layout, message):
    write(root, "cat/1.jpg")
    with pytest.raises(InputError, match=message):
        read(root, layout=layout)


@settings(derandomize=True, max_examples=80, deadline=None)
@given(
    st.sets(
        st.lists(st.sampled_from(["a", "b", "train", "test", "images"]), max_size=4).map(tuple), min_size=1
    )
)
def test_any_tree_gives_each_picture_once_in_sorted_order(tmp_path_factory, folders):
    root = tmp_path_factory.mktemp("tree").resolve()
    paths = [root.joinpath(*levels, "1.jpg") for levels in sorted(folders)]
    write(root, *paths)
    items = read(root).items
    assert [item.path for item in items] == paths
    assert [item.held_out for item in items] == ["test" in levels for levels in sorted(folders)]
