"""The public API: fit a library, then search, audit, review and update it."""

from samekind.library.answers import Embedding, Info
from samekind.library.audit import Audit, Confusion, Duplicates
from samekind.library.catalogue import Entry
from samekind.library.fitting import Plan, fit, plan
from samekind.library.library import Library
from samekind.library.reviewing import Reviewed
from samekind.library.searching import Hit, Results
from samekind.library.updating import Changes

__all__ = [
    "Audit",
    "Changes",
    "Confusion",
    "Duplicates",
    "Embedding",
    "Entry",
    "Hit",
    "Info",
    "Library",
    "Plan",
    "Results",
    "Reviewed",
    "fit",
    "plan",
]
