from pathlib import PurePosixPath

import pytest

FITTED = ["train", "Train", "train2017", "train_noisy", "trainA", "val", "VALID", "dev", "unlabelled"]
TESTS = ["test", "Testing", "holdout", "Hold-Out", "held_out", "eval", "testB", "test-dev", "PublicTest"]
UNKNOWN = ["query", "gallery", "3", "tset", "not_train", "restraint"]


def splits(collection):
    return [(item.split, item.held_out) for item in collection.items]


def manifest(*paths):
    return "path,label\n" + "".join(f"{path},cat\n" for path in paths)


@pytest.mark.parametrize("name", FITTED + TESTS + UNKNOWN)
def test_a_stated_split_is_kept_and_fitted_only_if_it_is_known_to_be_for_that(read_tree, name):
    files = {f"all/{name}/cat/1.jpg": None, "m.csv": f"path,split\nall/{name}/cat/1.jpg,{name}\n"}
    for collection in (read_tree(files, ["m.csv"]), read_tree(files, ["all"], layout="{split}/{label}")):
        assert splits(collection) == [(name, name not in FITTED)]
        assert [listing.cells["split"] for listing in collection.listings] == [name]
        assert any(f"1 file in {name}." in note for note in collection.notes) == (name in UNKNOWN)


@pytest.mark.parametrize("pattern", ["{split}/{label}/1.jpg", "{label}/{split}/1.jpg"])
@pytest.mark.parametrize(
    "names",
    [
        ["Training", "val2017", "test_set"],
        ["train", "valid", "holdout"],
        ["train", "val", "eval"],
        ["train", "val", "evaluation"],
        ["train", "val", "challenge"],
        ["seg_train", "seg_val", "seg_test"],
    ],
)
def test_split_folders_keep_their_names_and_are_neither_classes_nor_domains(read_tree, shop, pattern, names):
    expected = {
        shop / pattern.format(split=name, label=label): ("shop", label, name, name == names[-1])
        for name in names
        for label in ("cat", "dog")
    }
    collection = read_tree(list(map(str, expected)))
    assert {i.path: (i.domain, i.label, i.split, i.held_out) for i in collection.items} == expected
    assert {row.path: row.cells["split"] for row in collection.listings} == {
        path: filing[2] for path, filing in expected.items()
    }


def test_classes_that_sound_like_splits_stay_classes(read_tree):
    names = ["car", "evaluation", "invoice", "test_tube", "toy_train", "train"]
    items = read_tree([f"{name}/1.jpg" for name in names]).items
    assert [(item.label, item.split, item.held_out) for item in items] == [(n, None, False) for n in names]


@pytest.mark.parametrize(
    ("places", "expected"),
    [
        (["train/metadata.csv", "test/metadata.csv"], ["train", "test"]),
        (["train/a.csv", "Holdout/b.csv"], ["train", "Holdout"]),
        (["train/lists/a.csv", "test/lists/b.csv"], ["train", "test"]),
        (["train/train.csv", "test/val.csv"], ["train", "test"]),
        (["train.csv", "test.csv"], ["train", "test"]),
        (["labels.csv", "eval.csv"], [None, "eval"]),
        (["office_train.csv", "office_test.csv"], ["office_train", "office_test"]),
    ],
)
def test_a_manifest_is_of_the_split_that_its_name_or_its_folder_says(read_tree, shop, places, expected):
    files = {place: manifest(shop / f"{number}.jpg") for number, place in enumerate(places)}
    collection = read_tree(files | {"0.jpg": None, "1.jpg": None}, places)
    assert splits(collection) == [(expected[0], False), (expected[1], True)]
    assert [listing.cells.get("split") for listing in collection.listings] == expected


@pytest.mark.parametrize(
    "places", [["test/a.csv"], ["test.csv"], ["test/a.csv", "test/b.csv"], ["a.csv", "my_test.csv"]]
)
def test_nothing_is_held_out_for_the_name_of_a_trial(read_tree, shop, places):
    files = {place: manifest(shop / "1.jpg") for place in places}
    assert splits(read_tree(files | {"1.jpg": None}, places)) == [(None, False)]


def test_a_cell_comes_before_the_place_of_its_manifest(read_tree):
    files = dict.fromkeys(["train/1.jpg", "test/1.jpg", "test/2.jpg"])
    files["test/m.csv"] = "path,split\n1.jpg,val\n2.jpg,\n"
    assert splits(read_tree(files, ["train", "test/m.csv"])) == [
        ("train", False),
        ("val", False),
        ("test", True),
    ]


def test_a_manifest_above_split_folders_takes_their_splits_unless_it_has_its_own(read_tree):
    files = dict.fromkeys(["train/1.jpg", "test/1.jpg"])
    files |= {"a.csv": manifest(*files), "b.csv": "path,split\ntrain/1.jpg,\ntest/1.jpg,train\n"}
    assert splits(read_tree(files, ["a.csv"])) == [("train", False), ("test", True)]
    assert splits(read_tree(files, ["b.csv"])) == [(None, False), ("train", False)]


def test_a_file_in_two_splits_is_held_out_if_either_is(read_tree):
    files = {"1.jpg": None, "m.csv": "path,split\n1.jpg,train\n1.jpg,holdout\n"}
    collection = read_tree(files, ["m.csv"])
    assert splits(collection) == [("holdout", True)]
    assert [listing.cells["split"] for listing in collection.listings] == ["train", "holdout"]


def test_a_source_beside_the_training_split_is_not_fitted_in_silence(read_tree, shop):
    collection = read_tree(["train/cat/1.jpg", "query/cat/1.jpg"], ["train", "query"])
    assert splits(collection) == [("train", False), (None, False)]
    assert collection.notes[0].startswith(f"{shop / 'query'} is fitted")


def test_split_folders_below_a_folder_of_images_count_for_a_manifest_too(read_tree):
    files = dict.fromkeys(["images/train/1.jpg", "images/test/1.jpg"])
    collection = read_tree(files | {"a.csv": manifest(*files)}, ["a.csv"])
    assert splits(collection) == [("train", False), ("test", True)]


@pytest.mark.parametrize("manifests", [["all.csv"], ["train.csv", "test.csv"]])
def test_the_row_of_a_missing_file_keeps_its_split(read_tree, manifests):
    trained, tested = ["train/1.jpg"], ["test/1.jpg", "test/missing.jpg"]
    files = {"train/1.jpg": None, "test/1.jpg": None, "all.csv": manifest(*trained, *tested)}
    files |= {"train.csv": manifest(*trained), "test.csv": manifest(*tested)}
    listings = read_tree(files, manifests).listings
    assert [listing.cells.get("split") for listing in listings] == ["train", "test", "test"]


@pytest.mark.parametrize(
    "names", [("a/train", "b/test_public"), ("train_labels", "t/test_labels"), ("train", "final_test")]
)
def test_a_manifest_that_mentions_testing_is_held_out_beside_one_for_training(read_tree, names):
    files = {f"{name}.csv": manifest(f"{n}.jpg") for n, name in enumerate(names)}
    pictures = {str(PurePosixPath(name).with_name(f"{n}.jpg")): None for n, name in enumerate(names)}
    assert [item.held_out for item in read_tree(files | pictures, list(files)).items] == [False, True]


def test_a_folder_that_mentions_testing_is_held_out_beside_train(read_tree):
    files = dict.fromkeys(["train/cat/1.jpg", "test_v2/cat/1.jpg"])
    assert splits(read_tree(files, ["train", "test_v2"])) == [("train", False), ("test_v2", True)]


def test_a_class_in_train_is_fitted_whatever_it_mentions(read_tree):
    files = dict.fromkeys(["train/test_tube/1.jpg", "test/cat/1.jpg"])
    assert splits(read_tree(files, ["train/test_tube", "test/cat"])) == [("train", False), ("test", True)]


@pytest.mark.parametrize(
    ("cell", "expected"), [("Test", [("train", False), ("Test", True)]), ("bus", [(None, False)] * 2)]
)
def test_a_column_of_nothing_but_splits_is_the_split_under_any_title(read_tree, cell, expected):
    files = {"1.jpg": None, "2.jpg": None, "m.csv": f"path,label,subset\n1.jpg,a,train\n2.jpg,b,{cell}\n"}
    collection = read_tree(files, ["m.csv"])
    assert splits(collection) == expected
    assert [listing.cells.get("split") for listing in collection.listings] == [name for name, _ in expected]
