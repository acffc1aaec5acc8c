"""The commands that make a library and keep it up to date."""

import gc
from collections import Counter, defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

import samekind
from samekind.cli.options import (
    AllowRemovals,
    Columns,
    EncoderName,
    Finetune,
    Layout,
    LibraryPath,
    RuntimeName,
    Scheduler,
    Sources,
    class_names,
    column_names,
    key_values,
)
from samekind.cli.summaries import MAX_ROWS, show_doubtful, show_fitted, show_skipped
from samekind.cli.terminal import TerminalProgress, duration, say, say_table
from samekind.phrases import counted, some_of

if TYPE_CHECKING:
    from samekind.library import Changes, Info, Plan

_GOOD_ACCURACY = 0.9
"""Where the features predict the classes better than this, adapting is not worth suggesting."""
_FEWEST_LABELS_TO_ADAPT = 100
_FEWEST_LABELS_OF_A_CLASS = 5


def fit(
    sources: Sources,
    output: Annotated[Path, Option("--output", "-o", metavar="LIBRARY", help="The folder to write.")],
    classes: Annotated[
        str | None, Option(metavar="NAME,...", help="Classes to learn from their names, with no labels.")
    ] = None,
    method: Annotated[
        str, Option(metavar="NAME", help="consensus, roda, rono, none, a comparison method, or module:Class.")
    ] = "consensus",
    encoder: EncoderName = None,
    embeddings: Annotated[
        Path | None, Option(metavar="FILE", help="Your own, for no encoder: an .npz of paths and vectors.")
    ] = None,
    second_look: Annotated[
        str | None, Option(metavar="ENCODER", help="Ask this one, such as accurate, about the unsure labels.")
    ] = None,
    runtime: RuntimeName = None,
    scheduler: Scheduler = None,
    finetune: Finetune = None,
    adapt: Annotated[
        bool, Option("--adapt", help="Also train small networks to see what sets your classes apart.")
    ] = False,
    seed: int = 0,
    settings: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="A setting of the method; repeatable.")
    ] = None,
    layout: Layout = None,
    columns: Columns = None,
    split: Annotated[Literal["train", "all"], Option(help="With all, test items are fitted too.")] = "train",
    pair_by_stem: Annotated[
        bool, Option("--pair-by-stem", help="Files named alike, such as 17.jpg and 17.stl, show one object.")
    ] = False,
    allow_removals: AllowRemovals = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Say what would be done, and stop.")] = False,
) -> None:
    """Learn a space from labelled pictures and 3D models, and judge their labels."""
    plan = samekind.plan(
        sources,
        output,
        classes=class_names(classes),
        method=method,
        encoder=encoder,
        embeddings=embeddings,
        second_look=second_look,
        runtime=runtime,
        scheduler=scheduler,
        finetune=finetune,
        adapt=adapt,
        settings=key_values(settings or [], "--set"),
        seed=seed,
        layout=layout,
        columns=column_names(columns),
        split=split,
        pair_by_stem=pair_by_stem,
        allow_removals=allow_removals,
        progress=TerminalProgress(),
    )
    show_plan(plan)
    if not dry_run:
        library = plan.run()
        show_fitted(library.summary())
        show_features(library.info())
        say(f"Wrote {output}. Next: `samekind search` or `samekind audit`.")


def update(
    library: LibraryPath,
    refit: Annotated[
        bool, Option("--refit", help="Then learn the space again, trusting the reviews.")
    ] = False,
    allow_removals: AllowRemovals = False,
    scheduler: Scheduler = None,
) -> None:
    """Follow added, changed, moved and removed files, and edited labels."""
    if not refit:  # an update makes some ten objects for each item, and no cycles for the collector to find
        gc.set_threshold(10_000_000)
    opened = samekind.Library(library, TerminalProgress())
    changes = opened.update(refit=refit, allow_removals=allow_removals, scheduler=scheduler)
    show_changes(changes, refit)
    show_fitted(opened.summary())


def show_plan(plan: "Plan") -> None:
    """Prints what a fit has found in its sources, and how much work it has ahead."""
    from samekind.collection import name_key  # so that `--help` starts quickly

    labels: defaultdict[str, Counter[str | None]] = defaultdict(Counter)
    kinds, objects = {}, Counter[str | None]()
    for item in plan.items:
        labels[str(item.domain)][item.label] += 1
        kinds[item.domain] = item.kind
        objects[item.object] += 1
    given = [label for counts in labels.values() for label in counts if label is not None]
    classes = sorted({name_key(name): name for name in (*plan.classes, *given)}.values())
    items = sum(counts.total() for counts in labels.values())
    say(f"{counted(items, 'item')} in {counted(len(labels), 'domain')} and {counted(len(classes), 'class')}:")
    say_table(
        ("domain", "kind", "items", "classes", "unlabelled"),
        [
            (domain, kinds[domain], f"{counts.total():,}", len(counts.keys() - {None}), f"{counts[None]:,}")
            for domain, counts in sorted(labels.items())
        ],
    )
    if classes:
        say(f"Classes: {', '.join(classes[:MAX_ROWS])}{', ...' if len(classes) > MAX_ROWS else ''}")
    if sizes := [size for name, size in objects.items() if name is not None and size > 1]:
        say(f"{counted(len(sizes), 'object')} shown by several items, {sum(sizes):,} in all.")
    if plan.held_out:
        say(f"{counted(plan.held_out, 'test item')} held out, and only judged; --split all fits them too.")
    show_skipped(plan.skipped, MAX_ROWS)
    if plan.finetune:
        epochs = counted(plan.settings["epochs"], "epoch")
        say(f"{epochs} to train. An interrupted fit goes on from the last.")
    elif plan.has_own_embeddings:
        say("Nothing to encode: every file has its own embedding.")
    elif to_encode := plan.files_to_encode:
        say(f"{counted(to_encode, 'file')} to encode. An interrupted fit goes on where it stopped.")
        if (seconds := plan.seconds_to_encode()) is not None:
            say(f"Expected time to encode: about {duration(seconds)}.")
    else:
        say("Nothing to encode: every file's features are cached.")
    if plan.adapt:
        seconds = plan.seconds_to_adapt()
        say(f"Then adapting: about {duration(seconds)} on the CPU. It resumes if interrupted.")
    if plan.second_look:
        say(f"Then {plan.second_look.name} encodes the least certain quarter, and examples of each class.")


def show_features(info: "Info") -> None:
    """Prints how well the features predict the classes, and which of their blocks the fit relies on."""
    if info.accuracy is not None:
        say(f"The features alone tell the class of about {info.accuracy:.0%} of the items (out of fold).")
    if info.block_weights:
        from samekind.shapes import DESCRIPTORS  # so that `--help` starts quickly

        ranked = sorted(info.block_weights.items(), key=lambda block: -block[1])
        for title, of_geometry in (("features", False), ("geometry", True)):
            listed = [
                f"{name} {weight:.1f}" for name, weight in ranked if (name in DESCRIPTORS) == of_geometry
            ]
            if listed:
                say(f"Blocks of {title}, by weight: {', '.join(listed)}")
    if _may_gain_from_adapting(info):
        from samekind.training.adapting_budget import seconds_to_adapt  # so that `--help` starts quickly

        seconds = seconds_to_adapt(info.items, sum(info.classes.values()))
        say(f"`samekind fit --adapt` may see the classes better. It adds about {duration(seconds)} here.")


def _may_gain_from_adapting(info: "Info") -> bool:
    """Whether frozen features alone predict the classes poorly, and there are enough labels to train on."""
    from samekind.encoders.given import GIVEN  # so that `--help` starts quickly

    if info.runtime == GIVEN:
        return False
    if info.adapt or info.finetune or info.accuracy is None or info.accuracy >= _GOOD_ACCURACY:
        return False
    enough = max(_FEWEST_LABELS_TO_ADAPT, _FEWEST_LABELS_OF_A_CLASS * len(info.classes))
    return sum(info.classes.values()) >= enough


def show_changes(changes: "Changes", refitted: bool) -> None:
    """Prints what an update has changed and, unless it refitted, which of the new labels are flagged."""
    lists = {
        "added": changes.added,
        "changed": changes.changed,
        "moved": changes.moved,
        "relabelled": changes.relabelled,
        "removed": changes.removed,
    }
    counts = ", ".join(f"{len(entries):,} {name}" for name, entries in lists.items() if entries)
    say(f"Items: {counts or 'no change'}. {counted(changes.encoded, 'file')} encoded.")
    show_skipped(changes.skipped, MAX_ROWS)
    if edited := [str(entry.path) for entry in changes.changed if entry.reviewed]:
        say(f"Saved again since they were reviewed, and keeping their reviews: {some_of(edited)}.")
    if refitted:
        return
    if changes.unfitted_classes:
        say(f"New classes, not judged until a refit: {some_of(changes.unfitted_classes)}.")
    new = {entry.id: entry for entry in (*changes.added, *changes.changed, *changes.relabelled)}
    if flagged := [entry for entry in new.values() if entry.flagged]:
        say(f"Flagged among them: {len(flagged):,}.")
        show_doubtful(sorted(flagged, key=lambda entry: -entry.p_wrong))
