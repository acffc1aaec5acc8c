"""The papers' tables and figures, each as the cells that fill it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, permutations, product
from typing import Literal

from samekind.bench.cells import Cell, Contender, Run
from samekind.methods.registry import COMPARED_WITH_RODA, COMPARED_WITH_RONO

MODALITIES = {"image": "Img", "mesh": "Msh", "points": "Pnt"}

_TWO, _THREE = ("Img", "Pnt"), ("Img", "Msh", "Pnt")
_RATES = (0.2, 0.4, 0.6, 0.8)


@dataclass(frozen=True)
class Scope:
    contenders: Sequence[Contender]
    domains: Sequence[str]
    rates: Sequence[float]
    has_epochs: Callable[[Contender], bool]
    end_to_end: bool


@dataclass(frozen=True)
class Experiment:
    title: str
    cells: Callable[[Scope], Iterable[Cell]]
    methods: tuple[str, ...]
    rates: tuple[float, ...]
    modalities: tuple[str, ...] | None = None
    """RONO's domains are the kinds. RoDA's are the data's own."""
    plotted: str | None = None
    """What a figure's vertical axis shows."""
    quotes_others: bool = False
    compares: bool = False
    """Whether its rows are rival methods, each of which gets the same search over one setting."""


def _roda_table1(scope: Scope) -> Iterator[Cell]:
    """One model for each pair of domains. The reference, CE-C, has the true labels."""
    rows = [("ce-c", Contender("ce"), 0), *((str(contender), contender, 1) for contender in scope.contenders)]
    for (name, contender, noisy), rate in product(rows, scope.rates):
        runs = [Run(contender, pair, "sym", noisy * rate) for pair in combinations(scope.domains, 2)]
        for epoch in ("best", "last") if scope.has_epochs(contender) else ("last",):
            terms = tuple((run, f"{epoch} {a}>{b}") for run in runs for a, b in permutations(run.domains))
            yield Cell(f"{name} ({epoch})", f"sym {rate:g}", terms)


def _roda_table2(scope: Scope) -> Iterator[Cell]:
    roda = scope.contenders[0]
    rows = {
        "SD + AL + ACCA": roda,
        "SD + AL": roda.but(alignment=False),
        "SD + ACCA": roda.but(relabelling=False),
        "SD": roda.but(relabelling=False, alignment=False),
        "CE only": Contender("ce"),
    }
    for rate, name, epoch, (a, b) in product(
        scope.rates, rows, ("best", "last"), permutations(scope.domains, 2)
    ):
        run = Run(rows[name], (min(a, b), max(a, b)), "sym", rate)
        if epoch == "last" or scope.has_epochs(rows[name]):
            yield Cell(f"{name} ({epoch})", f"{a}>{b}", ((run, f"{epoch} {a}>{b}"),), f"sym {rate:g}")


def _roda_figure3(scope: Scope) -> Iterator[Cell]:
    pairs = list(combinations(scope.domains, 2))[:3]
    for (side, role), pair, rate, beta in product(
        enumerate(("query", "gallery")), pairs, scope.rates, (0.02, 0.2, 1.0, 2.0, 10.0)
    ):
        run = Run(scope.contenders[0].but(beta=beta), pair, "sym", rate)
        terms = ((run, f"relabelled {pair[side]}"),)
        yield Cell(f"{'>'.join(pair)}, sym {rate:g}", f"{beta:g}", terms, f"β, in the {role} domain")


def _roda_figure4(scope: Scope) -> Iterator[Cell]:
    a, b = scope.domains[:2]
    for rate, epoch, weight in product(scope.rates, ("best", "last"), (0.01, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0)):
        run = Run(scope.contenders[0].but(alignment_weight=weight), (a, b), "sym", rate)
        if epoch == "last" or scope.has_epochs(run.contender):
            yield Cell(
                f"{a}>{b} ({epoch})", f"{weight:g}", ((run, f"{epoch} {a}>{b}"),), f"λ, at sym {rate:g}"
            )


def _both_ways(
    scope: Scope, noise: Literal["sym", "pair"], rows: dict[str, Contender] | None = None
) -> Iterator[Cell]:
    rows = rows or {str(contender): contender for contender in scope.contenders}
    for name, (a, b), rate in product(rows, permutations(_TWO), scope.rates):
        column = f"{a}>{b}, {noise} {rate:g}" if rate else f"{a}>{b}"
        yield Cell(name, column, ((Run(rows[name], _TWO, noise, rate), f"last {a}>{b}"),))


def _rono_table3(scope: Scope) -> Iterator[Cell]:
    for rate, contender, (a, b) in product(scope.rates, scope.contenders, list(product(_THREE, repeat=2))):
        run = Run(contender, _THREE, "sym", rate)
        yield Cell(f"{contender}, sym {rate:g}", f"{a}>{b}", ((run, f"last {a}>{b}"),))


def _rono_table4(scope: Scope) -> Iterator[Cell]:
    for contender, rate, kind in product(scope.contenders, scope.rates, _THREE):
        run = Run(contender, _THREE, "sym", rate)
        yield Cell(str(contender), f"{kind}>{kind}", ((run, f"last {kind}>{kind}"),), f"sym {rate:g}")
    if scope.end_to_end:
        yield from _backbones(scope)


def _backbones(scope: Scope) -> Iterator[Cell]:
    for rate, (name, kind) in product(scope.rates, (("dgcnn", "Pnt"), ("meshnet", "Msh"))):
        if kind in scope.domains:
            run = Run(Contender("ce"), (kind,), "sym", rate)
            yield Cell(name, f"{kind}>{kind}", ((run, f"last {kind}>{kind}"),), f"sym {rate:g}")
            yield Cell(name, "accuracy", ((run, f"accuracy {kind}"),), f"sym {rate:g}")


def _rono_ablation(scope: Scope) -> Iterator[Cell]:
    terms = ("rdc", "mg", "crc")
    kept = [terms, *combinations(terms, 2), ("rdc",), ("crc",)]
    rows = {
        " + ".join(on).upper(): scope.contenders[0].but(**{t: False for t in terms if t not in on})
        for on in kept
    }
    return _both_ways(scope, "sym", rows | {"CE only": Contender("ce")})


def _rono_figure1(scope: Scope) -> Iterator[Cell]:
    sweeps = {
        "alpha": (-0.5, 0.1, 0.3, 0.5, 1.0),
        "beta_mg": (0.005, 0.05, 1.0, 10.0, 100.0),
        "beta_crc": (0.01, 0.1, 0.5, 10.0, 100.0),
    }
    for setting, rate in product(sweeps, scope.rates):
        for value in sweeps[setting]:
            run = Run(scope.contenders[0].but(**{setting: value}), _TWO, "sym", rate)
            yield Cell(f"sym {rate:g}", f"{value:g}", ((run, "last Img>Pnt"), (run, "last Pnt>Img")), setting)


_OF_RODA, _OF_RONO = ("ce", *COMPARED_WITH_RODA, "roda", "consensus"), ("ce", "rono", "consensus")
_IN_PAIRS = (*COMPARED_WITH_RONO, *_OF_RONO)

EXPERIMENTS = {
    "roda-table1": Experiment(
        "RoDA, Table 1: mAP@All across domains", _roda_table1, _OF_RODA, _RATES, compares=True
    ),
    "roda-table2": Experiment("RoDA, Table 2: ablation", _roda_table2, ("roda",), (0.2,)),
    "roda-figure3": Experiment(
        "RoDA, Figure 3: β", _roda_figure3, ("roda",), (0.2, 0.6), plotted="new labels that are right"
    ),
    "roda-figure4": Experiment("RoDA, Figure 4: λ", _roda_figure4, ("roda",), (0.2, 0.6), plotted="mAP@All"),
    "rono-table1": Experiment(
        "RONO, Table 1: asymmetric noise",
        lambda scope: _both_ways(scope, "pair"),
        _IN_PAIRS,
        (0.1, 0.2, 0.4),
        _TWO,
        compares=True,
    ),
    "rono-table2": Experiment(
        "RONO, Table 2: true labels",
        lambda scope: _both_ways(scope, "sym"),
        _IN_PAIRS,
        (0.0,),
        _TWO,
        compares=True,
    ),
    "rono-table3": Experiment(
        "RONO, Table 3: three modalities",
        _rono_table3,
        ("clf", *_OF_RONO),
        (0.0, *_RATES),
        _THREE,
        compares=True,
    ),
    "rono-table4": Experiment(
        "RONO, Table 4: within a modality",
        _rono_table4,
        _OF_RONO,
        (0.0,),
        _THREE,
        quotes_others=True,
        compares=True,
    ),
    "rono-symmetric": Experiment(
        "RONO: symmetric noise, two modalities",
        lambda scope: _both_ways(scope, "sym"),
        _IN_PAIRS,
        _RATES,
        _TWO,
        compares=True,
    ),
    "rono-ablation": Experiment("RONO: ablation", _rono_ablation, ("rono",), (0.4,), _TWO),
    "rono-figure1": Experiment(
        "RONO, Figure 1: α and the βs", _rono_figure1, ("rono",), (0.4,), _TWO, plotted="mAP@All"
    ),
    "rono-backbones": Experiment(
        "DGCNN and MeshNet alone, with cross entropy", _backbones, ("ce",), (0.0,), ()
    ),
}
