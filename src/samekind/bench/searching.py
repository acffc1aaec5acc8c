"""The same small search for every method, judged with neither test items nor true labels."""

from collections.abc import Mapping
from dataclasses import replace

from samekind.bench.cells import Cell, Contender, Run
from samekind.bench.runner import Runner
from samekind.errors import InputError
from samekind.methods.registry import method_class

NOISE = 0.4
"""Symmetric, and the middle of the papers' range. One search serves a method's whole row."""


def search(runner: Runner, contender: Contender, domains: tuple[str, str], seed: int) -> Contender:
    """With the value of its `TRIED` setting that retrieves best across two domains.

    It stays as it is if that setting is given, which end to end the paper does, or if too few items score.
    """
    method, given = runner.configured(contender)[0], {*runner.settings, *dict(contender.settings)}
    setting, values = getattr(method, "TRIED", ("", ()))
    if runner.finetune or setting in given or ("preset" in given and hasattr(method, "PRESETS")):
        return contender
    best, best_score, (a, b) = contender, 0.0, domains
    for value in values:
        run = Run(contender.but(**{setting: value}), domains, "sym", NOISE, is_trial=True)
        if not runner.record(run, seed)[1].exists():
            runner.progress.note(f"Trial: {run.contender}")
        try:
            figures = runner.figures(run, seed)
        except InputError:  # it diverged; any other fault comes up again in the run itself
            continue
        if (score := figures.get(f"last {a}>{b}", 0) + figures.get(f"last {b}>{a}", 0)) > best_score:
            best, best_score = run.contender, score
    return best


def with_contenders(cell: Cell, chosen: Mapping[Contender, Contender]) -> Cell:
    """A method that reads no labels is run once, for all rates."""

    def changed(run: Run) -> Run:
        run = replace(run, contender=chosen[run.contender])
        reads_none = getattr(method_class(run.contender.method), "NEEDS_PAIRS", False)
        return replace(run, noise="sym", rate=NOISE) if reads_none else run

    return replace(cell, terms=tuple((changed(run), figure) for run, figure in cell.terms))
