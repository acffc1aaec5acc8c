"""From an experiment's name and some data to its report."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from samekind.bench.cells import Cell, Contender, Experiment, Noise, Run, Scope
from samekind.bench.datasets import load, read_labels
from samekind.bench.experiments import EXPERIMENTS
from samekind.bench.experiments.papers import MODALITIES
from samekind.bench.extras import require
from samekind.bench.figures import Figures
from samekind.bench.library_figures import LIBRARY_TASKS
from samekind.bench.protocol import Setup
from samekind.bench.records import Record
from samekind.bench.report import Report, Result, published
from samekind.bench.setting_search import with_searched_settings
from samekind.collection import Item
from samekind.encoders import PRESETS
from samekind.errors import InputError
from samekind.library.sources import PathLike, Sources, source_paths
from samekind.methods.capabilities import capabilities_of
from samekind.methods.registry import all_settings, method_class
from samekind.methods.tuning import Depth
from samekind.phrases import KIND_NAMES
from samekind.progress import SILENT, Progress
from samekind.training.launch import is_first_process

FiguresByRun = dict[tuple[Run, int], Figures]
"""The figures of each run with each seed."""


def run_experiment(
    name: str,
    data: str,
    sources: Sources,
    output: PathLike,
    *,
    methods: Sequence[str] = (),
    rates: Sequence[float] = (),
    pair_rates: Sequence[float] = (),
    labels: Sources = (),
    keep: Sequence[float] = (),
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
    """Run an experiment, save its report in `output`, and return it. Recorded runs are not repeated.

    The arguments are those of `samekind bench`, where `rates` is `--noise` and `pair_rates` is `--pair`.

    >>> from tempfile import TemporaryDirectory
    >>> from samekind.demo import write_synthetic
    >>> with TemporaryDirectory() as folder:
    ...     _ = write_synthetic(Path(folder, "things"), each=5, domains=["icon", "sketch"])
    ...     report = run_experiment(
    ...         "search", "things", Path(folder, "things"), Path(folder, "results"),
    ...         methods=["none"], rates=[0, 0.4], seeds=[1], encoder="test_resnet.r160_in1k",
    ...     )
    >>> [(result.panel, result.row, result.column) for result in report.results]
    [('mAP', 'none', 'true labels'), ('mAP', 'none', 'sym 0.4')]
    """
    label_files = source_paths(labels)
    experiment = _find_experiment(name, finetune, has_own_noise=bool(pair_rates or label_files))
    if not data.replace("-", "").replace("_", "").isalnum():
        raise InputError(
            f'The data is called "{data}". Give it a plain name, such as office31, and then its path.'
        )
    if not (all(0 <= rate < 1 for rate in (*rates, *pair_rates)) and seeds and min(*seeds, split_seed) >= 0):
        raise InputError("A noise rate is at least 0 and below 1, and a seed is 0 or more.")
    if keep and not (label_files and all(0 <= share <= 1 for share in keep)):
        raise InputError("--keep is a share from 0 to 1 of the mistakes in the manifest that --labels names.")
    if not (rates or pair_rates or label_files):
        rates, pair_rates = experiment.rates, experiment.pair_rates
    if finetune and not methods:
        methods = [one for one in experiment.methods if capabilities_of(method_class(one)).trains_network]
    contenders = [Contender.parse(text) for text in methods or experiment.methods]
    folder = Path(output).expanduser().resolve()
    lists_folder = Path(lists) if lists else None
    drawn_by = split_seed if experiment.needs_test_items else None
    try:
        items = load(data, source_paths(sources), folder / "data", lists_folder, drawn_by, progress)
        items, chosen = _with_domains(items, experiment, domains)
        noises = [Noise("sym", rate) for rate in rates] + [Noise("pair", rate) for rate in pair_rates]
        noises += _own_noises(label_files, keep or [1], items)
        setup = Setup(
            data, items, folder, encoder, runtime, finetune, settings or {}, experiment.paper, progress
        )
        scope = Scope(data, contenders, chosen, noises, setup.has_epochs, bool(finetune))
        report = _report(name, setup, scope, list(dict.fromkeys(seeds)))
        if is_first_process():
            report.save(folder, f"{name}-{data}", experiment.plotted)
    except OSError as error:
        raise InputError(f"The bench cannot go on ({error}). Run it again, and it resumes.") from error
    return report


def _find_experiment(name: str, finetune: str | None, has_own_noise: bool) -> Experiment:
    """The experiment of this name, provided that it can be run with these options."""
    if name not in EXPERIMENTS:
        raise InputError(f'There is no experiment "{name}". Choose one of: {", ".join(EXPERIMENTS)}, speed.')
    experiment = EXPERIMENTS[name]
    if name == "rono-backbones" and not finetune:
        raise InputError("rono-backbones trains networks from scratch. Add --finetune all.")
    if finetune and not experiment.paper:
        raise InputError(f"{name} is measured on a frozen encoder. Leave --finetune out.")
    if has_own_noise and experiment.paper:
        raise InputError(f"{name} has its paper's kind of noise. Leave --pair and --labels out.")
    if experiment.plotted:
        require("matplotlib")
    return experiment


def _own_noises(files: Sequence[Path], shares: Sequence[float], items: Sequence[Item]) -> list[Noise]:
    """A noise for each manifest of noisy labels and each share of its mistakes."""
    if len({file.stem for file in files}) < len(files):
        raise InputError("Two manifests of --labels have one name, and so would their columns. Rename one.")
    labels = {file.name: read_labels(file, items) for file in files}
    return [Noise(name, share, labels[name]) for name in labels for share in shares]


def _with_domains(
    items: list[Item], experiment: Experiment, wanted: Sequence[str]
) -> tuple[list[Item], tuple[str, ...]]:
    """The items and the domains to run on. In RONO's experiments, each kind of item becomes a domain."""
    if experiment.modalities and wanted:
        raise InputError(
            f"This experiment is always on {', '.join(experiment.modalities)}. Leave --domain out."
        )
    if experiment.modalities is not None:
        items = [replace(item, domain=MODALITIES[item.kind]) for item in items]
    present = {str(item.domain) for item in items}
    if experiment.paper:
        present &= {item.domain for item in items if item.held_out}
        present &= {item.domain for item in items if not item.held_out}
    for kind, modality in MODALITIES.items():
        if modality in (experiment.modalities or ()) and modality not in present:
            raise InputError(
                f"This experiment needs {KIND_NAMES[kind]} to train and to test on, and the data has none."
            )
    chosen = set(wanted) or present
    if unknown := chosen - present:
        raise InputError(f'The data has no domain "{min(unknown)}". It has: {", ".join(sorted(present))}.')
    if experiment.paper == "roda" and len(chosen) < 2:
        raise InputError(
            "This experiment needs two domains or more, each with items to train and to test on."
        )
    return items, tuple(sorted(chosen))


def _report(name: str, setup: Setup, scope: Scope, seeds: Sequence[int]) -> Report:
    experiment = EXPERIMENTS[name]
    cells = list(experiment.cells(scope))
    _check_runs(name, setup, _runs_of(cells))
    choices: list[str] = []
    if experiment.compares:
        pair = ("Img", "Pnt") if experiment.modalities else (scope.domains[0], scope.domains[1])
        cells, choices = with_searched_settings(setup, cells, pair, seeds[0])

    records = [Record(setup, run, seed) for seed in seeds for run in _runs_of(cells)]
    figures, cpus = _measure(records, setup.progress)
    results = _with_published([_result(cell, figures, seeds) for cell in cells], name, setup, scope)

    sentences = [_measured_on(setup, seeds, cpus)]
    if choices:
        sentences.append(f"Chosen on held-out training labels: {'; '.join(choices)}.")
    if any("(best)" in cell.row for cell in cells):
        sentences.append("A best epoch is chosen on the test set.")
    if any(result.published for result in results):
        sentences.append("Published figures, in brackets, are for the papers' own backbones and splits.")
    files = sorted({f"runs/{record.file.name}" for record in records})
    return Report(f"{experiment.title}, on {setup.data}", " ".join(sentences), results, files)


def _runs_of(cells: Sequence[Cell]) -> list[Run]:
    return list(dict.fromkeys(run for cell in cells for run, _ in cell.terms))


def _check_runs(name: str, setup: Setup, runs: Sequence[Run]) -> None:
    """Refuse what would otherwise fail only after other runs have been waited for."""
    kinds = {item.kind for item in setup.items}
    if not runs or (kinds == {"image"} and any(run.pictures == 0 for run in runs)):
        raise InputError(f"The data holds nothing that {name} trains on.")
    if any(run.task in LIBRARY_TASKS and run.contender.method == "cleanlab" for run in runs):
        raise InputError(f"{name} uses a library, and cleanlab makes none. Choose another --method.")
    contenders = {run.contender for run in runs}
    known = {key for contender in contenders for key in all_settings(*setup.configured(contender))}
    if unknown := setup.settings.keys() - known - {"preset"}:
        raise InputError(
            f'No method here has the setting "{min(unknown)}". They have: {", ".join(sorted(known))}.'
        )


def _measure(records: Sequence[Record], progress: Progress) -> tuple[FiguresByRun, set[str]]:
    """The figures of each run and seed, and the CPUs on which they were measured."""
    missing = len({record.file for record in records if not record.file.exists()})
    figures, cpus, started = {}, set(), 0
    for record in records:
        run = record.run
        if not record.file.exists():
            started += 1
            what = f"{run.contender} on {' and '.join(run.domains)}, {run.noise}, seed {record.seed}"
            progress.note(f"Run {started:,} of {missing:,}: {what}")
        figures[run, record.seed], cpu = record.outcome()
        cpus.add(cpu)
    return figures, cpus


def _result(cell: Cell, figures: FiguresByRun, seeds: Sequence[int]) -> Result:
    """The cell's mean for each seed that gave all of its figures."""
    means = (fmean(figures[run, seed].get(name, math.nan) for run, name in cell.terms) for seed in seeds)
    return Result(cell.panel, cell.row, cell.column, [mean for mean in means if not math.isnan(mean)])


def _with_published(results: list[Result], name: str, setup: Setup, scope: Scope) -> list[Result]:
    """The results beside the published figures for the same noise, and then any rows that are only quoted."""
    experiment, quoted = EXPERIMENTS[name], published(name, setup.data)
    is_subset = set(scope.domains) != {item.domain for item in setup.items}
    if is_subset and name in ("roda-table1", "search", "all-pairs"):
        return results  # their published figures are means over all domains
    panels = [f"sym {rate:g}" for rate in experiment.rates] if experiment.paper else [results[0].panel]
    results = [
        replace(one, published=quoted.pop((one.row, one.column), None)) if one.panel in ("", *panels) else one
        for one in results
    ]
    if experiment.quotes_others:
        columns = {result.column for result in results}
        results += [Result(panels[0], *place, [], quoted[place]) for place in quoted if place[1] in columns]
    return results


def _measured_on(setup: Setup, seeds: Sequence[int], cpus: set[str]) -> str:
    """One line that names the encoder, the shared settings, the CPU and the seeds."""
    weights = setup.encoder.weights
    name = next((f"`{key}`" for key, preset in PRESETS.items() if preset == weights), weights.name)
    if setup.finetune:
        how = f"Trained end to end ({setup.finetune}) from {name}"
    else:
        how = f"On the frozen features of {name} in {setup.encoder.runtime}"
    if setup.settings:
        how += ", with " + ", ".join(f"{key}={value}" for key, value in setup.settings.items())
    listed = ", ".join(map(str, seeds))
    over = f"mean ± standard deviation over seeds {listed}" if len(seeds) > 1 else f"seed {listed}"
    return f"{how}. CPU: {', '.join(sorted(cpus))}. Figures are percentages: {over}."
