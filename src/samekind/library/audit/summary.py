"""The figures with which a fit or an update ends. They are counted on arrays, and few items are read."""

from dataclasses import dataclass

import numpy as np

from samekind.library.store.catalogue import Entry
from samekind.library.store.snapshot import Snapshot


@dataclass(frozen=True)
class Summary:
    """An audit in a few figures. The fields that `Audit` has too mean the same.

    >>> summary = library.summary()
    >>> summary.labels, summary.flagged
    (14, 1)
    """

    labels: int
    """The number of labelled items. Like `flagged` and the estimate, it leaves out the test items."""
    flagged: int
    test_labels: int
    test_flagged: int
    estimated_noise: float | None
    noise_range: tuple[float, float] | None
    indistinguishable: list[tuple[str, str]]
    caveat: str | None
    clashes: list[Entry]

    @classmethod
    def of(cls, snapshot: Snapshot) -> "Summary":
        items, fit = snapshot.items, snapshot.generation.record.fit
        held_out, by_p_wrong = items.stored.held_out, items.stored.by_p_wrong
        relabelled = items.reviewed & (items.labels != items.source_labels)
        candidates = map(items.entry, by_p_wrong[relabelled[by_p_wrong]].tolist())
        return cls(
            labels=int(np.count_nonzero(items.labelled & ~held_out)),
            flagged=int(np.count_nonzero(items.flagged & ~held_out)),
            test_labels=int(np.count_nonzero(items.labelled & held_out)),
            test_flagged=int(np.count_nonzero(items.flagged & held_out)),
            estimated_noise=items.estimated_noise,
            noise_range=items.noise_range,
            indistinguishable=fit.indistinguishable,
            caveat=fit.caveat,
            clashes=[entry for entry in candidates if entry.clashes],
        )
