"""Verdicts that pass from one generation to the next."""

from collections.abc import Sequence

import numpy as np

from samekind.library.catalogue import Entry
from samekind.library.columns import Columns
from samekind.library.generation import Generation
from samekind.library.judging import Verdict


class StoredVerdicts:
    """Those of some of a generation's items, as they were before reviews and recalibration."""

    def __init__(self, generation: Generation, columns: Columns, entries: Sequence[Entry]) -> None:
        self.fit = generation.record.fit
        self._entries = {entry.id: entry for entry in entries}
        positions = columns.positions(list(self._entries))
        judged = positions[columns.has_alternative[positions]]
        names = np.array(self.fit.classes, dtype=object)[columns.alternatives(judged)]
        found = zip(names, columns.alternative_shares(judged).tolist(), strict=True)
        self._alternatives = dict(zip(columns.ids[judged].tolist(), found, strict=True))

    def of(self, id_: int, digest: str, label: str | None) -> Verdict | None:
        """The verdict on an item, if it still has the content and the label that were judged."""
        old = self._entries.get(id_)
        if old is None or (old.digest, old.label) != (digest, label):
            return None
        return Verdict(
            old.suggested_label, old.p_wrong, old.flagged, *self._alternatives.get(id_, (None, None))
        )
