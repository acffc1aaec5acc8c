"""The command lines that the part `growth` times, in their order, in a folder of `write_mixed_sources`."""

import csv
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple


class Command(NamedTuple):
    """What follows `samekind`, and what a person does in the folder before running it."""

    line: str
    prepare: Callable[[Path], None] | None = None


def _accept_every_other_flag(folder: Path) -> None:
    with (folder / "audit.csv").open(newline="", encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    # A very small library may have no flag, and a review needs some decision.
    next(row for row in rows if row["given_label"])["decision"] = "keep"
    for row in [row for row in rows if row["flagged"] == "true"][::2]:
        row["decision"] = "accept"
    with (folder / "audit.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def _list_more_files(folder: Path) -> None:
    (folder / "longer.csv").replace(folder / "list.csv")


COMMANDS = (
    Command("fit list.csv -o library"),
    Command("audit library --csv audit.csv"),
    Command("review library audit.csv", _accept_every_other_flag),
    Command("rename library class0 renamed"),
    Command("review library --undo"),
    Command("info library"),
    Command("audit library"),
    Command("audit library --html audit.html"),
    Command("audit library --json"),
    Command("audit library --sample 100"),
    Command("search library query.jpg"),
    Command("search library files/0/0.jpg --by look"),
    Command("search library files/0/0.jpg --where 'price<20'"),
    Command("search library query.obj --by shape"),
    Command("search library --text 'a sailing boat'"),
    Command("search library --text A-17"),
    Command("search library files/0/0.jpg --text 'at night' --together"),
    Command("predict library list.csv --csv classes.csv"),
    Command("embed library list.csv -o vectors.npz"),
    Command("evaluate library list.csv"),
    Command("export library -o corrected.csv"),
    Command("export library --folder clean --accept 0.9"),
    Command("export library -o model.onnx"),
    Command("update library", _list_more_files),
    Command("update library --refit"),
    Command("bench search made-up complete.csv -o bench --method none --noise 0.2 --seed 1"),
)
"""`serve` is timed with the routes. `demo` is left out, since it has no size but its own."""
