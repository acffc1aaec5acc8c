"""The `samekind demo` command, which fits, searches and audits a collection that it generates."""

from pathlib import Path

import numpy as np

import samekind
from samekind.cli.audit import show_audit
from samekind.cli.fit import show_plan
from samekind.cli.search import show_results
from samekind.cli.terminal import TerminalProgress, say
from samekind.demo import build, draw, write_scan, write_synthetic
from samekind.errors import InputError

_MARKER = "samekind-demo.txt"
"""A folder with a file of this name was made by the demo, which may write in it again."""


def run_demo(folder: Path) -> None:
    """Writes a synthetic collection with some wrong labels into the folder, and runs each command on it."""
    source = folder / "synthetic"
    library_path = folder / "demo.library"
    page = folder / "audit.html"
    sketch = folder / "query.png"
    scan = folder / "query.xyz"
    try:
        if folder.exists() and not (folder / _MARKER).exists() and any(folder.iterdir()):
            raise InputError(f"{folder} holds other files. Name a new folder: samekind demo FOLDER")
        folder.mkdir(parents=True, exist_ok=True)
        (folder / _MARKER).write_text("`samekind demo` made these synthetic files.\n", encoding="utf-8")
        truth = write_synthetic(source.resolve(), each=7)
        draw("fish", "sketch", np.random.default_rng(1)).save(sketch)
        write_scan(scan, build("tree", np.random.default_rng(1)))
    except OSError as error:
        raise InputError(f"{folder} cannot be written ({error.strerror}). Name another folder.") from error
    misfiled = {path for path, true_label in truth.items() if path.parent.name != true_label}
    say(f"Made {len(truth)} synthetic pictures, meshes and point clouds in {source}.")
    say(f"Put {len(misfiled)} of them in the wrong folder.")

    _announce(f"fit {source} -o {library_path}")
    plan = samekind.plan(source, library_path, progress=TerminalProgress())
    show_plan(plan)
    library = plan.run()

    _announce(f"search {library_path} {sketch} --in cad -k 5")
    say("The query is a new sketch of a fish.")
    show_results(library.search(sketch, in_domain="cad", k=5))

    _announce(f"search {library_path} {scan} --in painting -k 5")
    say("The query is a new scan of a tree.")
    show_results(library.search(scan, in_domain="painting", k=5))

    _announce(f"search {library_path} --text 'a sailing boat' -k 5")
    show_results(library.search(text="a sailing boat", k=5))

    _announce(f"audit {library_path} --html {page}")
    audit = library.audit()
    audit.to_html(page)
    show_audit(audit)
    repaired = sum(truth.get(entry.path) == entry.suggested_label for entry in audit.flagged)
    say()
    say(f"The audit put {repaired} of the {len(misfiled)} misfiled items back in their class.")
    say(f"Open {page} to see them, or run `samekind serve {library_path}` to search and review.")
    say("Synthetic items are easy: try your own with `samekind fit`.")


def _announce(command: str) -> None:
    """Prints the command line that would do the next step."""
    say()
    say(f"$ samekind {command}")
