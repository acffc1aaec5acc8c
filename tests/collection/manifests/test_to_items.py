import csv

import openpyxl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from samekind.collection import Item, protect_cell, read_collection
from samekind.errors import InputError
from samekind.formats import kind_of


def with_pictures(folder):
    (folder / "img").mkdir()
    for name in ("1.jpg", "2.jpg", "3.jpg", "caf\u00e9, 1.jpg"):
        (folder / "img" / name).write_bytes(b"x")
    return folder.resolve()


@pytest.fixture
def root(tmp_path):
    return with_pictures(tmp_path)


@pytest.fixture(scope="module")
def shared_root(tmp_path_factory):
    return with_pictures(tmp_path_factory.mktemp("manifests"))


def read(root, text, encoding="utf-8", name="labels.csv", **options):
    (root / name).write_bytes(text.encode(encoding))
    return read_collection([root / name], kind_of, **options)


def labels(collection):
    return [(item.path.name, item.label) for item in collection.items]


def test_every_column_reaches_the_item_in_row_order(root):
    text = "path,label,domain,object,split,price\nimg/2.jpg,cat,a,sku1,Test,3.50\nimg/../img/1.jpg,,,,val,\n"
    assert read(root, text).items == [
        Item(
            str(root / "img/2.jpg"),
            "image",
            "a",
            "cat",
            "sku1",
            True,
            columns={"price": "3.50"},
            split="Test",
        ),
        Item(str(root / "img/1.jpg"), "image", None, None, None, False, columns={"price": ""}, split="val"),
    ]


FORMS = {
    "BOM and CRLF": "\ufeffpath,label\r\nimg/1.jpg,cat\r\nimg/2.jpg,file\r\n",
    "CR alone": "path,label\rimg/1.jpg,cat\rimg/2.jpg,file",
    "semicolons": "sep=;\npath;label;price\nimg/1.jpg;cat;3,50\nimg/2.jpg;file;4,00\n",
    "tabs": "path\tlabel\nimg/1.jpg\tcat\nimg/2.jpg\tfile\n",
    "spaces and quotes": 'path , label\n img/1.jpg, "cat"\n"img/2.jpg",file \n',
    "blank rows": "\npath,label\n\nimg/1.jpg,cat\n,\nimg/2.jpg,file,,\n\n",
    "a title": "Stock, spring; draft\nFile:,export\n\npath,label\nimg/1.jpg,cat\nimg/2.jpg,file\n",
    "other titles": "Class,File Name\ncat,img/1.jpg\nfile,img/2.jpg\n",
    "path beside filename": "filename,Path,category\n1.jpg,img/1.jpg,cat\n2.jpg,img/2.jpg,file\n",
    "an index from pandas": ",path,label\n0,img/1.jpg,cat\n1,img/2.jpg,file\n",
    "a repeated header": "path,label\nimg/1.jpg,cat\npath,label\nimg/2.jpg,file\n",
    "paths from Windows": "path,label\n.\\img\\1.jpg,cat\nimg\\2.jpg,file\n",
    "no header": "img/1.jpg,cat\nimg/2.jpg,file\n",
    "a benchmark's list": "img/1.jpg cat\nimg/2.jpg file\n",
    "a benchmark's list with titles": "file     class\nimg/1.jpg cat\nimg/2.jpg file\n",
    "a stated separator": "sep=^\r\npath^label\r\nimg/1.jpg^cat\r\nimg/2.jpg^file\r\n",
    "a stated separator and no header": "sep=;\nimg/1.jpg;cat\nimg/2.jpg;file\n",
    "spaces after quotes": 'path,label\n"img/1.jpg" , "cat" \nimg/2.jpg,"file" ',
    "comments": "# as img/3.jpg\npath,label\nimg/1.jpg,cat\n#img/3.jpg,cow\nimg/2.jpg,file\n# by A, B, C\n",
    "comments and no header": "# a, b; c\nimg/1.jpg,cat\n// a, b, c\nimg/2.jpg,file\n",
    "totals": "path,label\nimg/1.jpg,cat\nSubtotal,1\nimg/2.jpg,file\nTotal:,2\n",
    "totals under the labels": "label,path\ncat,img/1.jpg\nfile,img/2.jpg\nGrand Total,2\n",
    "Markdown": "```\n| path | label |\n|:---|---|\n| img/1.jpg | cat |\n| img/2.jpg | file |\n```\n",
    "joined on Windows": "\ufeffpath,label\r\nimg/1.jpg,cat\r\n\ufeffFile,Label\r\nimg/2.jpg,file\x1a",
    "each line in one cell": '"path,label"\n"img/1.jpg,""cat"""\n"img/2.jpg,file"\n',
    "titles of a form": "Path*,Label:\nimg/1.jpg,cat\nimg/2.jpg,file\n",
    "pasted paths": 'path,label\n"""img\\1.jpg""",cat\n\u202aimg/2.jpg,file\n',
    "text kept from Excel": 'path,label\nimg/1.jpg,="cat"\nimg/2.jpg,"=""file"""\n',
}


@pytest.mark.parametrize("text", FORMS.values(), ids=FORMS)
def test_a_manifest_reads_like_its_clean_form(root, text):
    collection = read(root, text)
    assert labels(collection) == [("1.jpg", "cat"), ("2.jpg", "file")]
    assert collection.skipped == []


@pytest.mark.parametrize("header", ["path\n", ""])
def test_in_a_list_of_one_column_a_comma_is_part_of_the_name(root, header):
    collection = read(root, f"{header}img/café, 1.jpg\nimg/1.jpg\n", name="list.txt")
    assert labels(collection) == [("café, 1.jpg", None), ("1.jpg", None)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("label", ["é", "café", "Größe", "niño", "men’s", "5 €", "€", "™ ×", "ÀÉÎ ½ ± °"])
def test_accents_survive_in_a_short_file_as_excel_saves_it(shared_root, encoding, label):
    assert read(shared_root, f"path,label\nimg/1.jpg,{label}\n", encoding).items[0].label == label


@pytest.mark.parametrize("label", ["007", "NA", "null", "1.0", "None", "<b>", "'s-Hertogenbosch", '5" nail'])
def test_a_label_stays_as_typed(root, label):
    assert read(root, f"path,label\nimg/1.jpg,{label}\n").items[0].label == label


def test_a_path_is_found_in_another_case_or_normal_form_or_as_a_file_address(root):
    text = f"path\nIMG/1.JPG\nimg/cafe\u0301, 1.jpg\n{(root / 'img/2.jpg').as_uri()}\n"
    found = [item.path for item in read(root, text).items]
    for path, name in zip(found, ["1.jpg", "café, 1.jpg", "2.jpg"], strict=True):
        assert path.samefile(root / "img" / name)


def test_a_path_may_start_at_the_home_folder(root, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(root / "img"))
    assert read(root, "path\n~/1.jpg\n").items[0].path == root / "img/1.jpg"


@pytest.mark.parametrize("address", ["file://[a/1.jpg", "file:///a%00/1.jpg"])
def test_a_malformed_file_address_is_a_missing_file(root, address):
    (skipped,) = read(root, f"path\nimg/1.jpg\n{address}\n").skipped
    assert "no such file (row 3" in skipped.reason


def test_only_comments_and_totals_are_passed_over_and_a_note_names_their_rows(root):
    (root / "#4.jpg").write_bytes(b"x")
    collection = read(root, "sep=,\npath,label\n#4.jpg,a\n#5.jpg,a\ntotal gym.jpg,a\nTotal,3\n")
    assert labels(collection) == [("#4.jpg", "a")]
    assert [skipped.path.name for skipped in collection.skipped] == ["total gym.jpg"]
    assert collection.notes[0].endswith("comments or totals: 3, 5.")
    collection = read(root, "label,path\n#1,img/1.jpg\nTotal,img/2.jpg\n# 9,img/9.jpg\n")
    assert labels(collection) == [("1.jpg", "#1"), ("2.jpg", "Total")]
    assert [skipped.path.name for skipped in collection.skipped] == ["9.jpg"]


def test_a_note_names_a_cell_that_lies_under_no_title(root):
    assert '"cat" in row 2' in read(root, "path\t\tlabel\nimg/1.jpg\tcat\n").notes[0]
    assert read(root, ",path,,label\n0,img/1.jpg,,cat\n").notes == []


def test_utf_16_without_its_mark_is_refused_with_the_cure(root):
    with pytest.raises(InputError, match="CSV UTF-8"):
        read(root, "path,label\nimg/1.jpg,cat\n", "utf-16-le")


def test_chosen_columns_displace_the_usual_ones_which_are_kept(root):
    text = "Photo,SKU,label,fixed\nimg/1.jpg,s1,cat,dog\n"
    (item,) = read(root, text, columns={"path": "photo", "object": "SKU", "label": "fixed"}).items
    assert (item.label, item.object, item.columns) == ("dog", "s1", {"label (2)": "cat"})


def test_notes_name_a_missing_label_column_and_unknown_splits(root):
    notes = " ".join(read(root, "path,species,split\nimg/1.jpg,cat,query\n").notes)
    assert 'no "label" column (found: species)' in notes
    assert "not known to be for training: 1 file in query" in notes


def test_a_missing_file_is_skipped_with_the_row_that_a_spreadsheet_shows(root):
    collection = read(root, 'Title\npath,label,note\nimg/1.jpg,cat,"two\nlines"\n\nimg/9.jpg,dog\n,dog\n')
    missing, pathless = collection.skipped
    assert labels(collection) == [("1.jpg", "cat")]
    assert missing.path == root / "img/9.jpg"
    assert "row 5 of" in missing.reason
    assert "row 6 of" in pathless.reason


def test_a_listed_file_of_another_format_is_counted(root):
    (root / "a.fbx").write_bytes(b"x")
    assert read(root, "path\nimg/1.jpg\na.fbx\n").notes == ["Files in formats that are not read: 1 .fbx."]


def test_a_path_listed_twice_alike_is_one_item(root):
    assert labels(read(root, "path,label\nimg/1.jpg,\n./img/1.jpg,cat\nimg/1.jpg,Cat\n")) == [
        ("1.jpg", "cat")
    ]


def test_products_that_share_a_picture_are_all_kept(root):
    text = "path,label,sku,price,note\nimg/1.jpg,cat,A-1,5,\nimg/2.jpg,cat,B-1,6,\nimg/1.jpg,cat,A-2,5,new\n"
    collection = read(root, text)
    assert collection.items[0].columns == {"sku": "A-1 | A-2", "price": "5", "note": "new"}
    assert [listing.cells["sku"] for listing in collection.listings] == ["A-1", "B-1", "A-2"]
    assert [item.object for item in read(root, text, columns={"object": "sku"}).items] == ["A-1 | A-2", "B-1"]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["-1", "cat", "dog"], [None, "cat", "dog"]),
        (["-1", "0", "1"], [None, "0", "1"]),
        (["-1.0", "0.0", "1.0"], [None, "0.0", "1.0"]),
        (["-1", "-1"], [None, None]),
        (["-1", "1"], ["-1", "1"]),
        (["-1", "-2", "0"], ["-1", "-2", "0"]),
    ],
)
def test_minus_one_is_no_label_unless_it_is_one_of_two_signs_or_on_a_scale(root, cells, expected):
    rows = "".join(f"img/{number}.jpg,{cell}\n" for number, cell in enumerate(cells, start=1))
    collection = read(root, "path,label\n" + rows)
    assert [item.label for item in collection.items] == expected
    assert any("-1 means unlabelled" in note for note in collection.notes) == (None in expected)
    assert [listing.cells["label"] for listing in collection.listings] == cells


def test_minus_one_yields_to_a_label_in_another_row(root):
    assert labels(read(root, "path,label\nimg/1.jpg,-1\nimg/1.jpg,cat\n")) == [("1.jpg", "cat")]


def test_a_list_of_a_folder_called_minus_one_keeps_that_class(read_tree):
    files = {"-1/1.jpg": None, "0/1.jpg": None, "m.csv": "path,label\n-1/1.jpg,-1\n0/1.jpg,0\n"}
    assert [item.label for item in read_tree(files, ["m.csv"]).items] == ["-1", "0"]


def test_a_manifest_labels_the_files_of_a_folder_given_with_it(root):
    read(root, "path,label\nimg/2.jpg,cat\n")
    items = read_collection([root / "img", root / "labels.csv"], kind_of).items
    assert [(item.domain, item.label) for item in items[:2]] == [("img", None), ("img", "cat")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("path,label\nimg/1.jpg,cat\nimg/2.jpg,cat\nimg/1.jpg,dog\n", '"cat" in row 2 .* "dog" in row 4'),
        ("path,domain\nimg/1.jpg,a\nimg/1.jpg,b\n", "different domains"),
        ("path\nhttps://example.com/1.jpg\n", "row 2.*Download the files first"),
        ("picture,category\nimg/1.jpg,cat\n", r'no "path" column \(found: picture, category\)'),
        ("picture;kind\nimg/1.jpg;cat\n", r"found: picture, kind"),
        ("path,label,label\nimg/1.jpg,cat,dog\n", 'two "label" columns'),
        ("path,label\nimg/1.jpg,nuts, bolts\n", "3 cells in row 2"),
        ('path,label\nimg/1.jpg,"cat\nimg/2.jpg,dog\n', "Row 2 .* quotation marks"),
        ("path,label\nimg/1\0.jpg,cat\n", "binary data in row 2"),
        (
            "path,label,domain\nimg/1.jpg,cat,a\npath,domain,label\nimg/2.jpg,a,dog\n",
            "Row 3 .* other columns",
        ),
        ('path,label\nimg/1.jpg,"cat\nimg/2.jpg,"dog" \n', "Row 2 .* quotation marks"),
        ("# to do\n", 'no "path" column'),
        ("img/1.jpg,cat,photo\n", "no header"),
        ("path,label\nelsewhere/1.jpg,cat\n", "no such file .row 2.*relative to the manifest"),
        ("path,label\n", "Nothing to read"),
        ("", "is empty"),
    ],
)
def test_a_faulty_manifest_is_an_error_that_names_the_cause(root, text, message):
    with pytest.raises(InputError, match=message):
        read(root, text)


@pytest.mark.parametrize(
    ("columns", "message"), [({"label": "x"}, 'no "x" column'), ({"lable": "x"}, "not one of")]
)
def test_a_mistyped_column_choice_is_an_error(root, columns, message):
    with pytest.raises(InputError, match=message):
        read(root, "path,label\nimg/1.jpg,cat\n", columns=columns)


def test_a_workbook_is_read_from_the_sheet_with_the_header_as_it_is_shown(root):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Read this first"])
    sheet = workbook.create_sheet("Stock")
    rows = [
        [],
        ["Spring"],
        ["File", "Class"],
        ["img/1.jpg", "007"],
        ["img/2.jpg", 7],
        ["img/3.jpg"],
        ["9.jpg"],
    ]
    for row in rows:
        sheet.append([None, *row])
    sheet.merge_cells("C5:C6")
    workbook.save(root / "labels.xlsx")
    collection = read_collection([root / "labels.xlsx"], kind_of)
    assert labels(collection) == [("1.jpg", "007"), ("2.jpg", "7"), ("3.jpg", "7")]
    assert "row 7 of" in collection.skipped[0].reason
    assert 'sheet "Stock"' in collection.notes[0]


def test_a_workbook_that_holds_a_csv_in_its_first_column_is_read(root):
    workbook = openpyxl.Workbook()
    for line in ("path,label", 'img/1.jpg,"nuts, bolts"', None, "img/9.jpg,cat"):
        workbook.active.append([line])
    workbook.save(root / "labels.xlsx")
    collection = read_collection([root / "labels.xlsx"], kind_of)
    assert labels(collection) == [("1.jpg", "nuts, bolts")]
    assert "row 4 of" in collection.skipped[0].reason


def test_a_damaged_workbook_is_an_error(root):
    with pytest.raises(InputError, match="cannot be read as a workbook"):
        read(root, "path,label\n", name="labels.xlsx")


def test_a_space_may_follow_a_closing_quotation_mark_and_one_inside_a_cell_is_kept(root):
    text = 'path,label\n"img/1.jpg" ,"pipe 2"" , steel" \n'
    assert labels(read(root, text)) == [("1.jpg", 'pipe 2" , steel')]


any_character = st.characters(exclude_categories=["Cs"], exclude_characters="\0")


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text(st.sampled_from("'=+-@\"\t\r\n ,;|1é") | any_character).map(str.strip).filter(bool))
@example("'=1+1")
@example("'-1")
@example('="007"')
def test_a_csv_that_we_write_reads_back_with_the_same_label(shared_root, label):
    with (shared_root / "export.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["path", "label"], [shared_root / "img/1.jpg", protect_cell(label)]])
    assert read_collection([shared_root / "export.csv"], kind_of).items[0].label == label
