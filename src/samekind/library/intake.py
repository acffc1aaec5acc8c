"""What a fit and an update have in common: from encoded files and their verdicts to a generation."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import cast

import numpy as np

from samekind.arrays import Bools, Ints
from samekind.collection import Collection, Item, Skipped
from samekind.encoders import Encoder, Survey
from samekind.errors import InputError
from samekind.library.arrays import Arrays
from samekind.library.catalogue import Entry
from samekind.library.domains import with_one_kind_a_domain
from samekind.library.duplicates import duplicate_groups
from samekind.library.generation import Draft
from samekind.library.judging import Verdict
from samekind.library.leaks import listed_across_splits
from samekind.library.record import Fit, Record
from samekind.library.reviews import Renaming, Review
from samekind.library.sources import Reading, Source
from samekind.methods.learning import check_limits
from samekind.methods.spaces import Space
from samekind.methods.strays import find_strays


def check_item_limits(items: Sequence[Item], seed: int) -> None:
    fitted = [item for item in items if not item.held_out]
    check_limits(len({item.label for item in fitted} - {None}), len({item.domain for item in fitted}), seed)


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

    def readable(self, items: Sequence[Item]) -> list[Item]:
        """Those that have proved readable so far, with one kind in each domain."""
        items = [item for item in items if item.path in self.survey.digests]
        if all(item.held_out for item in items):
            first, which = self.skipped[0], "files to fit" if items else "files"
            raise InputError(f"None of the {which} can be read. The first is {first.path}: {first.reason}.")
        return with_one_kind_a_domain(items)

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
        test_items = sum(item.held_out for item in items)
        strays = _strays(space, arrays, classes, labelled, len(items) - test_items) & fit.judged
        across_splits = listed_across_splits(self.collection.listings)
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
                split=item.split,
                held_out=item.held_out,
                listed_across_splits=item.path in across_splits,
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
            test_items=test_items,
        )
        stamps = [self.survey.stamps[item.path] for item in items]
        alternatives = [(verdict.alternative_label, verdict.alternative_share) for verdict in verdicts]
        return Draft(
            record, entries, stamps, alternatives, self.skipped, self.collection.listings, space, arrays
        )


def _strays(space: Space, arrays: Arrays, classes: Ints, labelled: Bools, count: int) -> Bools:
    """The first `count` items are fitted. The test items' labels do not say what a class looks like."""
    strays = find_strays(
        space, arrays.features[:count], arrays.domains[:count], classes[:count], labelled[:count]
    )
    if count == len(classes):
        return strays
    is_example = labelled & (np.arange(len(classes)) < count)
    return np.append(strays, find_strays(space, arrays.features, arrays.domains, classes, is_example)[count:])
