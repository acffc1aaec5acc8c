"""Search across pictures and 3D models, and find the wrong labels.

`fit` makes a `Library` from folders of files, and `learn` does the same work on your own embeddings. This
example names a tiny encoder, to be quick. The default one is much better.

>>> library = samekind.fit("photos", "photos.library", encoder="test_resnet.r160_in1k")
>>> [hit.suggested_label for hit in library.search("query.png", k=2)]
['red', 'red']
>>> [(entry.path.name, entry.suggested_label) for entry in library.audit().flagged]
[('misfiled.png', 'red')]
"""

import importlib
from typing import TYPE_CHECKING, Any

from samekind.errors import InputError
from samekind.progress import Progress

if TYPE_CHECKING:
    from samekind.library import Library, fit, plan
    from samekind.methods.learning import learn
    from samekind.methods.model import Model

__all__ = ["InputError", "Library", "Model", "Progress", "fit", "learn", "plan"]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `--help` and the losses alone start quickly.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    modules = {"learn": "samekind.methods.learning", "Model": "samekind.methods.model"}
    return getattr(importlib.import_module(modules.get(name, "samekind.library")), name)
