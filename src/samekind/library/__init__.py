"""The public API: fit a library, then search and audit it."""

from samekind.library.audit import Audit, Confusion
from samekind.library.catalogue import Entry
from samekind.library.fitting import Plan, fit, plan
from samekind.library.library import Embedding, Info, Library
from samekind.library.searching import Hit, Results

__all__ = [
    "Audit",
    "Confusion",
    "Embedding",
    "Entry",
    "Hit",
    "Info",
    "Library",
    "Plan",
    "Results",
    "fit",
    "plan",
]
