"""The routes put together, and how errors are told."""

import json
import mimetypes
from importlib.metadata import version
from pathlib import Path

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles

from samekind.errors import InputError
from samekind.library import Library
from samekind.web import browsing, previews, reviewing, searching
from samekind.web.access import Access, Gate, cookie_name
from samekind.web.parameters import check_query
from samekind.web.state import Served, State

_MOST_JSON_BYTES = 2_000_000


def create_app(library: Library, access: Access) -> FastAPI:
    app = FastAPI(
        title="samekind",
        version=version("samekind"),
        openapi_url="/api/openapi.json",
        docs_url=None,  # these two pages load their scripts from a CDN
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        max_body_size=_MOST_JSON_BYTES,
        exception_handlers={InputError: _bad_input, RequestValidationError: _bad_request},
    )
    app.state.served = State(library, access)
    library.browse()  # reads the columns now, and not for the first visitor
    for routes in (searching, browsing, previews, reviewing):
        app.include_router(routes.router, prefix="/api", dependencies=[Depends(check_query)])
    app.post("/api/session", status_code=204, include_in_schema=False)(_open_session)
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry often says text/plain
    app.mount("/", StaticFiles(directory=Path(__file__).parent / "static", html=True))
    app.add_middleware(Gate, access=access)
    return app


def _open_session(served: Served, request: Request, response: Response) -> None:
    """The gate has seen the token. Pictures cannot send a header, so the page gets a cookie."""
    token, is_secure = served.access.token, request.url.scheme == "https"
    response.set_cookie(cookie_name(request), token, httponly=True, samesite="strict", secure=is_secure)


async def _bad_input(_: Request, error: InputError) -> Response:
    return _message(400, str(error))


async def _bad_request(_: Request, error: RequestValidationError) -> Response:
    faults = (
        f"{'.'.join(map(str, fault['loc'][1:] or fault['loc']))}: {fault['msg']}."
        for fault in error.errors()[:3]
    )
    return _message(422, " ".join(faults))


def _message(status: int, text: str) -> Response:
    """Escaped to ASCII, since a file's name need not be valid Unicode."""
    return Response(json.dumps({"detail": text}), status, media_type="application/json")
