"""After any changes to a manifest and its files, an update gives what a simple model expects."""

import hashlib
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import numpy as np
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import samekind
from samekind.bench.speed.libraries import fit_sources, write_files
from samekind.bench.speed.synthetic import made_up
from samekind.encoders import survey
from samekind.library.store.snapshot import Snapshot

EDITS = ["add", "replace", "rename", "delete", "unlist", "relabel", "annotate", "hold out", "shift", "review"]
FITTED = 30
STEPS = 4
EDITS_A_STEP = 5
FEATURES = made_up(FITTED + STEPS * EDITS_A_STEP, classes=2, width=16).features


@dataclass
class Row:
    """A row of the manifest, and what the library should know of its file."""

    path: Path
    features: list[float]
    label: str
    id: int | None = None
    split: str = "train"
    note: str = ""
    reviewed_as: str | None = None


def edit(name, row, rows, spare, library):
    if name == "add":
        rows.insert(rows.index(row), Row(*spare, row.label))
    elif name == "replace":  # the synthetic pictures are all alike, so this is a resave, and keeps a review
        spare[0].replace(row.path)
        row.features = spare[1]
    elif name == "rename":
        row.path = row.path.rename(row.path.with_stem(f"{row.path.stem}-renamed"))
    elif name == "delete":
        row.path.unlink()
    elif name == "unlist":
        rows.remove(row)
    elif name == "relabel":
        row.label = "cup" if row.label == "pen" else "pen"
    elif name == "annotate":
        row.note += 'é",\n"'
    elif name == "hold out":
        row.split = "test"
    elif name == "shift":
        rows.remove(row)
        rows.append(row)
    else:
        row.reviewed_as = "cup"
        library.decide({row.id: row.reviewed_as})


def described(row):
    digest = hashlib.sha256(row.path.read_bytes()).hexdigest()
    label = row.reviewed_as or row.label
    return row.id, row.path, digest, row.label, label, row.split == "test", {"note": row.note}


@settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(
        st.dictionaries(st.integers(0, 7), st.sampled_from(EDITS), max_size=EDITS_A_STEP),
        min_size=STEPS,
        max_size=STEPS,
    )
)
def test_the_library_follows_any_history_of_its_manifest(tmp_path_factory, write_rows, monkeypatch, history):
    def write_manifest():
        cells = [{"path": r.path, "label": r.label, "split": r.split, "note": r.note} for r in rows]
        write_rows(folder / "list.csv", cells)

    monkeypatch.setattr(survey, "_CLOCK_TICK_NS", 0)  # or no file would be old enough to keep its stamp
    folder = tmp_path_factory.mktemp("history").resolve()
    files = list(zip(write_files(folder / "files", FEATURES), FEATURES.tolist(), strict=True))
    rows = [Row(*files.pop(), ("cup", "pen")[number % 2], number + 1) for number in range(FITTED)]
    write_manifest()
    library, new_ids = fit_sources(folder, "none"), count(FITTED + 1)
    for edits in history:
        present = [row for row in rows if row.path.exists()]
        for place, name in edits.items():
            edit(name, present[place], rows, files.pop(), library)
        write_manifest()
        changes = library.update()

        expected = sorted((row for row in rows if row.path.exists()), key=lambda row: row.split == "test")
        for row in expected:
            row.id = row.id or next(new_ids)
        lists = {"add": changes.added, "replace": changes.changed, "rename": changes.moved}
        for name, entries in (lists | {"relabel": changes.relabelled}).items():
            assert len(entries) == list(edits.values()).count(name)
        assert {entry.id for entry in changes.removed} == {r.id for r in present} - {r.id for r in expected}
        with samekind.Library(library.path) as reopened:
            entries = {entry.id: entry for entry in reopened.audit().entries}
        stored = Snapshot(library.path, thorough=True).generation
        found = (entries[id_] for id_ in stored.catalogue.column("id"))
        assert [(e.id, e.path, e.digest, e.source_label, e.label, e.held_out, e.columns) for e in found] == [
            described(row) for row in expected
        ]
        assert np.asarray(stored.arrays.features).tolist() == [row.features for row in expected]
        listed = [(listing.path, listing.cells["note"]) for listing in stored.catalogue.listings()]
        assert listed == [(row.path, row.note) for row in rows]
