"""The command that classifies files."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

import samekind
from samekind.cli.options import (
    AsJson,
    Columns,
    Layout,
    LibraryPath,
    Overwrite,
    Scheduler,
    Sources,
    column_names,
)
from samekind.cli.terminal import TerminalProgress, say, say_json, say_table

if TYPE_CHECKING:
    from samekind.library import Predictions


def predict(
    library: LibraryPath,
    sources: Sources,
    csv: Annotated[Path | None, Option(metavar="FILE", help="Write path, label, confidence, known.")] = None,
    layout: Layout = None,
    columns: Columns = None,
    scheduler: Scheduler = None,
    overwrite: Overwrite = False,
    as_json: AsJson = False,
) -> None:
    """Classify any files, with a confidence. The library is unchanged."""
    opened = samekind.Library(library, TerminalProgress())
    predictions = opened.predict(sources, layout=layout, columns=column_names(columns), scheduler=scheduler)
    if csv:
        predictions.to_csv(csv, overwrite=overwrite)
    if as_json:
        for prediction in predictions:
            say_json(asdict(prediction))
    elif csv:
        say(f"Wrote {csv}: {predictions.summary}.")
    else:
        show_predictions(predictions)


def show_predictions(predictions: "Predictions") -> None:
    """Prints each file's class, and the confidence in it."""
    rows = [
        (f"{one.confidence:.3f}", one.label, one.path)
        if one.known
        else ("", f"none of these (nearest: {one.label})", one.path)
        for one in predictions
    ]
    say_table(("confidence", "class", "path"), rows)
