import json
import re
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from importlib.metadata import version

import numpy as np
import pytest


def imported(done):
    return set(re.findall(r"\| +(\w+)$", done.stderr, flags=re.MULTILINE))


@pytest.mark.slow
def test_the_demo_runs_and_repairs_its_labels(run, tmp_path):
    output = run("demo", tmp_path / "demo").stdout
    assert "210 synthetic pictures, meshes and point clouds" in output
    for query, thing in (("sketch", "fish"), ("scan", "tree")):
        hits = output.split(f"a new {query} of a {thing}.")[1].splitlines()[3:8]
        assert all(thing in hit for hit in hits)
    repaired, misfiled = map(int, re.search(r"put (\d+) of the (\d+) misfiled", output).groups())
    assert repaired >= misfiled - 2 >= 20
    assert "Filed as" in (tmp_path / "demo" / "audit.html").read_text()


def test_the_version_is_the_package_s(run):
    assert run("--version", process=True).stdout == f"samekind {version('samekind')}\n"


def test_fit_says_what_it_understood_and_a_dry_run_stops_there(run, library, synthetic, tmp_path):
    output = run("fit", synthetic[0], "-o", tmp_path / "library", "--dry-run").stdout
    assert "108 items in 3 domains and 6 classes" in output
    assert "Nothing to encode" in output
    assert not (tmp_path / "library").exists()


def test_fit_passes_its_options_on(run, colours, tmp_path, tiny_encoder):
    rows = [f"{colour}/{number}.png;{colour};shop" for colour in ("red", "blue") for number in range(6)]
    (colours / "list.csv").write_text("\n".join(["Bild;Farbe;domain", *rows, "gone.png;red;shop"]))
    options = ["--encoder", tiny_encoder, "--method", "none", "--set", "centre=true", "--seed", 7]
    run(
        "fit",
        colours / "list.csv",
        "-o",
        tmp_path / "library",
        "--columns",
        "path=Bild,label=Farbe",
        *options,
    )
    info = json.loads(run("info", tmp_path / "library", "--json").stdout)
    low, high = info.pop("noise_range")
    assert low <= info["estimated_noise"] <= high
    assert info | {"estimated_noise": 0, "encoder_revision": "", "skipped": info["skipped"][0]["path"]} == {
        "items": 12,
        "test_items": 0,
        "domains": {"shop": 12},
        "kinds": {"shop": "image"},
        "classes": {"blue": 6, "red": 6},
        "skipped": str(colours / "gone.png"),
        "reviewed": 0,
        "reviews_without_file": 0,
        "method": "none",
        "settings": {"centre": True},
        "seed": 7,
        "encoder": f"timm/{tiny_encoder}",
        "encoder_revision": "",
        "finetune": None,
        "adapt": False,
        "adapted_from": None,
        "second_look": None,
        "runtime": "torch",
        "reads_words": False,
        "estimated_noise": 0,
        "caveat": None,
        "indistinguishable": [],
        "scorer_weights": {},
        "block_weights": {},
        "accuracy": None,
        "format_version": 2,
    }


def test_a_killed_fit_goes_on_where_it_stopped(run, tmp_path, paint, tiny_encoder, monkeypatch):
    def cached():
        for path in (tmp_path / "cache").glob("*-float32-*.sqlite"):
            with suppress(sqlite3.Error), closing(sqlite3.connect(path)) as cache:
                return cache.execute("SELECT count(*) FROM entries").fetchone()[0]
        return 0

    monkeypatch.setenv("SAMEKIND_CACHE", str(tmp_path / "cache"))
    for seed in range(600):
        paint(tmp_path / "pictures" / f"{seed}.png", seed=seed)
    arguments = ["fit", tmp_path / "pictures", "-o", tmp_path / "library", "--encoder", tiny_encoder]
    with subprocess.Popen(
        [sys.executable, "-m", "samekind", *arguments], stdout=subprocess.DEVNULL
    ) as process:
        while process.poll() is None and not cached():
            time.sleep(0.01)
        process.kill()
    done = cached()
    assert 0 < done < 600
    assert f"{600 - done} files to encode" in run(*arguments).stdout
    assert json.loads(run("info", tmp_path / "library", "--json").stdout)["items"] == 600


def test_search_prints_one_line_of_json_for_each_query(run, library, synthetic):
    files = [str(path) for path in list(synthetic[1])[:2]]
    lines = run("search", library.path, *files, "--in", "icon", "-k", 3, "--json").stdout.splitlines()
    answers = [json.loads(line) for line in lines]
    assert [(a["query"], a["hits"][0]["path"], len(a["hits"])) for a in answers] == [(f, f, 3) for f in files]
    assert isinstance(answers[0]["confident"], bool)
    assert answers[0]["hits"][0].keys() >= {"path", "domain", "label", "score", "id", "object"}


def test_embed_writes_unit_vectors_under_the_very_name_given(run, library, synthetic, tmp_path):
    run("embed", library.path, synthetic[0], "-o", tmp_path / "vectors")
    with np.load(tmp_path / "vectors", allow_pickle=False) as saved:
        assert sorted(saved["paths"]) == sorted(map(str, synthetic[1]))
        assert saved["vectors"].dtype == np.float32
        np.testing.assert_allclose(np.linalg.norm(saved["vectors"], axis=1), 1, atol=1e-5)


def test_evaluate_prints_each_pair_of_domains(run, library, synthetic):
    figures = json.loads(run("evaluate", library.path, synthetic[0], "-k", 5, "--json").stdout)
    table = run("evaluate", library.path, synthetic[0], "-k", 5).stdout
    assert len(figures["pairs"]) == 9
    assert "P@5" in table
    assert f"across domains: {100 * figures['map_cross']:.1f}" in table


def test_audit_prints_the_share_and_the_confused_classes(run, library):
    output = run("audit", library.path).stdout
    worst = library.audit().confusions()[0]
    assert "16 flagged" in output
    assert re.search(rf"{worst.given_label} +{worst.suggested_label} +{len(worst.entries)}\n", output)


def test_a_label_cannot_steer_the_terminal(run, colours, tmp_path, tiny_encoder):
    (colours / "list.csv").write_text("path,label\nred/0.png,[bold]a\x1b[2Jb\nblue/0.png,c")
    output = run("fit", colours / "list.csv", "-o", tmp_path / "library", "--encoder", tiny_encoder).stdout
    assert r"[bold]a\x1b[2Jb" in output


def test_nothing_that_is_already_encoded_needs_torch(run, library, synthetic, tmp_path):
    for arguments in (
        ["--help"],
        ["info", library.path],
        ["audit", library.path, "--html", tmp_path / "audit.html"],
        ["search", library.path, next(iter(synthetic[1]))],
        ["fit", synthetic[0], "-o", tmp_path / "library"],
    ):
        modules = imported(run(*arguments, python=["-X", "importtime"]))
        assert "typer" in modules
        assert "torch" not in modules


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("fit {tmp}/nothing -o {tmp}/new", "does not exist"),
        ("fit {source} -o {library} --set landmarks", "KEY=VALUE"),
        ("fit {source} -o {library} --method magic", "Choose one of"),
        ("search {library}", "Name a file, or give --text"),
        ("search {library} {source}", "is a folder"),
        ("audit {tmp}/nothing", "does not exist"),
        ("audit {library} --csv {tmp}", "cannot be written"),
        ("demo {source}", "holds other files"),
    ],
)
def test_bad_input_gets_one_message_and_changes_nothing(
    run, library, synthetic, tmp_path, arguments, message
):
    before = sorted(library.path.rglob("*"))
    words = [
        word.format(tmp=tmp_path, source=synthetic[0], library=library.path) for word in arguments.split()
    ]
    done = run(*words, status=2)
    assert (done.stdout, done.stderr.count("\n")) == ("", 1)
    assert message in done.stderr
    assert sorted(library.path.rglob("*")) == before


def test_without_the_weights_or_a_connection_the_message_names_the_download(
    run, colours, tmp_path, monkeypatch
):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("SAMEKIND_CACHE", str(tmp_path / "cache"))  # the shared one has the converted encoder
    message = run("fit", colours, "-o", tmp_path / "library", status=2, process=True).stderr
    assert "timm/vit_base_patch32_clip_224.openai could not be downloaded" in message
