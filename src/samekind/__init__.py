"""Search across pictures and 3D models, and find the wrong labels.

library = samekind.fit("photos/", "photos.library")
library.search("query.jpg", in_domain="catalogue", k=10)
library.audit().to_csv("audit.csv")
"""

import importlib
from typing import TYPE_CHECKING, Any

from samekind.errors import InputError
from samekind.progress import Progress

if TYPE_CHECKING:
    from samekind.library import Library, fit, plan
    from samekind.methods.learning import learn

__all__ = ["InputError", "Library", "Progress", "fit", "learn", "plan"]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `--help` and the losses alone start quickly.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = "samekind.methods.learning" if name == "learn" else "samekind.library"
    return getattr(importlib.import_module(module), name)
