"""Routes that take decisions, and what follows from them."""

import io
from typing import Annotated

from fastapi import APIRouter, HTTPException, Response
from pydantic import BaseModel, Field

from samekind.library import Reviewed
from samekind.web.refitting import RefitStatus
from samekind.web.state import Served, Writable

router = APIRouter(tags=["review"])


class Decision(BaseModel):
    id: int
    label: Annotated[str, Field(max_length=1000)] | None
    """Null sets the item aside."""
    digest: str | None = None
    """Of the content that the person saw."""


class Decisions(BaseModel):
    decisions: Annotated[list[Decision], Field(min_length=1, max_length=10_000)]
    new_classes: bool = False


class Undo(BaseModel):
    batch: Annotated[int, Field(ge=1, lt=2**63)]


class Undone(BaseModel):
    decisions: int


@router.post("/decisions")
def decide(served: Writable, body: Decisions) -> Reviewed:
    """All or none. They are on disk when this answers."""
    if any(one.digest not in (None, served.item(one.id).digest) for one in body.decisions):
        raise HTTPException(409, "A file has changed since it was shown. Reload the page, and look again.")
    return served.library.decide({one.id: one.label for one in body.decisions}, new_classes=body.new_classes)


@router.post("/undo")
def undo(served: Writable, body: Undo) -> Undone:
    """That batch alone, whatever others have decided since."""
    return Undone(decisions=served.library.undo_review(body.batch))


@router.get("/export", response_class=Response)
def export(served: Served) -> Response:
    """The manifest with the reviewed labels, as CSV."""
    served.library.export(table := io.BytesIO())
    headers = {"Content-Disposition": 'attachment; filename="corrected-labels.csv"'}
    return Response(table.getvalue(), media_type="text/csv", headers=headers)


@router.post("/refit", status_code=202)
def refit(served: Writable) -> RefitStatus:
    """Follow the files and learn from the reviews, in the background. `/api/library` tells how far it is."""
    served.refit.start(served.library.path)
    return served.refit.status
