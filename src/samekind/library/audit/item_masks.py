"""The masks by which a `Browser` narrows the items: by finding, by decision and by a typed name."""

from weakref import WeakKeyDictionary

import numpy as np

from samekind.arrays import Bools, Ints
from samekind.library.audit.browsed_columns import browsed_columns
from samekind.library.audit.groups import other_size_positions
from samekind.library.search.filters import further_columns
from samekind.library.search.names import find_names
from samekind.library.store.columns import columns_of
from samekind.library.store.current_items import CurrentItems
from samekind.library.store.snapshot import Snapshot
from samekind.methods.samples import ABSENT

_findings: WeakKeyDictionary[Snapshot, dict[str, Bools]] = WeakKeyDictionary()


def finding_masks(snapshot: Snapshot) -> dict[str, Bools]:
    """For each finding, a mask of the items that have it. An item that is set aside has none."""
    if snapshot not in _findings:
        items, stored = snapshot.items, snapshot.items.stored
        columns = browsed_columns(snapshot)
        other_size = np.zeros_like(items.reviewed)
        for group in other_size_positions(items):
            other_size[group] = True
        masks = {
            "flagged": items.flagged,
            "unlabelled": items.labels == ABSENT,
            "no class": items.no_class,
            "duplicate": _copies_that_differ_in(np.arange(len(stored.ids)), items),
            "leak": _copies_that_differ_in(columns.split_purposes, items) | columns.listed_across_splits,
            "other size": other_size,
            "defect": np.any(list(stored.defects.values()), axis=0),
            **stored.defects,
        }
        _findings[snapshot] = {name: mask & ~items.set_aside for name, mask in masks.items()}
    return _findings[snapshot]


def decision_masks(items: CurrentItems) -> dict[str, Bools]:
    """For each sort of decision, a mask of the items that have it."""
    has_class = items.reviewed & ~items.set_aside
    is_as_given = items.labels == items.source_labels
    return {
        "undecided": ~items.reviewed,
        "decided": items.reviewed,
        "confirmed": has_class & is_as_given,
        "corrected": has_class & ~is_as_given,
        "set aside": items.set_aside,
    }


def name_mask(snapshot: Snapshot, text: str) -> Bools:
    """A mask of the items that have the text, as whole words, in their file's name, object or columns."""
    matches = find_names(snapshot, text)
    if matches.is_identifier:
        return matches.mask
    # A search leaves ordinary words to the encoder, unless they are most of a value. A filter takes them all.
    stored = columns_of(snapshot.generation.catalogue)
    mask = matches.mask
    for column in (stored.file_stems, stored.objects, *further_columns(snapshot).values()):
        mask |= np.isin(column.codes, column.containing(text))
    return mask


def _copies_that_differ_in(values: Ints, items: CurrentItems) -> Bools:
    """A mask of the duplicates whose group, without the items set aside, has several of these values."""
    groups = items.stored.duplicate_groups
    members = np.flatnonzero((groups > 0) & ~items.set_aside)
    _, firsts, group_of_member = np.unique(groups[members], return_index=True, return_inverse=True)
    differs = values[members] != values[members[firsts]][group_of_member]
    mask = np.zeros(len(groups), dtype=bool)
    mask[members] = np.isin(group_of_member, group_of_member[differs])
    return mask
