"""The routes that count and list items. Their responses do not grow with the number of items."""

from collections import Counter
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from fastapi import APIRouter, Query
from pydantic import BaseModel

from samekind.library import Dot, Group, Status, Tally
from samekind.methods.calibration import WIDE_RANGE
from samekind.web.items import Item, printable
from samekind.web.refit import RefitStatus
from samekind.web.routes.search import MAX_UPLOAD_BYTES
from samekind.web.state import Served

_MAX_GROUPS = 300
_MAX_CONFUSED_CLASSES = 40
_MAX_COPIES = 12
_MAX_CONDITIONS = 20
_MAX_TEXT = 1000

Start = Annotated[int, Query(ge=0)]
Limit = Annotated[int, Query(ge=1, le=1000)]

router = APIRouter(tags=["browse"])


class Summary(BaseModel):
    name: str
    path: str
    fit_version: str
    domains: dict[str, int]
    kinds: dict[str, str]
    classes: list[str]
    """The classes without those that decisions have emptied."""
    counts: dict[str, int]
    test_items: int
    skipped: int
    estimated_noise: float | None
    noise_range: tuple[float, float] | None
    range_is_wide: bool
    indistinguishable: list[tuple[str, str]]
    caveat: str | None
    method: str
    encoder: str
    finetune: str | None
    adapt: bool
    reads_words: bool
    read_only: bool
    most_upload_bytes: int
    refit: RefitStatus


class Items(BaseModel):
    """One page of a list of items, with the list's length and the number of items before the page."""

    items: list[Item]
    total: int
    before: int


class Choice(BaseModel):
    """A value of a filter, with the number of items that have it."""

    value: str
    items: int

    @classmethod
    def all_of(cls, sizes: Mapping[str, int]) -> list[Self]:
        # Not an object, whose keys JavaScript would reorder if they are numbers.
        return [cls(value=value, items=size) for value, size in sizes.items()]


class FilterChoices(BaseModel):
    label: list[Choice]
    domain: list[Choice]
    split: list[Choice]
    finding: list[Choice]
    decision: list[Choice]
    added_lately: int
    columns: dict[str, list[str]]


class Groups(BaseModel):
    groups: list[Group]
    total: int


class Overview(BaseModel):
    tallies: list[Tally]
    confused_classes: list[str]
    """The classes that most flagged items are filed as or look like."""
    confusions: list[Group]
    findings: dict[str, int]
    """The number of items with each finding that occurs."""


class Copies(BaseModel):
    """One group of duplicates, of whose `total` items only the first are listed."""

    items: list[Item]
    total: int
    exact: bool
    conflict: bool
    leak: bool


class Duplicates(BaseModel):
    groups: list[Copies]
    total: int


class Sizes(BaseModel):
    """One shape in several sizes, of whose `total` items only the first are listed."""

    items: list[Item]
    total: int


class OtherSizes(BaseModel):
    groups: list[Sizes]
    total: int


class SkippedFile(BaseModel):
    path: str
    reason: str


class SkippedFiles(BaseModel):
    files: list[SkippedFile]
    total: int


@router.get("/library")
def summary(served: Served) -> Summary:
    """The library's domains, classes, counts and noise estimate, and the status of its refit."""
    # The status is read before the refresh, so that if it says done, the counts below are the refit's.
    refit, library = served.refit.status, served.library
    served.refresh()
    info, browser = library.info(), library.browse()
    described: dict[str, Any] = vars(info) | {"classes": browser.classes_in_use, "skipped": len(info.skipped)}
    low, high = info.noise_range or (0, 0)
    return Summary(
        **described,
        name=printable(library.path.name.removesuffix(".library")),
        path=printable(str(library.path)),
        fit_version=browser.fit_version,
        range_is_wide=high - low > WIDE_RANGE,
        counts=browser.counts(),
        read_only=served.access.read_only,
        most_upload_bytes=MAX_UPLOAD_BYTES,
        refit=refit,
    )


@router.get("/choices")
def choices(served: Served) -> FilterChoices:
    """The values that the filters of `/api/items` can take in this library."""
    found = served.library.browse().choices()
    return FilterChoices(
        label=Choice.all_of(found.label),
        domain=Choice.all_of(found.domain),
        split=Choice.all_of(found.split),
        finding=Choice.all_of(found.finding),
        decision=Choice.all_of(found.decision),
        added_lately=found.added_lately,
        columns=found.columns,
    )


@router.get("/items")
def items(
    served: Served,
    status: Status = "all",
    label: str | None = None,
    suggested: str | None = None,
    domain: str | None = None,
    split: str | None = None,
    finding: str | None = None,
    decision: str | None = None,
    added: Literal["lately"] | None = None,
    where: Annotated[list[str] | None, Query(max_length=_MAX_CONDITIONS)] = None,
    text: Annotated[str | None, Query(max_length=_MAX_TEXT)] = None,
    sort: str | None = None,
    first: int | None = None,
    start: Start = 0,
    limit: Limit = 100,
) -> Items:
    """A page of the items that match all the filters, as `Browser.items` gives it."""
    browser = served.library.browse()
    if {label, suggested} - {None, *browser.classes}:  # a class is gone with its last item
        return Items(items=[], total=0, before=0)
    page = browser.items(
        status,
        label=label,
        suggested_label=suggested,
        domain=domain,
        split=split,
        finding=finding,
        decision=decision,
        added_lately=added is not None,
        where=where,
        text=text,
        sort=sort,
        first=first,
        start=start,
        limit=limit,
    )
    return Items(items=Item.all_of(page.entries), total=page.total, before=page.before)


@router.get("/items/{id_}/copies")
def copies_of_an_item(served: Served, id_: int) -> list[Item]:
    """The other items in the item's group of duplicates."""
    return Item.all_of(served.library.browse().copies(served.item(id_).id, _MAX_COPIES))


@router.get("/items/{id_}")
def item(served: Served, id_: int) -> Item:
    return Item.of(served.item(id_))


@router.get("/sample")
def sample(served: Served, domain: str | None = None, limit: Limit = 12) -> list[Item]:
    """A few items of the library or of one domain, to start a search from."""
    return Item.all_of(served.library.browse().sample(domain, limit))


@router.get("/examples")
def examples(served: Served, label: str, limit: Limit = 4) -> list[Item]:
    """Typical items of a class, whose labels are not in doubt."""
    browser = served.library.browse()
    return Item.all_of(browser.examples(label, limit) if label in browser.classes else [])


@router.get("/groups")
def groups(served: Served, status: Status = "flagged", by_label: bool = True) -> Groups:
    """The largest groups of items with this status, by their given and suggested labels."""
    found = served.library.browse().groups(status, by_label=by_label)
    return Groups(groups=found[:_MAX_GROUPS], total=len(found))


@router.get("/overview")
def overview(served: Served) -> Overview:
    """The counts for each domain and class, and the confusions among the most confused classes."""
    browser = served.library.browse()
    found = browser.groups()
    flags = Counter[str]()
    for group in found:
        flags.update({str(group.label): group.items, str(group.suggested_label): group.items})
    confused = {name for name, _ in flags.most_common(_MAX_CONFUSED_CLASSES)}
    return Overview(
        tallies=browser.tallies(),
        confused_classes=sorted(confused),
        confusions=[group for group in found if {group.label, group.suggested_label} <= confused],
        findings=browser.findings(),
    )


@router.get("/duplicates")
def duplicates(served: Served, start: Start = 0, limit: Limit = 12) -> Duplicates:
    """A page of the groups of duplicates."""
    found, total = served.library.browse().duplicates(start, limit)
    copies = [
        Copies(
            items=Item.all_of(one.entries[:_MAX_COPIES]),
            total=len(one.entries),
            exact=one.exact,
            conflict=one.conflict,
            leak=one.leak,
        )
        for one in found
    ]
    return Duplicates(groups=copies, total=total)


@router.get("/other-sizes")
def other_sizes(served: Served, start: Start = 0, limit: Limit = 12) -> OtherSizes:
    """A page of the groups of 3D items that are one shape in several sizes."""
    found, total = served.library.browse().other_sizes(start, limit)
    groups = [Sizes(items=Item.all_of(one[:_MAX_COPIES]), total=len(one)) for one in found]
    return OtherSizes(groups=groups, total=total)


@router.get("/skipped")
def skipped(served: Served, start: Start = 0, limit: Limit = 20) -> SkippedFiles:
    """A page of the files that could not be read, with the reasons."""
    files = served.library.info().skipped
    page = files[start : start + limit]
    shown = [SkippedFile(path=printable(str(file.path)), reason=printable(file.reason)) for file in page]
    return SkippedFiles(files=shown, total=len(files))


@router.get("/map")
def map_of_the_space(served: Served) -> list[Dot]:
    """A sample of the items, laid out in two dimensions."""
    return served.library.browse().map()
