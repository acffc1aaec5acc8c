"""Checks the arguments of public calls against their annotations, so that a wrong type is an `InputError`.

Only types are checked here. Values, such as the range of a number, are left to the code that uses them.
"""

import inspect
import io
import os
import reprlib
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from functools import cache, wraps
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import Any, BinaryIO, Literal, ParamSpec, TypeVar, Union, get_args, get_origin, get_type_hints

import numpy as np

from samekind.errors import InputError

P = ParamSpec("P")
T = TypeVar("T")

_NAMES: dict[object, str] = {
    NoneType: "None",
    bool: "True or False",
    int: "a whole number",
    float: "a number",
    str: "a string",
    bytes: "bytes",
    object: "anything",
    os.PathLike: "a path",
    BinaryIO: "a file opened in binary mode",
    Callable: "a function",
    np.ndarray: "an array",
}


def checked(function: Callable[P, T]) -> Callable[P, T]:
    """The function, refusing any argument that does not have the type of its annotation.

    >>> @checked
    ... def first(names: list[str], count: int = 1) -> list[str]:
    ...     return names[:count]
    >>> first(["cup", "pen"], count="2")
    Traceback (most recent call last):
    samekind.errors.InputError: first() takes a whole number as `count`, and was given '2' (str).
    """
    return _checking(function, cache(lambda: get_type_hints(function)))


def checked_as(**hints: Any) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """A decorator that checks only these parameters, for a function that checks the others itself."""
    return lambda function: _checking(function, lambda: hints)


def checked_methods(*, besides: Container[str] = ()) -> Callable[[type[T]], type[T]]:
    """A decorator that applies `checked` to a class's public methods, including those that it inherits.

    The methods in `besides` check their own arguments.
    """

    def decorate(cls: type[T]) -> type[T]:
        for name in dir(cls):
            method = inspect.getattr_static(cls, name)
            if inspect.isfunction(method) and not name.startswith("_") and name not in besides:
                setattr(cls, name, checked(method))
        return cls

    return decorate


def _checking(function: Callable[P, T], hints_of: Callable[[], Mapping[str, Any]]) -> Callable[P, T]:
    signature = inspect.signature(function)
    name = function.__qualname__.split(".")[0] if function.__name__ == "__init__" else function.__name__

    @wraps(function)
    def checking(*arguments: P.args, **keywords: P.kwargs) -> T:
        try:
            bound = signature.bind(*arguments, **keywords)
        except TypeError:
            return function(*arguments, **keywords)  # which raises Python's own message
        hints = hints_of()
        for parameter, value in bound.arguments.items():
            if parameter not in hints:
                continue
            value = bound.arguments[parameter] = _rereadable(value, hints[parameter])
            if not _matches(value, hints[parameter]):
                raise InputError(
                    f"{name}() takes {_described(hints[parameter])} as `{parameter}`, and was given "
                    f"{_shown(value)}."
                )
        return function(*bound.args, **bound.kwargs)

    return checking


def _origin(hint: Any) -> Any:
    """The type without its parameters. An alias made by a `type` statement gives what it stands for."""
    origin = get_origin(hint) or hint
    return _origin(origin.__value__) if hasattr(origin, "__value__") else origin


def _alternatives(hint: Any) -> tuple[Any, ...]:
    return get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)


def _rereadable(value: Any, hint: Any) -> Any:
    """The value, or else a list of its entries if checking them might use it up, as it would a generator.

    The list ends at the first entry of a wrong type.
    """
    wanted = next((one for one in _alternatives(hint) if get_origin(one) is Iterable), None)
    if wanted is None or not _has_entries(value) or hasattr(value, "__array__"):
        return value
    if any(_matches(value, one) for one in _alternatives(hint) if one is not wanted):
        return value
    entries = []
    for entry in value:
        entries.append(entry)
        if not _matches(entry, get_args(wanted)[0]):
            break
    return entries


def _has_entries(value: object) -> bool:
    """Whether the value can be iterated, and is neither text nor a file."""
    if isinstance(value, str | bytes | io.IOBase) or getattr(value, "ndim", None) == 0:
        return False
    return isinstance(value, Iterable) or (hasattr(value, "__getitem__") and hasattr(value, "__len__"))


def _matches(value: Any, hint: Any) -> bool:
    """Whether the value has the type. numpy's numbers count as Python's, and a string is no list."""
    origin, parts = _origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        return any(_matches(value, part) for part in parts)
    if origin is Literal:
        return isinstance(value, tuple(map(type, parts)))
    if origin is Any or not isinstance(origin, type):
        return True
    if origin is bool:
        return isinstance(value, Integral | np.bool_) and value in (0, 1)
    if origin in (int, float):
        return isinstance(value, Integral if origin is int else Real) and not isinstance(value, bool)
    if origin is BinaryIO:
        return (hasattr(value, "read") or hasattr(value, "write")) and not hasattr(value, "encoding")
    if parts and issubclass(origin, Mapping):
        return isinstance(value, Mapping) and all(
            _matches(key, parts[0]) and _matches(one, parts[1]) for key, one in value.items()
        )
    if _is_list(hint):
        if not _has_entries(value) or isinstance(value, Iterator):
            return False
        return parts[0] is object or all(_matches(one, parts[0]) for one in value)
    return isinstance(value, origin)


def _is_list(hint: Any) -> bool:
    """Whether the type is a list, a set or the like, with one type for all that it holds."""
    origin = get_origin(hint)
    return isinstance(origin, type) and issubclass(origin, Iterable) and len(get_args(hint)) == 1


def _described(hint: Any) -> str:
    """The type in words, such as "a whole number or None"."""
    origin, parts = _origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        return " or ".join(dict.fromkeys(map(_described, parts)))
    if origin is Literal:
        return " or ".join(map(repr, parts))
    if hint is Iterable:
        return "a list"
    if origin in _NAMES:
        return _NAMES[origin]
    if parts and issubclass(origin, Mapping):
        return f"a dict (each key {_described(parts[0])}, each value {_described(parts[1])})"
    if _is_list(hint):
        return f"a list (each entry {_described(parts[0])})"
    return f"{'an' if origin.__name__[0] in 'AEIOU' else 'a'} {origin.__name__}"


def _shown(value: object) -> str:
    """The start of a plain value with its type, or only the type of any other."""
    if value is None:
        return "None"
    if isinstance(value, str | bytes | Real | list | tuple | dict | set):
        return f"{reprlib.repr(value)} ({type(value).__name__})"
    return f"an object of type {type(value).__name__}"
