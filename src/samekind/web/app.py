"""Builds the FastAPI application from the routes, and turns errors into responses."""

import mimetypes
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from samekind.errors import InputError
from samekind.library import Library
from samekind.web import limited
from samekind.web.access import Access, AccessMiddleware, cookie_name, error_response
from samekind.web.parameters import check_query
from samekind.web.routes import browse, previews, review, search
from samekind.web.state import Served, State

_MAX_JSON_BYTES = 2_000_000


def create_app(library: Library, access: Access) -> FastAPI:
    """The ASGI application that serves the library's page at `/`, and its JSON API under `/api`."""
    app = FastAPI(
        title="samekind",
        version=version("samekind"),
        openapi_url="/api/openapi.json",
        docs_url=None,  # these two pages load their scripts from a CDN
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        max_body_size=_MAX_JSON_BYTES,
        exception_handlers={InputError: _bad_input, RequestValidationError: _bad_request},
    )
    app.add_middleware(AccessMiddleware, access=access)
    if access.only_columns is not None:
        titles = tuple(library.column_titles(access.only_columns))
        app.state.served = State(library, replace(access, only_columns=titles))
        for router in limited.ROUTERS:
            app.include_router(router, prefix="/api", dependencies=[Depends(check_query)])
        for error in (InputError, HTTPException):
            app.exception_handler(error)(limited.refusal)
        return app
    app.state.served = State(library, access)
    library.browse()  # reads the columns now, and not for the first visitor
    for routes in (search, browse, previews, review):
        app.include_router(routes.router, prefix="/api", dependencies=[Depends(check_query)])
    app.post("/api/session", status_code=204, include_in_schema=False)(_open_session)
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry often says text/plain
    app.mount("/", StaticFiles(directory=Path(__file__).parent / "static", html=True))
    return app


def _open_session(served: Served, request: Request, response: Response) -> None:
    """Sets the token, which the middleware has checked, as a cookie, since `<img>` cannot send a header."""
    token, is_secure = served.access.token, request.url.scheme == "https"
    response.set_cookie(cookie_name(request), token, httponly=True, samesite="strict", secure=is_secure)


async def _bad_input(_: Request, error: InputError) -> Response:
    return error_response(400, str(error))


async def _bad_request(_: Request, error: RequestValidationError) -> Response:
    """A response that names the first three invalid fields of the request."""
    faults = (
        f"{'.'.join(map(str, fault['loc'][1:] or fault['loc']))}: {fault['msg']}."
        for fault in error.errors()[:3]
    )
    return error_response(422, " ".join(faults))
