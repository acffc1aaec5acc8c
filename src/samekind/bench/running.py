"""From an experiment's name and some data to its report."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from samekind.bench.cells import Cell, Contender
from samekind.bench.datasets import load
from samekind.bench.experiments import EXPERIMENTS, MODALITIES, Experiment, Scope
from samekind.bench.extras import require
from samekind.bench.report import Report, Result, published
from samekind.bench.runner import Runner
from samekind.bench.searching import searched_cells
from samekind.collection import Item
from samekind.errors import InputError
from samekind.library.sources import PathLike, Sources, source_paths
from samekind.methods.capabilities import capabilities_of
from samekind.methods.registry import all_settings, method_class
from samekind.methods.tuning import Depth
from samekind.phrases import KIND_NAMES, counted
from samekind.progress import SILENT, Progress
from samekind.training.launch import is_first_process


def run_experiment(
    name: str,
    data: str,
    sources: Sources,
    output: PathLike,
    *,
    methods: Sequence[str] = (),
    rates: Sequence[float] = (),
    domains: Sequence[str] = (),
    seeds: Sequence[int] = (1, 2, 3),
    encoder: str | None = None,
    runtime: str | None = None,
    finetune: Depth | None = None,
    settings: Mapping[str, object] | None = None,
    lists: PathLike | None = None,
    split_seed: int = 0,
    progress: Progress = SILENT,
) -> Report:
    """The arguments are those of `samekind bench`. Runs that `output` already records are not repeated."""
    if name not in EXPERIMENTS:
        raise InputError(f'There is no experiment "{name}". Choose one of: {", ".join(EXPERIMENTS)}, speed.')
    if not data.replace("-", "").replace("_", "").isalnum():
        raise InputError(
            f'The data is called "{data}". Give it a plain name, such as office31, and then its path.'
        )
    if not (all(0 <= rate < 1 for rate in rates) and seeds and min(*seeds, split_seed) >= 0):
        raise InputError("A noise rate is at least 0 and below 1, and a seed is 0 or more.")
    if name == "rono-backbones" and not finetune:
        raise InputError("rono-backbones trains networks from scratch. Add --finetune all.")
    experiment, folder = EXPERIMENTS[name], Path(output).expanduser().resolve()
    if experiment.plotted:
        require("matplotlib")
    try:
        items = load(
            data, source_paths(sources), folder / "data", Path(lists) if lists else None, split_seed, progress
        )
        items, chosen = _with_domains(items, experiment, domains)
        runner = Runner(
            data, items, folder, encoder, runtime, finetune, settings or {}, name.partition("-")[0], progress
        )
        usual = [
            one
            for one in experiment.methods
            if not finetune or capabilities_of(method_class(one)).trains_network
        ]
        contenders = [Contender.parse(text) for text in methods or usual]
        scope = Scope(contenders, chosen, rates or experiment.rates, runner.has_epochs, bool(finetune))
        if not (cells := list(experiment.cells(scope))):
            raise InputError(f"The data holds nothing that {name} trains on.")
        is_whole = name != "roda-table1" or set(chosen) == {item.domain for item in items}
        _check_settings(runner, cells)
        found: list[str] = []
        if experiment.compares:
            pair = ("Img", "Pnt") if experiment.modalities else (chosen[0], chosen[1])
            cells, found = searched_cells(runner, cells, pair, seeds[0])
        report = _measure(name, runner, cells, list(dict.fromkeys(seeds)), is_whole, found)
        if is_first_process():
            report.save(folder, f"{name}-{data}", experiment.plotted)
    except OSError as error:
        raise InputError(f"The bench cannot go on ({error}). Run it again, and it resumes.") from error
    return report


def _with_domains(
    items: list[Item], experiment: Experiment, wanted: Sequence[str]
) -> tuple[list[Item], list[str]]:
    """For RONO, each kind becomes a domain."""
    if experiment.modalities and wanted:
        raise InputError(
            f"This experiment is always on {', '.join(experiment.modalities)}. Leave --domain out."
        )
    if experiment.modalities is not None:
        items = [replace(item, domain=MODALITIES[item.kind]) for item in items]
    sides = [{str(item.domain) for item in items if item.held_out == side} for side in (False, True)]
    present = sorted(sides[0] & sides[1])
    for kind, modality in MODALITIES.items():
        if modality in (experiment.modalities or ()) and modality not in present:
            raise InputError(
                f"This experiment needs {KIND_NAMES[kind]} to train and to test on, and the data has none."
            )
    chosen = sorted({*wanted}) or present
    if unknown := set(chosen) - set(present):
        raise InputError(f'The data has no domain "{min(unknown)}". It has: {", ".join(present)}.')
    if experiment.modalities is None and len(chosen) < 2:
        raise InputError(
            "This experiment needs two domains or more, each with items to train and to test on."
        )
    return items, chosen


def _check_settings(runner: Runner, cells: Sequence[Cell]) -> None:
    contenders = {run.contender for cell in cells for run, _ in cell.terms}
    known = {key for contender in contenders for key in all_settings(*runner.configured(contender))}
    if unknown := runner.settings.keys() - known - {"preset"}:
        raise InputError(
            f'No method here has the setting "{min(unknown)}". They have: {", ".join(sorted(known))}.'
        )


def _measure(
    name: str,
    runner: Runner,
    cells: Sequence[Cell],
    seeds: Sequence[int],
    is_whole: bool,
    found: Sequence[str],
) -> Report:
    """A published mean over all domains is shown only if the cells are of all of them too."""
    runs = list(dict.fromkeys(run for cell in cells for run, _ in cell.terms))
    files = {(run, seed): runner.record(run, seed)[1] for seed in seeds for run in runs}
    to_do, done = len({file for file in files.values() if not file.exists()}), 0
    figures = {}
    for (run, seed), file in files.items():
        if not file.exists():
            done += 1
            what = f"{run.contender} on {' and '.join(run.domains)}, {run.noise} {run.rate:g}, seed {seed}"
            runner.progress.note(f"Run {done:,} of {to_do:,}: {what}")
        figures[run, seed] = runner.figures(run, seed)

    quoted, results = published(name, runner.data) if is_whole else {}, []
    papers_panels = ("", *(f"sym {rate:g}" for rate in EXPERIMENTS[name].rates))
    for cell in cells:
        means = (
            fmean(figures[run, seed].get(figure, math.nan) for run, figure in cell.terms) for seed in seeds
        )
        by_seed = [mean for mean in means if not math.isnan(mean)]
        figure = quoted.pop((cell.row, cell.column), None) if cell.panel in papers_panels else None
        results.append(Result(cell.panel, cell.row, cell.column, by_seed, figure))
    if EXPERIMENTS[name].quotes_others:
        results += [Result(papers_panels[1], *place, [], value) for place, value in quoted.items()]

    record = runner.record(runs[0], seeds[0])[0]
    how = f"Trained end to end ({runner.finetune}) from" if runner.finetune else "On the frozen features of"
    changes = ", ".join(f"{key}={value}" for key, value in runner.settings.items())
    sentences = [
        f"{how} {record['encoder']['name']}{f', with {changes}' if changes else ''}.",
        f"In percent, over {counted(len(seeds), 'seed')}: mean ± standard deviation (as published).",
        f"Chosen on held-back training labels: {'; '.join(found)}." * bool(found),
        "A best epoch is chosen on the test set." * any("(best)" in cell.row for cell in cells),
        "Published figures are for the papers' own backbones and splits." * any(r.published for r in results),
    ]
    title = f"{EXPERIMENTS[name].title}, on {runner.data}"
    return Report(
        title, " ".join(filter(None, sentences)), results, sorted({f"runs/{f.name}" for f in files.values()})
    )
