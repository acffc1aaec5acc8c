"""Times a newcomer's first steps at two revisions of this repository, as docs/results.md describes.

    python benchmarks/revisions.py e7f517b [--revision HEAD] [--pictures FOLDER]

Each revision is cloned, and runs `scripts/demo` with empty caches for pip, the models and the features. What
the demo installed then searches and serves the demo's library, and embeds some of FOLDER's JPEG files. Only
what is committed is measured. It needs Linux, the network, and 15 GB in the temporary folder.
"""

import argparse
import os
import shutil
import subprocess
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from samekind.bench.report import cpu_name, markdown_row
from samekind.bench.speed.processes import cost_of, serving
from samekind.encoders.workers import cores

ROOT = Path(__file__).resolve().parents[1]
CACHES = ("XDG_CACHE_HOME", "PIP_CACHE_DIR", "HF_HOME", "HF_HUB_CACHE", "SAMEKIND_CACHE")
PHRASES = ("a red car", "a tall tree", "a small house", "a yellow flower", "a striped fish")
PICTURES = 192

Figures = dict[str, float]
"""Each figure by the title of its row."""


def measure(revision: str, pictures: list[Path]) -> Figures:
    with TemporaryDirectory() as temporary:
        folder = Path(temporary).resolve()
        clone = folder / "clone"
        commit = subprocess.check_output(["git", "rev-parse", revision], cwd=ROOT, text=True).strip()
        subprocess.run(["git", "clone", "--quiet", "--no-checkout", ROOT, clone], check=True)
        subprocess.run(["git", "checkout", "--quiet", "--detach", commit], cwd=clone, check=True)
        os.environ.update({name: str(folder / name) for name in CACHES})
        demo = cost_of([clone / "scripts" / "demo", folder / "demo"], clone)
        kibibytes = subprocess.check_output(["du", "-sk", clone / ".venv"], text=True).split()[0]
        (program,) = clone.glob(".venv/**/bin/samekind")
        figures = {
            "`scripts/demo` from a fresh clone and empty caches, s": demo.seconds,
            "its CPU time, s": demo.cpu_seconds,
            "the environment that it installs, MB": int(kibibytes) * 1024 / 1e6,
            **measure_queries([program], folder / "demo"),
        }
        if pictures:
            figures |= measure_encoding([program], folder / "demo", pictures)
        return figures


def measure_queries(samekind: list[str | Path], demo: Path) -> Figures:
    """Search the demo's library by words that are not cached, from the command line and through a server."""
    library = demo / "demo.library"
    searches = [cost_of([*samekind, "search", library, "--text", phrase], demo) for phrase in PHRASES]
    with serving(library, samekind) as server:
        for phrase in PHRASES:
            picture = ("query.png", (demo / "query.png").read_bytes())
            server.client.post("/api/search", files={"file": picture}).raise_for_status()
            server.client.get("/api/search", params={"text": phrase}).raise_for_status()
        resting, _ = server.measured(lambda: None)
    return {
        "`samekind search --text` by new words, s": median(cost.seconds for cost in searches),
        "the search's CPU time, s": median(cost.cpu_seconds for cost in searches),
        "the search's peak memory, MB": median(cost.peak_bytes for cost in searches) / 1e6,
        "the server's memory after queries by picture and by words, MB": resting.peak_bytes / 1e6,
    }


def measure_encoding(samekind: list[str | Path], demo: Path, pictures: list[Path]) -> Figures:
    """Embed one picture, and then all the others. The difference leaves out the start."""
    seconds = []
    for name, files in (("one", pictures[:1]), ("others", pictures[1:])):
        (demo / name).mkdir()
        for number, file in enumerate(files):
            shutil.copy(file, demo / name / f"{number}.jpg")
        seconds.append(
            cost_of([*samekind, "embed", "demo.library", name, "-o", f"{name}.npz"], demo).cpu_seconds
        )
    return {
        "a picture through the default encoder, ms of CPU time": 1000 * (seconds[1] - seconds[0]) / PICTURES
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("baseline", help="the revision to compare with")
    parser.add_argument("--revision", default="HEAD")
    parser.add_argument("--pictures", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    pictures = sorted(options.pictures.rglob("*.jpg"))[: PICTURES + 2] if options.pictures else []
    if options.pictures and len(pictures) < PICTURES + 2:
        parser.error(f"{options.pictures} must hold at least {PICTURES + 2} .jpg files.")
    for name in ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE"):  # a newcomer has neither
        os.environ.pop(name, None)
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # a baseline may not set it itself
    ours, theirs = measure(options.revision, pictures), measure(options.baseline, pictures)
    print(markdown_row(["work", options.revision, options.baseline, "ratio"]))
    print(markdown_row(["---"] * 4))
    for work, figure in ours.items():
        print(markdown_row([work, f"{figure:,.1f}", f"{theirs[work]:,.1f}", f"{figure / theirs[work]:.2f}"]))
    print(f"\nOn {cores()} cores ({cpu_name()}).")


if __name__ == "__main__":
    main()
