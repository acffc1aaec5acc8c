"""The API of a server that is limited to some columns, for a site that passes its answers on to visitors.

It is built from a list of what is allowed, so a route that is added for the page is never part of it.
"""

import logging
import re

from fastapi import APIRouter, Request, Response
from starlette.exceptions import HTTPException

from samekind.errors import InputError
from samekind.web.access import error_response
from samekind.web.items import Item
from samekind.web.routes import previews, search
from samekind.web.state import Served

_ABSOLUTE_PATH = re.compile(r"""(^|[\s"'(\[=:,])(~?/|[A-Za-z]:[\\/]|\\\\)\S""")

_items = APIRouter(tags=["items"])
ROUTERS = (search.router, previews.router, _items)


@_items.get("/items/{id_}")
def item(served: Served, id_: int) -> Item:
    """One item, with the allowed columns and without its path."""
    return Item.of(served.item(id_)).limited_to(served.access.only_columns)


async def refusal(request: Request, error: InputError | HTTPException) -> Response:
    """The response to an error. A message that holds a path goes to the server's log in its place."""
    if "route" not in request.scope:
        return error_response(403, "This server was started with --only-columns, so it only searches.")
    status, message = (
        (400, str(error)) if isinstance(error, InputError) else (error.status_code, error.detail)
    )
    if _ABSOLUTE_PATH.search(message):
        logging.getLogger(__name__).warning("A request failed: %r", message)
        message = "That request cannot be answered. The server's log says why."
    return error_response(status, message)
