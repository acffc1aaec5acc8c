"""Finding the items that look like none of the classes: all of them, or only those that an update brings."""

from collections.abc import Mapping, Sequence

import numpy as np

from samekind.arrays import Bools, Ints
from samekind.collection import Item
from samekind.library.build.carry_over import CarryOver
from samekind.library.store.generation import Computed, Revision
from samekind.library.store.reviews.database import Review
from samekind.library.store.stored_items import LabelColumn
from samekind.library.store.tables import is_kept, taken
from samekind.methods.outliers import find_outliers
from samekind.methods.statistics import ranks_in_groups

MOST_JUDGED_AGAIN = 5000
"""In a library with more items, an update judges only those whose content, domain, label or split is new."""

_OTHER_CLASSES = 20
_ITEMS_OF_A_CLASS = 100
"""Those are judged among this many items of their own classes, and of some others."""


def find_no_class(
    carried: CarryOver, reviews: Mapping[int, Review], computed: Computed, revision: Revision | None
) -> Bools:
    """A mask of the items that look like none of the classes."""
    items = carried.as_reviewed(reviews)
    if not computed.fit.judged:
        return np.zeros(len(items), dtype=bool)
    rows = zip(carried.ids, items, computed.verdicts, strict=True)
    believed = [item.label if id_ in reviews else verdict.suggested_label for id_, item, verdict in rows]
    names, codes = LabelColumn.of(believed)
    classes = np.unique([name or "" for name in names], return_inverse=True)[1][codes]
    if revision is None or len(items) <= MOST_JUDGED_AGAIN:
        return _among(None, items, classes, computed)
    before, origins = revision.tables.items, revision.origins
    no_class = np.array(taken(before.no_class, origins, False), dtype=bool)
    has_its_label = is_kept(before.labels, origins, [item.label for item in carried.items])
    has_its_split = is_kept(before.held_out, origins, [item.held_out for item in items])
    if changed := np.flatnonzero(~(has_its_label & has_its_split)).tolist():
        sample = np.union1d(changed, _peers(changed, items, classes))
        no_class[changed] = _among(sample, items, classes, computed)[sample.searchsorted(changed)]
    return no_class


def _peers(changed: Sequence[int], items: Sequence[Item], classes: Ints) -> Ints:
    """A sample of the changed items' classes and of some others, with labelled items of each kind."""
    random = np.random.default_rng(0)
    chosen = np.union1d(classes[changed], random.permutation(classes.max() + 1)[:_OTHER_CLASSES])
    rows = np.flatnonzero(np.isin(classes, chosen) & [not item.held_out for item in items])
    candidates: list[Item] = [items[row] for row in rows.tolist()]
    kinds = LabelColumn.of([item.kind for item in candidates])
    is_labelled = np.array([item.label is not None for item in candidates], dtype=np.int64)
    groups = 2 * (classes[rows] * len(kinds.spellings) + kinds.codes) + is_labelled
    return np.asarray(rows[ranks_in_groups(groups, random.random(len(rows))) < _ITEMS_OF_A_CLASS])


def _among(rows: Ints | None, items: Sequence[Item], classes: Ints, computed: Computed) -> Bools:
    """The outliers among these rows, or among all. Test items do not define a class's look."""
    space, features, domains = computed.space, computed.arrays.features, computed.arrays.domains
    if rows is not None:
        items, features, domains = [items[row] for row in rows], features[rows], domains[rows]
        classes = np.unique(classes[rows], return_inverse=True)[1]
    labelled = np.array([item.label is not None for item in items])
    return find_outliers(space, features, domains, classes, labelled, sum(item.held_out for item in items))
