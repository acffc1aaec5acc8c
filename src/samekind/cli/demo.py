"""`samekind demo`: the whole product on pictures that it draws itself."""

from pathlib import Path

import numpy as np

import samekind
from samekind.cli import summaries
from samekind.cli.terminal import TerminalProgress, say
from samekind.errors import InputError
from samekind.evaluation.synthetic import draw, write_synthetic

_MARKER = "samekind-demo.txt"


def run_demo(folder: Path) -> None:
    pictures, query, page = folder / "synthetic", folder / "query.png", folder / "audit.html"
    try:
        if folder.exists() and not (folder / _MARKER).exists() and any(folder.iterdir()):
            raise InputError(f"{folder} holds other files. Name a new folder: samekind demo FOLDER")
        folder.mkdir(parents=True, exist_ok=True)
        (folder / _MARKER).write_text("`samekind demo` drew these synthetic pictures.\n", encoding="utf-8")
        truth = write_synthetic(pictures.resolve())
        draw("fish", "sketch", np.random.default_rng(1)).save(query)
    except OSError as error:
        raise InputError(f"{folder} cannot be written ({error.strerror}). Name another folder.") from error
    misfiled = {path for path, thing in truth.items() if path.parent.name != thing}
    say(f"Drew {len(truth)} synthetic pictures in {pictures}, and put {len(misfiled)} in the wrong folder.")

    _announce(f"fit {pictures} -o {folder / 'demo.library'}")
    plan = samekind.plan(pictures, folder / "demo.library", progress=TerminalProgress())
    summaries.show_plan(plan)
    library = plan.run()

    _announce(f"search {folder / 'demo.library'} {query} --in painting -k 5")
    say("The query is a new sketch of a fish.")
    summaries.show_results(library.search(query, in_domain="painting", k=5))

    _announce(f"search {folder / 'demo.library'} --text 'a sailing boat' -k 5")
    summaries.show_results(library.search(text="a sailing boat", k=5))

    _announce(f"audit {folder / 'demo.library'} --html {page}")
    audit = library.audit()
    audit.to_html(page)
    summaries.show_audit(audit)
    repaired = sum(truth.get(entry.path) == entry.suggested_label for entry in audit.flagged)
    say()
    say(f"The audit put {repaired} of the {len(misfiled)} misfiled pictures back in their class.")
    say(f"Open {page} to see them. Synthetic pictures are easy: try your own with `samekind fit`.")


def _announce(command: str) -> None:
    say()
    say(f"$ samekind {command}")
