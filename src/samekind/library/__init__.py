"""The public API: fit a library, then search, audit, review and update it.

`library.py` and `facade/` hold the calls. Each package below them uses only those after it in this list:

- `build/` writes a new generation, by a fit or an update. `clean/` writes the clean collection as a folder.
- `audit/` lists what was found: wrong labels, duplicates and leaks.
- `review/` takes people's decisions, and exports them. `search/` encodes a query and ranks the items.
- `store/` is the library on disk, with the reviews in `store/reviews/`.

The examples in this package run in a folder that holds `query.png`, a red picture, and `photos/`, with
pictures filed under `blue/` and `red/`. `library` is open, and was fitted on `photos/` as `photos.library`.
Its item 8, `blue/misfiled.png`, is red, and `blue/copy.png` is a copy of `blue/blue0.png`.
"""

from samekind.library.audit.audit import Audit
from samekind.library.audit.browser import Browser, Choices, Dot, Group, Page, Status, Tally
from samekind.library.audit.groups import Confusion, Duplicates
from samekind.library.audit.summary import Summary
from samekind.library.build.removals import OutOfReach
from samekind.library.build.update import Changes
from samekind.library.clean.export import Exported
from samekind.library.clean.tables import Change
from samekind.library.info import Info
from samekind.library.library import Library, Plan, fit, plan
from samekind.library.review.decisions import Reviewed, Seen, Stale
from samekind.library.review.export import SourceEdited
from samekind.library.review.rename import Renamed
from samekind.library.search.embedding import Embedding
from samekind.library.search.prediction import Prediction, Predictions
from samekind.library.search.queries import Query
from samekind.library.search.selection import Hit, Results
from samekind.library.store.catalogue import Entry
from samekind.previews import Mesh

__all__ = [
    "Audit",
    "Browser",
    "Change",
    "Changes",
    "Choices",
    "Confusion",
    "Dot",
    "Duplicates",
    "Embedding",
    "Entry",
    "Exported",
    "Group",
    "Hit",
    "Info",
    "Library",
    "Mesh",
    "OutOfReach",
    "Page",
    "Plan",
    "Prediction",
    "Predictions",
    "Query",
    "Renamed",
    "Results",
    "Reviewed",
    "Seen",
    "SourceEdited",
    "Stale",
    "Status",
    "Summary",
    "Tally",
    "fit",
    "plan",
]
