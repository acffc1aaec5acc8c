"""What a fit and an update have in common: from encoded files and their verdicts to a generation."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import cast

import numpy as np

from samekind.collection import Collection, Item, Skipped
from samekind.encoders import Encoder, Survey
from samekind.library.catalogue import Entry
from samekind.library.duplicates import duplicate_groups
from samekind.library.generation import Arrays, Draft
from samekind.library.judging import Verdict
from samekind.library.record import Fit, Record
from samekind.library.reviews import Renaming, Review
from samekind.library.sources import Reading, Source
from samekind.methods.learning import check_limits
from samekind.methods.spaces import Space
from samekind.methods.strays import find_strays


def check_item_limits(items: Sequence[Item], seed: int) -> None:
    check_limits(len({item.label for item in items} - {None}), len({item.domain for item in items}), seed)


@dataclass(frozen=True)
class Intake:
    """One reading of a library's sources."""

    library: Path
    sources: list[Source]
    reading: Reading
    collection: Collection
    encoder: Encoder
    survey: Survey

    @property
    def skipped(self) -> list[Skipped]:
        unreadable = (Skipped(path, reason) for path, reason in self.survey.unreadable.items())
        return [*self.collection.skipped, *unreadable]

    def files(self, items: Sequence[Item]) -> list[tuple[Path, str]]:
        return [(item.path, self.survey.digests[item.path]) for item in items]

    def draft(
        self,
        fit: Fit,
        space: Space,
        items: Sequence[Item],
        arrays: Arrays,
        verdicts: Sequence[Verdict],
        ids: Sequence[int],
        next_id: int,
        reviews: Mapping[int, Review],
        renamings: Sequence[Renaming],
    ) -> Draft:
        """The verdicts are on the items' own labels, whatever their reviews say."""
        digests = [digest for _, digest in self.files(items)]
        believed = [
            reviews[i].label if i in reviews else v.suggested_label
            for i, v in zip(ids, verdicts, strict=True)
        ]
        labels = [
            reviews[i].label if i in reviews else item.label for i, item in zip(ids, items, strict=True)
        ]
        classes = np.unique([name or "" for name in believed], return_inverse=True)[1]
        labelled = np.array([label is not None for label in labels])
        strays = find_strays(space, arrays.features, arrays.domains, classes, labelled) & fit.judged
        groups = duplicate_groups(items, digests, arrays.features, self.encoder, fit.tuned is not None)
        entries = [
            Entry(
                id=ids[row],
                path=item.path,
                digest=digests[row],
                kind=item.kind,
                domain=cast(str, item.domain),
                label=item.label,
                source_label=item.label,
                object=item.object,
                columns=item.columns,
                no_class=bool(strays[row]),
                duplicate_group=groups[row],
                suggested_label=verdicts[row].suggested_label,
                p_wrong=verdicts[row].p_wrong,
                flagged=verdicts[row].flagged,
            )
            for row, item in enumerate(items)
        ]
        record = Record(
            fit=fit,
            home=str(self.library),
            sources=self.sources,
            reading=self.reading,
            titles=self.collection.titles,
            kinds=dict(sorted({entry.domain: entry.kind for entry in entries}.items())),
            classes=sorted({item.label for item in items if item.label is not None}),
            next_id=next_id,
            renamings=[one.batch for one in renamings if one.batch],
        )
        stamps = [self.survey.stamps[item.path] for item in items]
        alternatives = [verdict.alternative_label for verdict in verdicts]
        return Draft(
            record, entries, stamps, alternatives, self.skipped, self.collection.listings, space, arrays
        )
