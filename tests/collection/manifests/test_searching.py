import pytest

from samekind.collection.manifests import locating
from samekind.errors import InputError


@pytest.fixture
def read(read_tree, shop):
    """Read a manifest of these cells, whose labels are their row numbers, and return each file's label."""

    def read(cells, files, folders=()):
        rows = "".join(f"{cell},{number}\n" for number, cell in enumerate(cells, start=2))
        tree = {"set/m.csv": f"path,label\n{rows}", **dict.fromkeys(files)}
        items = read_tree(tree, ["set/m.csv", *folders]).items
        return {item.path.relative_to(shop).as_posix(): item.label for item in items}

    return read


@pytest.mark.parametrize(
    "cell",
    [
        "a b.1.jpg",
        "a b.1",
        "A B.1.JPG",
        "cat/a b.1",
        ".\\cat\\a b.1.jpg",
        "/data/upload/3/0fa4c2d1-a%20b.1.jpg",
        "/data/local-files/?d=mine/cat/a%20b.1.jpg",
    ],
)
def test_a_row_finds_its_file_below_the_manifest_or_in_a_given_folder(read, cell):
    assert read([cell], ["set/train/cat/a b.1.jpg"]) == {"set/train/cat/a b.1.jpg": "2"}
    assert read([cell], ["disk/cat/a b.1.jpg"], ["disk/cat"]) == {"disk/cat/a b.1.jpg": "2"}


def test_an_ambiguous_name_shows_both_files_until_one_folder_is_given(read):
    files = ["set/train/1.jpg", "set/test/1.jpg"]
    with pytest.raises(InputError, match=r'"1" in row 2 .*test.1\.jpg or .*train.1\.jpg'):
        read(["1"], files)
    assert read(["1"], files, ["set/train"]) == {"set/train/1.jpg": "2"}


def test_a_whole_name_goes_before_a_stem(read):
    assert read(["mug.obj"], ["set/all/mug.obj", "set/all/mug.obj.png"]) == {"set/all/mug.obj": "2"}


def test_a_stem_with_two_suffixes_is_ambiguous(read):
    with pytest.raises(InputError, match=r"1\.jpg or .*1\.png"):
        read(["1"], ["set/1.jpg", "set/1.png"])


@pytest.mark.parametrize("prefix", ["", "./", "/data/local-files/?d="])
def test_a_deleted_file_does_not_pass_its_label_to_a_namesake(read, prefix):
    cells = [f"{prefix}cat/1.jpg", f"{prefix}dog/1.jpg"]
    assert read(cells, ["set/all/dog/1.jpg"]) == {"set/all/dog/1.jpg": "3"}


def test_where_other_paths_hold_a_deleted_file_is_not_replaced_by_its_backup(read):
    assert read(["img/1.jpg", "img/2.jpg"], ["set/img/1.jpg", "set/old/img/2.jpg"]) == {"set/img/1.jpg": "2"}


@pytest.mark.parametrize("namesakes", [["set/rejected/2.jpg"], ["set/masks/2.jpg", "set/thumbnails/2.jpg"]])
def test_a_file_that_has_left_a_flat_folder_is_not_replaced_from_a_subfolder(read, namesakes):
    assert read(["1.jpg", "2.jpg"], ["set/1.jpg", *namesakes]) == {"set/1.jpg": "2"}


def test_one_stray_file_beside_the_manifest_does_not_hide_the_others(read):
    assert len(read(["1.jpg", "2.jpg", "3.jpg"], ["set/1.jpg", "set/all/2.jpg", "set/all/3.jpg"])) == 3


def test_a_name_does_not_take_the_file_of_another_row(read):
    assert read(["img/1.jpg", "1.jpg"], ["set/img/1.jpg"]) == {"set/img/1.jpg": "2"}


def test_two_addresses_that_fit_one_file_equally_are_an_error(read):
    with pytest.raises(InputError, match=r"row 2 .* row 3"):
        read(
            ["https://example.com/cat/1.jpg", "https://example.com/dog/1.jpg"], ["set/all/1.jpg"], ["set/all"]
        )


@pytest.mark.parametrize("cell", ["/unplugged/disk/1.jpg", "Z:\\disk\\1.jpg", "s3://bucket/1.jpg?signed=1"])
def test_another_machines_path_is_found_only_in_a_given_folder(read, cell):
    with pytest.raises(InputError, match=r"no such file|Download the files first"):
        read([cell], ["set/small/1.jpg"])
    assert read([cell], ["set/small/1.jpg"], ["set/small"]) == {"set/small/1.jpg": "2"}


def test_listing_a_folder_finds_the_files_that_looking_at_each_finds(read_tree, shop, monkeypatch):
    cells = ["a/1.jpg", "./a/2.jpg", "a\\3.jpg", "A/4.JPG", "link/5.jpg", f"{shop}/a/6.jpg", "7.jpg"]
    cells += ["a/missing.jpg", "a/folder.jpg", "a/broken.jpg", "nowhere/1.jpg", "a/"]
    files = dict.fromkeys([*(f"a/{number}.jpg" for number in range(1, 7)), "7.jpg", "a/folder.jpg/x"])
    (shop / "a").mkdir(parents=True)
    (shop / "link").symlink_to(shop / "a")
    (shop / "a" / "broken.jpg").symlink_to(shop / "gone")
    one_by_one = read_tree(files | {"list.csv": "\n".join(["path", *cells])}, ["list.csv"])
    monkeypatch.setattr(locating, "_FEWEST_TO_LIST", 1)
    assert read_tree({}, ["list.csv"]) == one_by_one
    assert [item.path.name.lower() for item in one_by_one.items] == [f"{n}.jpg" for n in range(1, 8)]
    assert len(locating.Locator(shop).listed_files(cells)) == 6
