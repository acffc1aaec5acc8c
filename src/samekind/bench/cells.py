"""An experiment is data: it lists cells, and a cell is the mean of some figures that some runs record."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from samekind.errors import InputError
from samekind.methods.registry import DEFAULT_METHOD

Task = Literal[
    "fit",
    "trial",
    "adapt",
    "second look",
    "spot check",
    "words",
    "first hit",
    "known",
    "new source",
    "phrases",
]
"""What a run measures.

A `fit` is scored on the test items, and a `trial` on held-out training items by their noisy labels. Each of
the other tasks fits a whole library and uses it as a person would; see `library_figures`.
"""


@dataclass(frozen=True)
class Contender:
    """A method, and the settings in which it differs from the bench's."""

    method: str
    settings: tuple[tuple[str, str], ...] = ()

    @classmethod
    def parse(cls, text: str) -> "Contender":
        """Read a contender that is written as `NAME[,KEY=VALUE]...`."""
        method, *settings = (part.strip() for part in text.split(","))
        if not all("=" in setting for setting in settings):
            raise InputError(f'The method is "{text}". Write it as NAME or NAME,KEY=VALUE.')
        return cls(method, tuple(setting.partition("=")[::2] for setting in settings))

    @property
    def registry_name(self) -> str:
        """The name by which `methods.registry` finds the method. Only the bench knows cleanlab."""
        return "samekind.bench.peer:Cleanlab" if self.method == "cleanlab" else self.method

    def with_settings(self, **settings: object) -> "Contender":
        changed = dict(self.settings) | {key: str(value) for key, value in settings.items()}
        return replace(self, settings=tuple(changed.items()))

    def __str__(self) -> str:
        return ",".join([self.method, *map("=".join, self.settings)])


@dataclass(frozen=True)
class Noise:
    """How the training labels are corrupted: each is replaced with probability `rate`."""

    kind: str
    """`sym`, `pair` or `instance`, as in `evaluation.corruption`, or the name of the manifest of `labels`."""
    rate: float
    labels: Mapping[Path, str] | None = field(default=None, compare=False, repr=False)
    """A user's own noisy labels, such as a crowd's, by each item's path."""

    def __str__(self) -> str:
        if self.rate == 0:
            return "true labels"
        if self.labels is None:
            return f"{self.kind} {self.rate:g}"
        name = Path(self.kind).stem
        return name if self.rate == 1 else f"{name}, keep {self.rate:g}"


@dataclass(frozen=True)
class Run:
    """A fit and its scoring, which are repeated for each seed."""

    contender: Contender
    domains: tuple[str, ...]
    noise: Noise
    task: Task = "fit"
    hides_classes: bool = False
    """Whether the last third of the classes, by name, are kept out of the fit."""
    pictures: int | None = None
    """How many pictures the fit gets beside the 3D items. None gives it all of them."""


@dataclass(frozen=True)
class Cell:
    """The mean of some figures of some runs. In a plot, a row is a line and a column is a place along it."""

    row: str
    column: str
    terms: tuple[tuple[Run, str], ...]
    """Each run, with the name of one of its figures. `figures` and `library_figures` define the names."""
    panel: str = ""
    """The table or plot that holds the cell, where an experiment has several."""


@dataclass(frozen=True)
class Scope:
    """What an experiment is asked to cover."""

    data: str
    contenders: Sequence[Contender]
    domains: tuple[str, ...]
    noises: Sequence[Noise]
    has_epochs: Callable[[Contender], bool]
    end_to_end: bool

    @property
    def rates(self) -> list[float]:
        """The noise rates alone, for a paper's experiment, which fixes the kind of noise itself."""
        return [noise.rate for noise in self.noises]


@dataclass(frozen=True)
class Experiment:
    """A function from a scope to cells, and the scope that it has by default."""

    title: str
    cells: Callable[[Scope], Iterable[Cell]]
    methods: tuple[str, ...] = (DEFAULT_METHOD,)
    """The default of `--method`."""
    rates: tuple[float, ...] = (0.4,)
    """The default of `--noise`."""
    pair_rates: tuple[float, ...] = ()
    """The default of `--pair`."""
    paper: str | None = None
    """`roda` or `rono`, if the experiment is one of that paper's."""
    modalities: tuple[str, ...] | None = None
    """The kinds of item that RONO's experiment takes as its domains. Other experiments use the data's own."""
    plotted: str | None = None
    """The label of the vertical axis, if the experiment is plotted."""
    quotes_others: bool = False
    """Whether published rows are shown for methods that were not run."""
    compares: bool = False
    """Whether the rows are rival methods, each of which gets the same search over one setting."""
    takes_any_noise: bool = False
    """Whether a paper's experiment takes other kinds of noise than its own, as all other experiments do."""
    needs_test_items: bool = True
    """Whether test items are drawn from data that has none. An audit is scored on the training items."""
