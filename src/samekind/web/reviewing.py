"""Routes that take decisions, and what follows from them."""

import io
from typing import Annotated

from fastapi import APIRouter, HTTPException, Response
from pydantic import BaseModel, Field

from samekind.library import Reviewed, Seen, SourceEdited, Stale
from samekind.web.items import printable
from samekind.web.refitting import RefitStatus
from samekind.web.state import Served, Writable

router = APIRouter(tags=["review"])


class Earlier(BaseModel):
    label: str | None


class Decision(BaseModel):
    id: int
    label: Annotated[str, Field(max_length=1000)] | None
    """Null sets the item aside."""
    digest: str | None = None
    """Of the content that the person saw."""
    replaces: Earlier | None = None
    """The decision that they saw on it, if any."""


class Decisions(BaseModel):
    decisions: Annotated[list[Decision], Field(min_length=1, max_length=10_000)]
    new_classes: bool = False
    withdraw: bool = False
    """Make the items undecided again, whatever the labels here."""


class Undo(BaseModel):
    batch: Annotated[int, Field(ge=1, lt=2**63)]


class Undone(BaseModel):
    decisions: int
    """The items that it changed. The others keep a decision that someone else made."""


@router.post("/decisions")
def decide(served: Writable, body: Decisions) -> Reviewed:
    """All or none. They are on disk when this answers."""
    seen = {
        served.item(one.id).id: Seen(one.digest, one.replaces is not None, (one.replaces or one).label)
        for one in body.decisions
    }
    try:
        if body.withdraw:
            # A script may name the decision that it withdraws by `label` alone.
            return served.library.withdraw(
                seen, seen={i: one._replace(reviewed=True) for i, one in seen.items()}
            )
        labels = {one.id: one.label for one in body.decisions}
        return served.library.decide(labels, new_classes=body.new_classes, seen=seen)
    except Stale as error:
        raise HTTPException(409, printable(str(error))) from error


@router.post("/undo")
def undo(served: Writable, body: Undo) -> Undone:
    """That batch alone, whatever others have decided since."""
    return Undone(decisions=served.library.undo_review(body.batch))


@router.get("/export", response_class=Response)
def export(served: Served) -> Response:
    """The manifest with the reviewed labels, as CSV."""
    try:
        served.library.export(table := io.BytesIO())
    except SourceEdited as error:
        told = "The list of files has been edited. Press Refit first, or the export would lose those edits."
        raise HTTPException(409, told) from error
    headers = {"Content-Disposition": 'attachment; filename="corrected-labels.csv"'}
    return Response(table.getvalue(), media_type="text/csv", headers=headers)


@router.post("/refit", status_code=202)
def refit(served: Writable, allow_removals: bool = False) -> RefitStatus:
    """Follow the files and learn from the reviews, in the background. `/api/library` tells how far it is."""
    served.refit.start(served.library.path, allow_removals)
    return served.refit.status
