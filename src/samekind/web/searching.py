"""Routes that search."""

import secrets
from asyncio import wrap_future
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, HTTPException, Query, Request, UploadFile
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel

from samekind import library
from samekind.web.items import Item, printable
from samekind.web.parameters import check_names
from samekind.web.state import Served, State

MOST_UPLOAD_BYTES = 256_000_000

router = APIRouter(tags=["search"])


class Hit(Item):
    score: float


class Results(BaseModel):
    query: str
    confident: bool
    hits: list[Hit]


class Upload(BaseModel):
    id: str
    name: str
    kind: str


class Options:
    def __init__(
        self,
        in_domain: Annotated[str | None, Query(alias="in")] = None,
        from_domain: Annotated[str | None, Query(alias="from")] = None,
        k: Annotated[int, Query(ge=1, le=1000)] = 10,
        label: str | None = None,
        group: Literal["object"] | None = None,
        by: Literal["class", "look"] = "class",
        each_domain: bool = False,
    ) -> None:
        self.in_domain, self.from_domain, self.k, self.label = in_domain, from_domain, k, label
        self.group, self.by, self.each_domain = group, by, each_domain


async def _check_form(request: Request) -> None:
    check_names((name for name, _ in (await request.form()).multi_items()), ["file"], "form field")


@router.get("/search")
async def search(
    served: Served,
    options: Annotated[Options, Depends()],
    text: Annotated[str | None, Query(max_length=1000)] = None,
    item: int | None = None,
    upload: str | None = None,
) -> Results:
    """By words, by an item's id, or by an upload that is held."""
    if sum(given is not None for given in (text, item, upload)) != 1:
        raise HTTPException(400, "Give one of text, item and upload, or POST a file.")
    query = None
    if text is not None:
        query = await wrap_future(served.encoding.submit(served.library.query, text))
    elif upload is not None:
        query = served.upload(upload)
    elif item is not None:
        served.item(item)
    return await run_in_threadpool(_results, served, options, query, item)


@router.post("/search", max_body_size=MOST_UPLOAD_BYTES, dependencies=[Depends(_check_form)])
async def search_by_file(served: Served, options: Annotated[Options, Depends()], file: UploadFile) -> Results:
    """By a picture or a 3D file, of which nothing is kept."""

    def answer() -> Results:
        return _results(served, options, served.library.query(file.file, file.filename or ""), None)

    return await wrap_future(served.encoding.submit(answer))


@router.post("/uploads", max_body_size=MOST_UPLOAD_BYTES, dependencies=[Depends(_check_form)])
async def hold_upload(served: Served, file: UploadFile) -> Upload:
    """Encode a file, to search by it and to show it."""
    work = served.encoding.submit(served.library.query, file.file, file.filename or "", preview=True)
    served.hold(id_ := secrets.token_urlsafe(12), await wrap_future(work))
    return held_upload(served, id_)


@router.get("/uploads/{id_}")
def held_upload(served: Served, id_: str) -> Upload:
    query = served.upload(id_)
    return Upload(id=id_, name=printable(query.name), kind=query.kind)


def _results(served: State, options: Options, query: library.Query | None, item: int | None) -> Results:
    results = served.library.search(query, item=item, **vars(options))
    return Results(query=printable(results.query), confident=results.confident, hits=Hit.all_of(results))
