"""The public API: fit a library, then search, audit, review and update it."""

from samekind.library.answers import Embedding, Info
from samekind.library.asking import Query
from samekind.library.audit import Audit, Confusion, Duplicates
from samekind.library.browsing import Browser, Dot, Group, Page, Status, Tally
from samekind.library.catalogue import Entry
from samekind.library.class_renaming import Renamed
from samekind.library.exporting import SourceEdited
from samekind.library.fitting import Plan, fit, plan
from samekind.library.library import Library
from samekind.library.removals import OutOfReach
from samekind.library.reviewing import Reviewed, Seen, Stale
from samekind.library.searching import Hit, Results
from samekind.library.updating import Changes
from samekind.previews import Mesh

__all__ = [
    "Audit",
    "Browser",
    "Changes",
    "Confusion",
    "Dot",
    "Duplicates",
    "Embedding",
    "Entry",
    "Group",
    "Hit",
    "Info",
    "Library",
    "Mesh",
    "OutOfReach",
    "Page",
    "Plan",
    "Query",
    "Renamed",
    "Results",
    "Reviewed",
    "Seen",
    "SourceEdited",
    "Stale",
    "Status",
    "Tally",
    "fit",
    "plan",
]
