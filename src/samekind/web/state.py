"""The state that the routes share, and the dependencies through which they get it."""

from collections import OrderedDict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Annotated

from fastapi import Depends, HTTPException, Request

from samekind.errors import InputError
from samekind.library import Entry, Library, Query
from samekind.web.access import Access
from samekind.web.refit import Refit

_MAX_UPLOADS = 64


@dataclass
class State:
    """The library that is served, with the server's access rules, refit, thread pools and recent uploads.

    Files are decoded in two small pools, `encoding` for queries and `drawing` for previews. However many
    requests wait for those, memory stays level and the rest of the API answers. `indexing` prepares the
    search by name.
    """

    library: Library
    access: Access
    refit: Refit = field(default_factory=Refit)
    encoding: ThreadPoolExecutor = field(default_factory=lambda: ThreadPoolExecutor(2))
    drawing: ThreadPoolExecutor = field(default_factory=lambda: ThreadPoolExecutor(4))
    indexing: ThreadPoolExecutor = field(default_factory=lambda: ThreadPoolExecutor(1))
    _uploads: OrderedDict[str, Query] = field(default_factory=OrderedDict)
    _indexed_fit: str | None = None

    def refresh(self) -> None:
        """Takes up what others have written. The names of a new fit are indexed ahead of the first query."""
        self.library.refresh()
        browser = self.library.browse()
        if browser.fit_version != self._indexed_fit:
            self._indexed_fit = browser.fit_version
            self.indexing.submit(browser.items, text="photo", sort="name", limit=0)

    def hold(self, id_: str, upload: Query) -> None:
        """Keeps an encoded upload in memory, so that the page can go back to it, and drops the oldest."""
        self._uploads[id_] = upload
        if len(self._uploads) > _MAX_UPLOADS:
            self._uploads.popitem(last=False)

    def upload(self, id_: str) -> Query:
        """The upload with this id. Raises a 404 error if it is no longer held."""
        if (upload := self._uploads.get(id_)) is None:
            raise HTTPException(404, "That file is no longer held. Drop it here again.")
        return upload

    def item(self, id_: int) -> Entry:
        """The library's item with this id. Raises a 404 error if there is none.

        A limited server has only the items that a search can find.
        """
        try:
            entry = self.library.item(id_)
        except InputError as error:
            raise HTTPException(404, str(error)) from error
        if self.access.only_columns is not None and (entry.set_aside or entry.held_out):
            raise HTTPException(404, f"The library has no item with the id {id_}.")
        return entry


def _served(request: Request) -> State:
    state: State = request.app.state.served
    state.refresh()
    return state


Served = Annotated[State, Depends(_served)]
"""The state for a route that reads, with the library refreshed to what other processes have written."""


def _writable(served: Served) -> State:
    if served.access.read_only:
        raise HTTPException(403, "This server is read-only.")
    return served


Writable = Annotated[State, Depends(_writable)]
"""The state for a route that changes the library, which a read-only server refuses."""
