import base64
import csv
import io
import re
import shutil
from html.parser import HTMLParser

import numpy as np
import pytest
from PIL import Image

import samekind
from samekind.collection import read_collection
from samekind.demo import draw
from samekind.formats import kind_of


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def relabelled(synthetic, tmp_path, names):
    """A library of the drawings as filed, with some classes renamed."""
    with (tmp_path / "labels.csv").open("w", encoding="utf-8", newline="") as file:
        rows = [
            (path, names.get(path.parent.name, path.parent.name), path.parts[-3]) for path in synthetic[1]
        ]
        csv.writer(file).writerows([("path", "label", "domain"), *rows])
    return samekind.fit(tmp_path / "labels.csv", tmp_path / "library", settings={"class_names": False})


def test_exactly_the_misfiled_drawings_are_flagged_and_put_right(library, synthetic):
    audit = library.audit()
    assert {entry.path: entry.suggested_label for entry in audit.entries} == synthetic[1]
    assert len(audit.flagged) == sum(len(confusion.entries) for confusion in audit.confusions()) == 16
    assert audit.estimated_noise == pytest.approx(16 / 108, abs=0.02)


@pytest.mark.parametrize("name", ["a17", ""])
def test_five_shots_of_one_mislabelled_picture_are_all_flagged(synthetic, tmp_path, name):
    car = draw("car", "painting", np.random.default_rng(3))
    rows = ["path,label,domain,object"] + [f"{p},{p.parent.name},{p.parts[-3]}," for p in synthetic[1]]
    for shot in range(5):
        car.crop((shot, 4 - shot, 220 + shot, 224 - shot)).save(tmp_path / f"{shot}.png")
        rows.append(f"{shot}.png,boat,painting,{name}")
    (tmp_path / "shots.csv").write_text("\n".join(rows))
    flagged = samekind.fit(tmp_path / "shots.csv", tmp_path / "library").audit().flagged
    assert [entry.suggested_label for entry in flagged if entry.path.parent == tmp_path.resolve()] == [
        "car"
    ] * 5


def test_the_csv_lists_every_item_most_doubtful_first(library, synthetic, tmp_path, rows_of):
    library.audit().to_csv(tmp_path / "audit.csv")
    rows = rows_of(tmp_path / "audit.csv")
    assert ",".join(rows[0]).startswith("path,domain,given_label,suggested_label,p_wrong,flagged,")
    assert list(rows[0].items())[-1] == ("decision", "")
    assert {row["path"] for row in rows} == {str(path) for path in synthetic[1]}
    doubts = [float(row["p_wrong"]) for row in rows]
    assert doubts == sorted(doubts, reverse=True)
    assert [row["flagged"] for row in rows] == ["true"] * 16 + ["false"] * 92


def test_the_page_shows_each_flagged_picture_and_loads_nothing(library, tmp_path):
    library.audit().to_html(tmp_path / "audit.html")
    page = Page(tmp_path / "audit.html")
    pictures = {attributes["alt"]: attributes["src"] for tag, attributes in page.tags if tag == "img"}
    for entry in library.audit().flagged:
        shown = Image.open(io.BytesIO(base64.b64decode(pictures[entry.path.name].split(",")[1])))
        original = Image.open(entry.path).resize(shown.size)
        assert np.abs(np.asarray(shown, float) - np.asarray(original)).mean() < 4
    links = [
        value for _, attributes in page.tags for key, value in attributes.items() if key in ("src", "href")
    ]
    assert all(link.startswith(("data:", "#")) for link in links + re.findall(r"url\((.{5})", page.text))


def test_labels_stay_text_in_the_csv_and_the_page(synthetic, tmp_path, rows_of):
    names = {"boat": "=1+1", "car": '"><script>go()</script>', "fish": "007", "tree": "木, café"}
    audit = relabelled(synthetic, tmp_path, names).audit()
    audit.to_csv(tmp_path / "audit.csv")
    audit.to_html(tmp_path / "audit.html")
    assert (tmp_path / "audit.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    assert not any(cell.startswith("=") for row in rows_of(tmp_path / "audit.csv") for cell in row.values())
    read_back = read_collection([tmp_path / "audit.csv"], kind_of).items
    assert [item.label for item in read_back] == [entry.label for entry in audit.entries]
    page = Page(tmp_path / "audit.html")
    assert "script" not in {tag for tag, _ in page.tags}
    assert all(name in page.text for name in names.values())


def test_an_unlabelled_item_gets_a_suggestion_in_both(synthetic, tmp_path, rows_of):
    filed_right = [path for path, thing in synthetic[1].items() if path.parent.name == thing]
    rows = [f"{path},{path.parent.name if number else ''}" for number, path in enumerate(filed_right)]
    (tmp_path / "labels.csv").write_text("\n".join(["path,label", *rows]))
    audit = samekind.fit(tmp_path / "labels.csv", tmp_path / "library").audit()
    audit.to_csv(tmp_path / "audit.csv")
    audit.to_html(tmp_path / "audit.html")
    row = next(row for row in rows_of(tmp_path / "audit.csv") if row["path"] == str(filed_right[0]))
    assert list(row.values())[2:6] == ["", "boat", "0", "false"]
    assert filed_right[0].name in Page(tmp_path / "audit.html").text.partition("unlabelled items")[2]


def test_a_person_s_own_files_are_never_overwritten(synthetic, tmp_path):
    library = relabelled(synthetic, tmp_path, {})
    audit, decided = library.audit(), tmp_path / "audit.csv"
    audit.to_csv(decided)
    audit.to_csv(decided)  # nothing is filled in yet
    decided.write_text(re.sub(r"(true,.*)", r"\1fish", decided.read_text(), count=1).replace(",", ";"))
    audit.to_csv(edited := tmp_path / "edited.csv")
    edited.write_text(edited.read_text().replace(",fish,fish,", ",fish,car,", 1))
    manifest = shutil.copy(tmp_path / "labels.csv", tmp_path / "other.csv")
    picture, marker = next(iter(synthetic[1])), library.path / "samekind.json"
    for path in (
        tmp_path / "labels.csv",
        manifest,
        decided,
        picture,
        marker,
        edited,
        next(library.path.rglob("*.npy")),
    ):
        before = path.read_bytes()
        with pytest.raises(samekind.InputError, match="is not overwritten"):
            audit.to_csv(path)
        assert path.read_bytes() == before


def test_labels_that_could_not_be_judged_are_not_reported_as_clean(run, colours, tmp_path, tiny_encoder):
    samekind.fit(colours / "red", tmp_path / "library", encoder=tiny_encoder, layout="{label}.png")
    output = run("audit", tmp_path / "library", "--html", tmp_path / "audit.html").stdout
    assert "%" not in output
    for text in (output, Page(tmp_path / "audit.html").text, run("info", tmp_path / "library").stdout):
        assert "They were not judged" in text
