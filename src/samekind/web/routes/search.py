"""The routes that search, and those that hold an uploaded file to search by."""

import secrets
from asyncio import wrap_future
from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, File, HTTPException, Query, Request, UploadFile
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, field_validator

from samekind import library
from samekind.web.items import Item, printable
from samekind.web.parameters import check_names
from samekind.web.state import Served, State

MAX_UPLOAD_BYTES = 256_000_000
_MAX_EXAMPLES = 16
_MAX_CONDITIONS = 32
_MAX_OFFSET = 10_000

Text = Annotated[str | None, Query(max_length=1000)]

router = APIRouter(tags=["search"])


class Hit(Item):
    score: float
    match: bool
    """Whether it is what the query asks for, and not merely the nearest that the library has."""
    matched_by: Literal["name", "copy", "class"] | None
    matched_column: str | None
    matched_value: str | None

    @field_validator("matched_value", mode="before")
    @classmethod
    def _printable(cls, value: str | None) -> str | None:
        return value and printable(value)


class Results(BaseModel):
    query: str
    confident: bool
    label: str | None
    """The class that the query was taken for."""
    offset: int
    more: bool
    hits: list[Hit]


class Upload(BaseModel):
    id: str
    name: str
    kind: str


@dataclass
class Options:
    """The query parameters that every search takes, under the names that `Library.search` has for them."""

    in_domain: Annotated[str | None, Query(alias="in")] = None
    from_domain: Annotated[str | None, Query(alias="from")] = None
    k: Annotated[int, Query(ge=1, le=1000)] = 10
    offset: Annotated[int, Query(ge=0, le=_MAX_OFFSET)] = 0
    label: str | None = None
    where: Annotated[list[str] | None, Query(max_length=_MAX_CONDITIONS)] = None
    group: Literal["object", "label"] | None = None
    by: Literal["class", "look", "shape"] = "class"
    each_domain: bool = False


async def _check_one_file(request: Request) -> None:
    """Refuses a form with any field but one `file`."""
    check_names((name for name, _ in (await request.form()).multi_items()), ["file"], "form field", [])


async def _check_files(request: Request) -> None:
    """Refuses a form with any field but `file`."""
    check_names((await request.form()).keys(), ["file"], "form field", ["file"])


@router.get("/search")
async def search(
    served: Served,
    options: Annotated[Options, Depends()],
    text: Text = None,
    item: Annotated[list[int] | None, Query(max_length=_MAX_EXAMPLES)] = None,
    upload: Annotated[list[str] | None, Query(max_length=_MAX_EXAMPLES)] = None,
) -> Results:
    """Searches by words, items' ids and uploads that are held. All that are given make one query."""
    if text is None and not item and not upload:
        raise HTTPException(400, "Give one of text, item and upload, or several of them, or POST a file.")
    queries = [served.upload(id_) for id_ in upload or []]
    ids = [served.item(id_).id for id_ in item or []]  # answers 404 if there is no such item
    if text is not None:
        queries.append(await wrap_future(served.encoding.submit(served.library.query, text)))
    return await run_in_threadpool(_results, served, options, queries, ids)


@router.post("/search", max_body_size=MAX_UPLOAD_BYTES, dependencies=[Depends(_check_files)])
async def search_by_file(
    served: Served,
    options: Annotated[Options, Depends()],
    file: Annotated[list[UploadFile], File(max_length=_MAX_EXAMPLES)],
    text: Text = None,
) -> Results:
    """Searches by some pictures or 3D files and any words, as one query. Nothing of them is kept."""

    def answer() -> Results:
        queries = [served.library.query(one.file, one.filename or "") for one in file]
        if text is not None:
            queries.append(served.library.query(text))
        return _results(served, options, queries, [])

    return await wrap_future(served.encoding.submit(answer))


@router.post("/uploads", max_body_size=MAX_UPLOAD_BYTES, dependencies=[Depends(_check_one_file)])
async def hold_upload(served: Served, file: UploadFile) -> Upload:
    """Encodes a file and holds it in memory, so that it can be searched by and shown."""
    work = served.encoding.submit(served.library.query, file.file, file.filename or "", preview=True)
    id_ = secrets.token_urlsafe(12)
    served.hold(id_, await wrap_future(work))
    return held_upload(served, id_)


@router.get("/uploads/{id_}")
def held_upload(served: Served, id_: str) -> Upload:
    """The name and kind of an upload that is held."""
    query = served.upload(id_)
    return Upload(id=id_, name=printable(query.name), kind=query.kind)


def _results(served: State, options: Options, queries: list[library.Query], ids: list[int]) -> Results:
    columns = served.access.only_columns
    results = served.library.search(queries, item=ids, only_columns=columns, **vars(options))
    return Results(
        query=printable(results.query),
        confident=results.confident,
        label=results.label,
        offset=results.offset,
        more=results.more,
        hits=[hit.limited_to(columns) for hit in Hit.all_of(results)],
    )
