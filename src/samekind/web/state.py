"""What the routes share."""

from collections import OrderedDict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Annotated

from fastapi import Depends, HTTPException, Request

from samekind.errors import InputError
from samekind.library import Entry, Library, Query
from samekind.web.access import Access
from samekind.web.refitting import Refit

_HELD_UPLOADS = 64


@dataclass
class State:
    library: Library
    access: Access
    refit: Refit = field(default_factory=Refit)
    # Files are decoded by a few threads of their own. However many wait, memory stays level, and the
    # rest of the API answers.
    encoding: ThreadPoolExecutor = field(default_factory=lambda: ThreadPoolExecutor(2))
    drawing: ThreadPoolExecutor = field(default_factory=lambda: ThreadPoolExecutor(4))
    _uploads: OrderedDict[str, Query] = field(default_factory=OrderedDict)

    def hold(self, id_: str, upload: Query) -> None:
        """In memory only, so that the page can go back to it. The oldest is let go."""
        self._uploads[id_] = upload
        if len(self._uploads) > _HELD_UPLOADS:
            self._uploads.popitem(last=False)

    def upload(self, id_: str) -> Query:
        if (upload := self._uploads.get(id_)) is None:
            raise HTTPException(404, "That file is no longer held. Drop it here again.")
        return upload

    def item(self, id_: int) -> Entry:
        try:
            return self.library.item(id_)
        except InputError as error:
            raise HTTPException(404, str(error)) from error


def _served(request: Request) -> State:
    state: State = request.app.state.served
    state.library.refresh()
    return state


Served = Annotated[State, Depends(_served)]


def _writable(served: Served) -> State:
    if served.access.read_only:
        raise HTTPException(403, "This server is read-only.")
    return served


Writable = Annotated[State, Depends(_writable)]
