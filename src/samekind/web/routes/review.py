"""The routes that record and undo decisions and renames, export the corrected labels, and start a refit."""

import io
from typing import Annotated

from fastapi import APIRouter, HTTPException, Response
from pydantic import BaseModel, Field

from samekind.library import Renamed, Reviewed, Seen, SourceEdited, Stale
from samekind.web.items import printable
from samekind.web.refit import RefitStatus
from samekind.web.state import Served, Writable

router = APIRouter(tags=["review"])


class Earlier(BaseModel):
    """A decision that was in force when the item was shown."""

    label: str | None


class Decision(BaseModel):
    """One person's decision on one item, with the state in which they saw it."""

    id: int
    label: Annotated[str, Field(max_length=1000)] | None
    """The item's class, or null to set the item aside."""
    digest: str | None = None
    """The digest of the content that the person saw."""
    replaces: Earlier | None = None
    """The decision that the person saw on the item, if there was one."""

    def seen(self, withdraw: bool) -> Seen:
        """The item as the person saw it, from which the library tells whether the decision is stale.

        A script may name the decision that it withdraws by `label` alone.
        """
        if self.replaces is not None:
            return Seen(self.digest, True, self.replaces.label)
        return Seen(self.digest, withdraw, self.label)


class Decisions(BaseModel):
    decisions: Annotated[list[Decision], Field(min_length=1, max_length=10_000)]
    new_classes: bool = False
    withdraw: bool = False
    """Whether to make the items undecided again, instead of giving them these labels."""


class Rename(BaseModel):
    old: Annotated[str, Field(max_length=1000)]
    new: Annotated[str, Field(max_length=1000)]


class Undo(BaseModel):
    batch: Annotated[int, Field(ge=1, lt=2**63)]


class Undone(BaseModel):
    decisions: int
    """The number of items that changed. The batch's other items keep a decision that someone else made."""


@router.post("/decisions")
def decide(served: Writable, body: Decisions) -> Reviewed:
    """Records all of the decisions or, if one is stale, none. They are on disk when this answers."""
    seen = {served.item(decision.id).id: decision.seen(body.withdraw) for decision in body.decisions}
    try:
        if body.withdraw:
            return served.library.withdraw(seen.keys(), seen=seen)
        labels = {decision.id: decision.label for decision in body.decisions}
        return served.library.decide(labels, new_classes=body.new_classes, seen=seen)
    except Stale as error:
        raise HTTPException(409, printable(str(error))) from error


@router.post("/rename")
def rename(served: Writable, body: Rename) -> Renamed:
    """Gives a class another name, or merges it into the class that has that name."""
    return served.library.rename(body.old, body.new)


@router.post("/undo")
def undo(served: Writable, body: Undo) -> Undone:
    """Takes back one batch of decisions, and leaves what others have decided since."""
    return Undone(decisions=served.library.undo_review(body.batch))


@router.get("/export", response_class=Response)
def export(served: Served) -> Response:
    """The manifest with the reviewed labels, as CSV."""
    table = io.BytesIO()
    try:
        served.library.export(table)
    except SourceEdited as error:
        cure = "The list of files has been edited. Press Refit first, or the export would lose those edits."
        raise HTTPException(409, cure) from error
    headers = {"Content-Disposition": 'attachment; filename="corrected-labels.csv"'}
    return Response(table.getvalue(), media_type="text/csv", headers=headers)


@router.post("/refit", status_code=202)
def refit(served: Writable, allow_removals: bool = False) -> RefitStatus:
    """Starts to update and refit the library in the background. `/api/library` tells how far that is."""
    served.refit.start(served.library.path, allow_removals)
    return served.refit.status
