"""The commands that use a library's space: search, embed and evaluate."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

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
from samekind.errors import InputError
from samekind.phrases import counted

if TYPE_CHECKING:
    from samekind.evaluation import Evaluation
    from samekind.library import Hit, Results

_RESULT_KEYS = ("query", "confident", "label", "offset", "more")
_HIT_KEYS = (
    "path",
    "domain",
    "label",
    "score",
    "id",
    "kind",
    "object",
    "suggested_label",
    "p_wrong",
    "reviewed",
    "columns",
    "size",
    "unit",
    "match",
    "matched_by",
    "matched_column",
    "matched_value",
)
"""The attributes of a hit that `search --json` prints, in their order."""


def search(
    library: LibraryPath,
    files: Annotated[
        list[str] | None, Argument(help="Pictures, meshes or point clouds to search by.")
    ] = None,
    text: Annotated[str | None, Option(metavar="WORDS", help="Words, or a name or code.")] = None,
    together: Annotated[
        bool, Option("--together", help="Make one query of all the files and the words.")
    ] = False,
    in_domain: Annotated[str | None, Option("--in", metavar="DOMAIN", help="Search only this.")] = None,
    from_domain: Annotated[
        str | None, Option("--from", metavar="DOMAIN", help="The files' domain; otherwise inferred.")
    ] = None,
    k: Annotated[int, Option("-k", metavar="N", help="Hits per query.")] = 10,
    offset: Annotated[int, Option(metavar="N", help="Skip this many of the best hits.")] = 0,
    label: Annotated[str | None, Option(metavar="CLASS", help="Only items filed under this.")] = None,
    where: Annotated[
        list[str] | None, Option(metavar="'COLUMN=VALUE'", help="Only such items; also != < <= > >=.")
    ] = None,
    group: Annotated[Literal["object", "label"] | None, Option(help="One hit per object or label.")] = None,
    by: Annotated[
        Literal["class", "look", "shape"],
        Option(help="look ignores the classes; shape compares 3D geometry and size."),
    ] = "class",
    as_json: AsJson = False,
) -> None:
    """Find the items most like a file, or best described or named by words."""
    queries: list[tuple[list[str] | None, str | None]] = [([file], None) for file in files or []]
    if text is not None:
        queries.append((None, text))
    if not queries:
        raise InputError("There is nothing to search by. Name a file, or give --text.")
    if together:
        queries = [(files, text)]
    opened = samekind.Library(library, TerminalProgress())
    answers = [
        opened.search(
            examples,
            text=words,
            in_domain=in_domain,
            from_domain=from_domain,
            k=k,
            offset=offset,
            label=label,
            where=where,
            group=group,
            by=by,
        )
        for examples, words in queries
    ]
    for results in answers:
        if as_json:
            hits = [{key: getattr(hit, key) for key in _HIT_KEYS} for hit in results]
            say_json({key: getattr(results, key) for key in _RESULT_KEYS} | {"hits": hits})
        else:
            show_results(results)


def embed(
    library: LibraryPath,
    sources: Sources,
    output: Annotated[Path, Option("--output", "-o", metavar="FILE.npz", help="The file to write.")],
    layout: Layout = None,
    columns: Columns = None,
    scheduler: Scheduler = None,
    overwrite: Overwrite = False,
) -> None:
    """Write the vectors of any files. The library is unchanged."""
    opened = samekind.Library(library, TerminalProgress())
    embedding = opened.embed(sources, layout=layout, columns=column_names(columns), scheduler=scheduler)
    embedding.save(output, overwrite=overwrite)
    say(f"Wrote {counted(len(embedding.items), 'vector')} to {output}.")


def evaluate(
    library: LibraryPath,
    sources: Sources,
    k: Annotated[int, Option("-k", metavar="N", help="For P@k and R@k.")] = 10,
    split: Annotated[Literal["test", "all"], Option(help="With all, not only test items count.")] = "test",
    layout: Layout = None,
    columns: Columns = None,
    as_json: AsJson = False,
) -> None:
    """Score the search on items whose labels are true."""
    opened = samekind.Library(library, TerminalProgress())
    evaluation = opened.evaluate(sources, k=k, split=split, layout=layout, columns=column_names(columns))
    if as_json:
        means = {"map_cross": evaluation.map_cross, "map_within": evaluation.map_within}
        say_json(means | asdict(evaluation))
    else:
        show_evaluation(evaluation)


def show_results(results: "Results") -> None:
    """Prints what one query was taken for, then its matches, and then the other hits."""
    if not results.confident:
        say(f"{results.query} (like none of the library's classes)")
    else:
        say(results.query + (f" (taken for {results.label})" if results.label else ""))
    others = [hit for hit in results if not hit.match]
    if results.matches:
        _show_hits(results.matches)
    if others:
        say("  No match, but the nearest are:" if len(others) == len(results) else "  Not matches, but near:")
        _show_hits(others)
    if not results.hits:
        say("  No more hits." if results.offset else "  No item was found.")
    if results.more and results.offset:
        say(f"  More follow, from --offset {results.offset + len(results)}.")


def _show_hits(hits: "list[Hit]") -> None:
    """Prints a table of hits, with the suggested label beside any label that differs from it."""
    columns = {
        "score": [f"{hit.score:.3f}" for hit in hits],
        "domain": [hit.domain for hit in hits],
        "label": [_label_of(hit) for hit in hits],
        "size": [hit.dimensions for hit in hits],
        "matched": [f"{h.matched_column}: {h.matched_value}" if h.matched_column else "" for h in hits],
        "path": [str(hit.path) for hit in hits],
    }
    filled = {title: cells for title, cells in columns.items() if any(cells)}
    say_table(list(filled), zip(*filled.values(), strict=True))


def _label_of(hit: "Hit") -> str:
    label = hit.label or "unlabelled"
    return label if hit.suggested_label == hit.label else f"{label} (looks like {hit.suggested_label})"


def show_evaluation(evaluation: "Evaluation") -> None:
    """Prints the retrieval scores of each pair of domains in per cent, and their means."""
    rows = []
    for pair in evaluation.pairs:
        percentages = [f"{100 * score:.1f}" for score in (pair.map, pair.precision, pair.recall)]
        rows.append((pair.from_domain, pair.in_domain, pair.queries, *percentages))
    say_table(("from", "in", "queries", "mAP@All", f"P@{evaluation.k}", f"R@{evaluation.k}"), rows)
    for name, mean in (("across", evaluation.map_cross), ("within", evaluation.map_within)):
        if mean is not None:
            say(f"Mean mAP@All {name} domains: {100 * mean:.1f}")
