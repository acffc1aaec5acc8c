"""The same small search for every method, judged on held-back training labels."""

from collections.abc import Sequence
from dataclasses import replace

from samekind.bench.cells import Cell, Contender, Run
from samekind.bench.runner import Runner
from samekind.errors import InputError
from samekind.methods.capabilities import capabilities_of
from samekind.methods.registry import method_class

NOISE = 0.4
"""Symmetric, and the middle of the papers' range. One search serves all noisy cells, and another the rest."""


def search(runner: Runner, trial: Run, seed: int) -> Contender:
    """The trial's method, with the value of its `TRIED` setting that retrieves best across two domains.

    It stays as it is if that setting is given, which end to end the paper does, or if too few items score.
    """
    contender = trial.contender
    method, given = runner.configured(contender)[0], {*runner.settings, *dict(contender.settings)}
    capabilities = capabilities_of(method)
    setting, values = capabilities.tried or ("", ())
    if runner.finetune or setting in given or ("preset" in given and capabilities.presets):
        return contender
    best, best_score, (a, b) = contender, 0.0, trial.domains
    for value in values:
        run = replace(trial, contender=contender.but(**{setting: value}))
        if not runner.record(run, seed)[1].exists():
            runner.progress.note(f"Trial: {run.contender}, sym {run.rate:g}")
        try:
            figures = runner.figures(run, seed)
        except InputError:  # it diverged; any other fault comes up again in the run itself
            continue
        if (score := figures.get(f"last {a}>{b}", 0) + figures.get(f"last {b}>{a}", 0)) > best_score:
            best, best_score = run.contender, score
    return best


def searched_cells(
    runner: Runner, cells: Sequence[Cell], domains: tuple[str, str], seed: int
) -> tuple[list[Cell], list[str]]:
    """With each run's method as its search left it, and those choices in words."""
    chosen: dict[tuple[Contender, float], Contender] = {}

    def searched(run: Run) -> Run:
        if capabilities_of(method_class(run.contender.method)).needs_pairs:
            run = replace(run, noise="sym", rate=NOISE)  # it reads no labels, so one run serves all rates
        if (key := (run.contender, NOISE if run.rate else 0)) not in chosen:
            chosen[key] = search(runner, Run(run.contender, domains, "sym", key[1], is_trial=True), seed)
        return replace(run, contender=chosen[key])

    changed = [
        replace(cell, terms=tuple((searched(run), name) for run, name in cell.terms)) for cell in cells
    ]
    return changed, [
        f"{new}{'' if rate else ' for true labels'}" for (old, rate), new in chosen.items() if new != old
    ]
