"""The command that describes a library."""

from dataclasses import asdict
from typing import TYPE_CHECKING

import samekind
from samekind.cli.fit import show_features
from samekind.cli.options import AsJson, LibraryPath
from samekind.cli.summaries import show_caveats, show_estimate, show_skipped
from samekind.cli.terminal import say, say_json, say_table
from samekind.phrases import counted

if TYPE_CHECKING:
    from samekind.library import Info


def info(library: LibraryPath, as_json: AsJson = False) -> None:
    """Describe a library."""
    described = samekind.Library(library).info()
    if as_json:
        say_json(asdict(described))
    else:
        show_info(described)


def show_info(info: "Info") -> None:
    """Prints a library's contents, its noise estimate, and how it was fitted."""
    say(f"{counted(info.items, 'item')} in {counted(len(info.classes), 'class')}:")
    rows = [(domain, info.kinds[domain], f"{count:,}") for domain, count in info.domains.items()]
    say_table(("domain", "kind", "items"), rows)
    if info.test_items:
        say(f"Besides, {counted(info.test_items, 'test item')}: judged, but neither fitted nor searched.")
    show_estimate(info)
    show_caveats(info)
    show_features(info)
    if info.reviewed or info.reviews_without_file:
        say(f"Reviewed: {info.reviewed:,}, and {info.reviews_without_file:,} whose files have left")
    say(f"Method: {info.method} ({', '.join(f'{key}={value}' for key, value in info.settings.items())})")
    if info.scorer_weights:
        weights = (f"{name} {weight:.2f}" for name, weight in info.scorer_weights.items())
        say(f"Scorers' weights: {', '.join(weights)}")
    say(f"Seed: {info.seed}")
    encoder = f"Encoder: {info.encoder} at {info.encoder_revision[:12]}, in {info.runtime}"
    say(f"{encoder}, trained further" if info.finetune else encoder)
    if info.adapt:
        say(f"Adapted: from {info.adapted_from}" if info.adapted_from else "Adapted: no networks were kept")
    say(f"Format version: {info.format_version}")
    show_skipped(info.skipped, len(info.skipped))
