"""The figures that need a whole library, which is fitted and then used through its public interface."""

import tomllib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Literal

from samekind.bench.cells import Run
from samekind.bench.figures import Figures, Shares, audit_shares, overall_map, percentages
from samekind.bench.protocol import Setup, Split
from samekind.errors import InputError
from samekind.evaluation.retrieval import mean_of
from samekind.library import Audit, Library, fit
from samekind.methods.registry import all_settings

SECOND_ENCODER = "accurate"
_SPOT_CHECK_SIZE = 50  # the size that the manual recommends


def measure_library(setup: Setup, run: Run, split: Split, seed: int) -> Figures:
    """Fit a temporary library on the training items, and do the run's task with it."""
    with TemporaryDirectory() as folder:
        replace(split, test=[]).write(Path(folder, "train.csv"))
        with fit(
            Path(folder, "train.csv"),
            Path(folder, "library"),
            method=run.contender.method,
            settings=all_settings(*setup.configured(run.contender)),
            encoder=setup.encoder.weights,
            runtime=setup.encoder.runtime,
            second_look=SECOND_ENCODER if run.task == "second look" else None,
            adapt=run.task == "adapt",
            seed=seed,
            progress=setup.progress,
        ) as library:
            return percentages(LIBRARY_TASKS[run.task](library, split))


def _audit(library: Library, split: Split) -> Shares:
    by_path = {entry.path: entry for entry in library.audit().entries}
    entries = [by_path[item.path] for item in split.train]
    return audit_shares(
        split,
        p_wrong=[entry.p_wrong for entry in entries],
        flagged=[entry.flagged for entry in entries],
        suggested=[entry.suggested_label for entry in entries],
    )


def _search_and_audit(library: Library, split: Split) -> Shares:
    manifest = library.path.with_name("all.csv")
    split.write(manifest)
    return {"mAP": overall_map(library.evaluate(manifest))} | _audit(library, split)


def _spot_check(library: Library, split: Split) -> Shares:
    """Score the estimate of the noise before and after a spot check that is answered by the true labels."""
    before = library.audit()
    answers = {entry.id: split.truth[entry.path] for entry in before.sample(_SPOT_CHECK_SIZE)}
    library.decide(answers, new_classes=True)
    return _estimate_shares(before, split, "before") | _estimate_shares(library.audit(), split, "after")


def _estimate_shares(audit: Audit, split: Split, when: str) -> Shares:
    assert audit.estimated_noise is not None  # or there would have been no spot check
    assert audit.noise_range is not None
    wrong = fmean(entry.label != split.truth[entry.path] for entry in audit.entries)
    low, high = audit.noise_range
    return {
        f"error {when}": abs(audit.estimated_noise - wrong),
        f"width {when}": high - low,
        f"coverage {when}": low <= wrong <= high,
    }


def _words(library: Library, split: Split) -> Shares:
    """Score each class name as a text query in each domain that has items of that class."""
    queries = {(item.domain, split.truth[item.path]) for item in split.train}

    def precision(domain: str | None, label: str | None, by: Literal["class", "look"]) -> float:
        hits = library.search(text=label, in_domain=domain, k=10, by=by)
        return fmean(split.truth[hit.path] == label for hit in hits)

    return {f"P@10, by {by}": fmean(precision(*query, by) for query in queries) for by in ("class", "look")}


def _first_hit(library: Library, split: Split) -> Shares:
    """Score each test item's first hit among the library's items of each other domain."""
    shares: Shares = {}
    for domain in library.info().domains:
        queries = [item for item in split.test if item.domain != domain]
        hits = [library.search(item.path, in_domain=domain, k=1)[0] for item in queries]
        is_right = [split.truth[hit.path] == item.label for item, hit in zip(queries, hits, strict=True)]
        shares[f"first hit in {domain}"] = mean_of(is_right)
    return shares


def _known(library: Library, split: Split) -> Shares:
    """Score `confident` on the test items, of which some are of classes that the fit never saw."""
    answers: dict[bool, list[bool]] = {True: [], False: []}
    for item in split.test:
        answers[item.label not in split.unseen_classes].append(library.search(item.path, k=1).confident)
    return _confidence_shares(answers[True], answers[False])


def _new_source(library: Library, split: Split) -> Shares:
    """Score `known` on the test items of each domain that the fit lacks."""
    classes = library.info().classes
    shares: Shares = {}
    for domain in sorted({str(item.domain) for item in split.test}):
        queries = [item for item in split.test if item.domain == domain]
        answers: dict[bool, list[bool]] = {True: [], False: []}
        for item, prediction in zip(queries, library.predict([item.path for item in queries]), strict=True):
            answers[item.label in classes].append(prediction.known)
        own = _confidence_shares(answers[True], answers[False])
        shares |= {f"{figure} in {domain}": share for figure, share in own.items()}
    return shares


def _phrases(library: Library, _: Split) -> Shares:
    """Score `confident` on phrases about the library's classes, and on phrases about other things."""
    phrases = tomllib.loads(Path(__file__).with_name("phrases.toml").read_text(encoding="utf-8"))
    if set(phrases["about"]) != set(library.info().classes):
        raise InputError("The phrases are about the classes of Office-31. Run this experiment on that set.")
    known = [library.search(text=one, k=1).confident for some in phrases["about"].values() for one in some]
    return _confidence_shares(known, [library.search(text=one, k=1).confident for one in phrases["other"]])


def _confidence_shares(known: list[bool], unknown: list[bool]) -> Shares:
    return {"known, right": mean_of(known), "unknown, right": mean_of([not answer for answer in unknown])}


LIBRARY_TASKS: dict[str, Callable[[Library, Split], Shares]] = {
    "adapt": _search_and_audit,
    "second look": _audit,
    "spot check": _spot_check,
    "words": _words,
    "first hit": _first_hit,
    "known": _known,
    "new source": _new_source,
    "phrases": _phrases,
}
