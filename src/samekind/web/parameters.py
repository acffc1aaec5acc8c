"""Refuses the parameters that a route would ignore, so that a mistyped filter does not seem to work."""

from collections import Counter
from collections.abc import Collection, Iterable

from fastapi import HTTPException, Request
from fastapi.dependencies.models import Dependant


async def check_query(request: Request) -> None:
    """Refuses a request with a query parameter that its route does not take, or with one given twice."""
    known = _query_names(request.scope["route"].dependant)
    check_names((name for name, _ in request.query_params.multi_items()), known, "parameter")


def check_names(given: Iterable[str], known: Collection[str], noun: str) -> None:
    """Raises a 422 error if a given name is unknown or repeated. The message calls the name a `noun`."""
    for name, count in Counter(given).items():
        if name not in known:
            offered = ", ".join(sorted(known)) or "none"
            raise HTTPException(422, f'There is no {noun} "{name}". This address takes: {offered}.')
        if count > 1:
            raise HTTPException(422, f'The {noun} "{name}" is given {count} times. Give it once.')


def _query_names(dependant: Dependant) -> set[str]:
    """The names of the query parameters of a route and of all its dependencies."""
    return {field.alias for field in dependant.query_params}.union(*map(_query_names, dependant.dependencies))
