"""The manual's Python examples run, and the tutorial shows what its commands print."""

import re
import runpy
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from PIL import Image

from samekind.demo import write_synthetic

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

OMITTED = "..."
DEMO_CLASS = re.compile(r"\b(?:boat|car|fish|flower|house|tree)\b")
DEMO_FILE = re.compile(r"\S*/synthetic/[\w/]+\.\w+")
DEMO_DOMAIN = re.compile(r"\b(?:cad|icon|painting|scan|sketch)\b")


def blocks_of(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.M)


PYTHON_EXAMPLES = [
    pytest.param(code, id=f"{page.stem}-{number}")
    for page in PAGES
    for number, code in enumerate(blocks_of(page, "python"), start=1)
]


@pytest.fixture(scope="module")
def example_files(synthetic, tmp_path_factory):
    """A folder with the files that the examples name: `photos`, `shop` and `query.jpg`."""
    folder = tmp_path_factory.mktemp("examples")
    shutil.copytree(synthetic[0] / "painting", folder / "photos")
    shutil.copytree(folder / "photos", folder / "shop" / "photos")
    write_synthetic(folder / "shop", each=1, domains=["cad"])
    Image.open(min((folder / "photos").rglob("*.png"))).convert("RGB").save(folder / "query.jpg")
    return folder


@pytest.mark.parametrize("code", PYTHON_EXAMPLES)
def test_a_python_example_runs_and_prints_what_its_comments_say(
    code, example_files, tmp_path, monkeypatch, capsys
):
    shutil.copytree(example_files, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    Path("example.py").write_text(code, encoding="utf-8")
    runpy.run_path("example.py")
    promised = re.findall(r"print\(.*\)  # (.*)", code)
    assert set(promised) <= set(capsys.readouterr().out.splitlines())


def tutorial_steps():
    """Each command of the tutorial, with the output that is shown under it."""
    session = "".join(blocks_of(ROOT / "docs" / "tutorial.md", "console"))
    return [step.split("\n", 1) for step in re.split(r"^\$ ", session, flags=re.MULTILINE)[1:]]


def shape_of(line):
    """The line without what may differ between CPUs: figures, which items are listed, and alignment."""
    line = DEMO_FILE.sub("FILE", line)
    line = DEMO_DOMAIN.sub("DOMAIN", DEMO_CLASS.sub("CLASS", line))
    line = line.replace(" (looks like CLASS)", "")
    return " ".join(re.sub(r"\d+(\.\d+)?", "N", line).split())


def has_shown_shape(printed, shown):
    """Whether the output has the lines shown and no others, but for any number of them at each `...`."""
    pattern = "".join(
        r"(?:.*\n)*" if line == OMITTED else re.escape(shape_of(line)) + r"\n" for line in shown.splitlines()
    )
    return re.fullmatch(pattern, "".join(shape_of(line) + "\n" for line in printed.splitlines())) is not None


@pytest.mark.parametrize(
    ("printed", "matches"),
    [
        ("7 flagged.\n  0.5  car  /a/synthetic/cad/car/1.obj\nmore\nDone.", True),
        ("7 doubted.\n  0.5  car  /a/synthetic/cad/car/1.obj\nDone.", False),
        ("7 flagged.\n  car  0.5  /a/synthetic/cad/car/1.obj\nDone.", False),
        ("7 flagged.\n  0.5  car  /a/synthetic/cad/car/1.obj\nDone.\nmore", False),
    ],
)
def test_output_may_differ_in_figures_but_not_in_words_or_columns(printed, matches):
    shown = "32 flagged.\n  1.000  boat  .../synthetic/icon/boat/047.png\n...\nDone."
    assert has_shown_shape(printed, shown) == matches


@pytest.mark.slow
def test_the_tutorial_shows_what_its_commands_print(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for command, shown in tutorial_steps():
        program, *arguments = shlex.split(command)
        if program == "cd":
            monkeypatch.chdir(*arguments)
            continue
        if program == "samekind":
            printed = run(*arguments).stdout
        else:
            printed = subprocess.check_output(command, shell=True, encoding="utf-8")
        assert has_shown_shape(printed, shown), f"$ {command}\n{printed}"
    # The demo misfiles 32 items. Another CPU's rounding may leave a few of them unflagged.
    assert 28 <= Path("cleaned.csv").read_text(encoding="utf-8").count(",corrected,") <= 36
