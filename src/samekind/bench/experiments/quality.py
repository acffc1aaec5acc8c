"""The experiments on samekind's own search and audit. One fit sees all domains, as in `samekind fit`."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import permutations, product

from samekind.bench.cells import Cell, Experiment, Run, Scope, Task
from samekind.methods.registry import DEFAULT_METHOD

_WITH_PEER = (DEFAULT_METHOD, "cleanlab")
_WITH_ENCODER = (DEFAULT_METHOD, "none")


def _table(
    *figures: str, task: Task = "fit", hides_classes: bool = False
) -> Callable[[Scope], Iterator[Cell]]:
    """A table for each figure, with a row for each method and a column for each noise."""

    def cells(scope: Scope) -> Iterator[Cell]:
        for figure, contender, noise in product(figures, scope.contenders, scope.noises):
            run = Run(contender, scope.domains, noise, task, hides_classes)
            yield Cell(str(contender), str(noise), ((run, figure),), figure)

    return cells


def _first_hit(scope: Scope) -> Iterator[Cell]:
    return _table(*(f"first hit in {domain}" for domain in scope.domains), task="first hit")(scope)


def _runs(scope: Scope, task: Task = "fit") -> Iterator[Run]:
    for contender, noise in product(scope.contenders, scope.noises):
        yield Run(contender, scope.domains, noise, task)


def _row(scope: Scope, run: Run, *names: object) -> str:
    """A row's name. It ends in the method's, if there are several."""
    return ", ".join(map(str, [*names, run.contender] if len(scope.contenders) > 1 else names))


def _estimate(scope: Scope) -> Iterator[Cell]:
    """The row is named after the data, so that the tables of several sets can be stacked."""
    for run in _runs(scope):
        row = _row(scope, run, scope.data)
        if run.noise.rate:
            yield Cell(row, f"estimated − wrong, {run.noise}", ((run, "estimated − wrong"),))
        else:
            yield Cell(row, "true labels flagged", ((run, "flagged"),))


def _summary(scope: Scope, task: Task = "fit") -> Iterator[Cell]:
    """A row for each noise, named after the data, with the search and the audit."""
    for run, figure in product(_runs(scope, task), ("mAP", "AP", "F1")):
        yield Cell(_row(scope, run, scope.data, run.noise), figure, ((run, figure),))


def _adapt(scope: Scope) -> Iterator[Cell]:
    yield from _summary(scope)
    yield from (replace(cell, row=f"{cell.row}, adapted") for cell in _summary(scope, "adapt"))


def _mistakes(scope: Scope) -> Iterator[Cell]:
    """A row for each noise, with the first method's estimate and every method's audit."""
    for noise in scope.noises:
        row = f"{scope.data}, {noise}"
        runs = [Run(contender, scope.domains, noise) for contender in scope.contenders]
        for figure in ("wrong", "estimated"):
            yield Cell(row, figure, ((runs[0], figure),))
        for figure, run in product(("AP", "F1"), runs):
            yield Cell(row, f"{figure}, {run.contender}", ((run, figure),))


def _spot_check(scope: Scope) -> Iterator[Cell]:
    figures = map(" ".join, product(("error", "width", "coverage"), ("before", "after")))
    for run, figure in product(_runs(scope, "spot check"), figures):
        yield Cell(_row(scope, run, scope.data, run.noise), figure, ((run, figure),))


def _second_look(scope: Scope) -> Iterator[Cell]:
    rows: dict[str, Task] = {"one encoder": "fit", "with a second look": "second look"}
    for figure, (name, task) in product(("F1", "right afterwards"), rows.items()):
        for run in _runs(scope, task):
            yield Cell(_row(scope, run, name), str(run.noise), ((run, figure),), figure)


def _confident(scope: Scope, task: Task) -> Iterator[Cell]:
    queries = f"{scope.data} {'phrases' if task == 'phrases' else 'files'}"
    for run, figure in product(_runs(scope, task), ("known, right", "unknown, right")):
        yield Cell(_row(scope, run, queries, run.noise), figure, ((run, figure),))


def _new_source(scope: Scope) -> Iterator[Cell]:
    """A row for each ordered pair of domains, of which the first is fitted alone and the second asks."""
    for fitted, asking in permutations(scope.domains, 2):
        runs = _runs(replace(scope, domains=(fitted,)), "new source")
        for run, figure in product(runs, ("known, right", "unknown, right")):
            row = _row(scope, run, scope.data, f"{asking} against {fitted}", run.noise)
            yield Cell(row, figure, ((run, f"{figure} in {asking}"),))


def _photos_to_shapes(scope: Scope) -> Iterator[Cell]:
    columns = {"no photo in the fit": 0, "5 photos": 5, "all photos": None}
    for noise, contender, column in product(scope.noises, scope.contenders, columns):
        run = Run(contender, scope.domains, noise, pictures=columns[column])
        yield Cell(str(contender), column, ((run, "mAP"),), f"mAP, {noise}")


_at_every_noise = partial(Experiment, rates=(0.0, 0.2, 0.4, 0.6, 0.8), pair_rates=(0.4,))
_on_training_items = partial(Experiment, needs_test_items=False)

EXPERIMENTS = {
    "search": _at_every_noise("Search", _table("mAP"), _WITH_PEER, quotes_others=True),
    "all-pairs": _at_every_noise("Search across and within", _table("mAP, all pairs"), quotes_others=True),
    "own-object": _at_every_noise("Search for an object", _table("own object in the first 10")),
    "unnamed-domains": _at_every_noise("Unnamed domains", _table("mAP, domains inferred")),
    "unseen-classes": Experiment(
        "Unseen classes", _table("mAP", "mAP, unseen classes", hides_classes=True), _WITH_ENCODER
    ),
    "photos-to-shapes": Experiment("Photos to 3D items", _photos_to_shapes, _WITH_ENCODER),
    "first-hit": Experiment("The first hit in a domain", _first_hit, _WITH_ENCODER),
    "confident": Experiment("Is it here?", partial(_confident, task="known"), rates=(0.0,)),
    "confident-new-source": Experiment("Is it here?", _new_source, rates=(0.0,)),
    "confident-words": _on_training_items("Is it here?", partial(_confident, task="phrases"), rates=(0.0,)),
    "summary": Experiment("Search and the audit", _summary),
    "adapt": Experiment("Adapting", _adapt),
    "words": _on_training_items("Words", _table("P@10, by class", "P@10, by look", task="words")),
    "audit": _at_every_noise("The audit", _table("AP", "F1", "flagged"), _WITH_PEER, needs_test_items=False),
    "mistakes": _on_training_items("Mistakes found", _mistakes, _WITH_PEER),
    "estimate": _on_training_items("The noise estimate", _estimate, rates=(0.0, 0.2), pair_rates=(0.4,)),
    "spot-check": _on_training_items("A spot check", _spot_check),
    "second-look": _on_training_items("A second look", _second_look, rates=(0.2, 0.8)),
}
