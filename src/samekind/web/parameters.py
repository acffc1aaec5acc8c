"""Refuses the parameters that a route would ignore, so that a mistyped filter does not seem to work."""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import get_args, get_origin

from fastapi import HTTPException, Request
from fastapi.dependencies.models import Dependant


async def check_query(request: Request) -> None:
    """Refuses a query parameter that the route does not take, or one that is repeated and is no list."""
    known = _query_types(request.scope["route"].dependant)
    lists = [name for name, type_ in known.items() if list in map(get_origin, (type_, *get_args(type_)))]
    check_names((name for name, _ in request.query_params.multi_items()), known, "parameter", lists)


def check_names(given: Iterable[str], known: Collection[str], noun: str, repeatable: Collection[str]) -> None:
    """Raises a 422 error if a given name is unknown or wrongly repeated. The message calls it a `noun`."""
    for name, count in Counter(given).items():
        if name not in known:
            offered = ", ".join(sorted(known)) or "none"
            raise HTTPException(422, f'There is no {noun} "{name}". This address takes: {offered}.')
        if count > 1 and name not in repeatable:
            raise HTTPException(422, f'The {noun} "{name}" is given {count} times. Give it once.')


def _query_types(dependant: Dependant) -> dict[str, object]:
    """The type of each query parameter of a route and of all its dependencies, by name."""
    types: dict[str, object] = {field.alias: field.field_info.annotation for field in dependant.query_params}
    for dependency in dependant.dependencies:
        types |= _query_types(dependency)
    return types
