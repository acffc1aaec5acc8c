"""Methods by name, and their settings from text."""

import dataclasses
import importlib
from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any, get_type_hints

from samekind.errors import InputError
from samekind.methods.method import Method

METHODS = {  # imported on use, since some need torch
    "consensus": "samekind.methods.consensus:Consensus",
    "roda": "samekind.methods.roda:RoDA",
    "rono": "samekind.methods.rono:RONO",
    "ce": "samekind.methods.baselines.cross_entropy:CrossEntropy",
    "none": "samekind.methods.baselines.untrained:Untrained",
}
DEFAULT_METHOD = "consensus"

_SWITCHES = {"true": True, "yes": True, "on": True, "1": True}
_SWITCHES |= {"false": False, "no": False, "off": False, "0": False}
_TYPES: dict[type, tuple[str, type]] = {
    bool: ("true or false", bool),
    int: ("a whole number", Integral),
    float: ("a number", Real),
}


def make_method(name: str, settings: Mapping[str, object] | None = None) -> Method:
    """A setting's value may be typed, or text as `--set` gives it.

    A method with a table of `PRESETS` also takes `preset`, which stands for several settings. Those that are
    given outright override it.
    """
    if name not in METHODS:
        raise InputError(f'There is no method "{name}". Choose one of: {", ".join(METHODS)}.')
    module, _, class_name = METHODS[name].partition(":")
    method_type = getattr(importlib.import_module(module), class_name)
    hints = get_type_hints(method_type)
    keys = [field.name for field in dataclasses.fields(method_type)]
    given = dict(settings or {})
    if presets := getattr(method_type, "PRESETS", None):
        keys.append("preset")
        if "preset" in given:
            given = {**_preset(given.pop("preset"), presets), **given}
    values = {}
    for key, value in given.items():
        if key not in keys:
            raise InputError(f'The method {name} has no setting "{key}". It has: {", ".join(keys)}.')
        values[key] = _typed(key, value, hints[key])
    method: Method = method_type(**values)
    return method


def _preset(name: object, presets: Mapping[str, Mapping[str, object]]) -> Mapping[str, object]:
    if not isinstance(name, str) or name not in presets:
        raise InputError(f"The setting preset is {name!r}. It must be {' or '.join(presets)}.")
    return presets[name]


def _typed(key: str, value: object, wanted: Any) -> object:
    if wanted not in _TYPES:
        return value
    description, accepted = _TYPES[wanted]
    try:
        if isinstance(value, str) and wanted is bool:
            return _SWITCHES[value.lower()]
        if isinstance(value, str | accepted):
            return wanted(value)
    except (KeyError, ValueError):
        pass
    raise InputError(f"The setting {key} is {value!r}. It must be {description}.")
