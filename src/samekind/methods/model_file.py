"""A `Model` on disk: an uncompressed ZIP archive of JSON and safetensors files, which hold no code.

| member | holds |
|---|---|
| `model.json` | `format`, `version`, and the values of `_VALUES` |
| `verdicts.safetensors` | the arrays of `_ARRAYS`, with a row for each fitted item |
| `space.safetensors` | the space, as in a library |
| `noise.safetensors` | the model of the label noise, if the method keeps one |
"""

import json
import os
import zipfile
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from samekind.errors import InputError
from samekind.methods.noise import NoiseModel
from samekind.methods.spaces import load_space, save_space
from samekind.methods.tables import Columns

_FORMAT = "samekind model"
_VERSION = 1

_RECORD = "model.json"
_VERDICTS = "verdicts.safetensors"
_SPACE = "space.safetensors"
_NOISE = "noise.safetensors"

_VALUES = {
    "classes": "classes",
    "domains": "domains",
    "suggested_labels": "suggested_labels",
    "alternative_labels": "alternative_labels",
    "estimated_noise": "estimated_noise",
    "noise_range": "noise_range",
    "calibration_spread": "calibration_spread",
    "scorer_weights": "scorer_weights",
    "block_weights": "block_weights",
    "accuracy": "accuracy",
    "indistinguishable": "indistinguishable",
    "caveat": "caveat",
}
"""Each key of the JSON, and then the model's field that it holds. Only the field may be renamed."""

_ARRAYS = {"beliefs": "beliefs", "p_wrong": "p_wrong", "flagged": "flagged", "labels": "_labels"}
"""Each array's key on disk, and then the model's field that it holds."""


def write_model(file: Path, fields: Mapping[str, Any], overwrite: bool) -> None:
    """Write a model's fields, whole or not at all. Only an earlier model is replaced without `overwrite`."""
    record = {"format": _FORMAT, "version": _VERSION} | {key: fields[name] for key, name in _VALUES.items()}
    record |= {"parts": fields["_columns"].parts, "parts_by_width": fields["_columns"].by_width}
    text = json.dumps(record, default=_python_scalar)
    try:
        if file.exists() and file.stat().st_size and not (overwrite or _is_model(file)):
            raise InputError(
                f"{file} may hold someone's work, and is not overwritten. "
                "Name another file, or pass overwrite=True."
            )
        target = file.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".samekind-", dir=target.parent) as folder:
            _write_archive(Path(folder), text, fields).replace(target)
    except OSError as error:
        raise InputError(f"{file} cannot be written ({error.strerror}), and is as it was.") from error


def read_model(file: Path) -> dict[str, Any]:
    """The fields of the model that `write_model` wrote. Any other file raises `InputError`."""
    try:
        with zipfile.ZipFile(file) as archive, TemporaryDirectory(prefix="samekind-") as folder:
            record = _record(archive)
            if record["version"] > _VERSION:
                raise InputError(
                    f"{file} is a model of version {record['version']}, and this samekind reads up to "
                    f"version {_VERSION}. Upgrade samekind."
                )
            arrays = load_file(archive.extract(_VERDICTS, folder))
            fields = {name: np.array(arrays[key]) for key, name in _ARRAYS.items()}
            return fields | _values(record) | _parts(archive, folder)
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"{file} cannot be read ({error.strerror}). Check the path.") from error
    except (zipfile.BadZipFile, SafetensorError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"{file} is damaged, or is no file that `Model.save` wrote ({error}).") from error


def _write_archive(folder: Path, record: str, fields: Mapping[str, Any]) -> Path:
    """Write the members into an empty folder, and then their archive, whose path is returned."""
    (folder / _RECORD).write_text(record, encoding="ascii")
    save_file({key: np.ascontiguousarray(fields[name]) for key, name in _ARRAYS.items()}, folder / _VERDICTS)
    save_space(fields["space"], folder / _SPACE)
    if fields["noise"] is not None:
        fields["noise"].save(folder / _NOISE)
    members = sorted(folder.iterdir())
    with (folder / "model.zip").open("xb") as output:
        with zipfile.ZipFile(output, "w") as archive:
            for member in members:
                archive.write(member, member.name)
        output.flush()
        os.fsync(output.fileno())  # or a power cut could lose both this model and the one that it replaces
    return folder / "model.zip"


def _record(archive: zipfile.ZipFile) -> dict[str, Any]:
    """The archive's `model.json`. A compressed member could unpack to any size, so it is refused."""
    if any(member.compress_type != zipfile.ZIP_STORED for member in archive.infolist()):
        raise ValueError("it is compressed")
    record: dict[str, Any] = json.loads(archive.read(_RECORD))
    if record["format"] != _FORMAT:
        raise ValueError("it is of another format")
    return record


def _is_model(file: Path) -> bool:
    try:
        with zipfile.ZipFile(file) as archive:
            _record(archive)
    except (zipfile.BadZipFile, KeyError, TypeError, ValueError):
        return False
    return True


def _values(record: Mapping[str, Any]) -> dict[str, Any]:
    """The fields that the JSON holds. JSON has no tuples, so a list inside a list is read as one."""
    fields = {name: record[key] for key, name in _VALUES.items()}
    for name, value in fields.items():
        if isinstance(value, list):
            fields[name] = list(_as_tuples(value))
    fields["noise_range"] = _as_tuples(fields["noise_range"])
    return fields | {"_columns": Columns(tuple(record["parts"]), record["parts_by_width"])}


def _parts(archive: zipfile.ZipFile, folder: str) -> dict[str, Any]:
    """The space and the noise model, which are unpacked into the folder to be read."""
    has_noise = _NOISE in archive.namelist()
    return {
        "space": load_space(Path(archive.extract(_SPACE, folder))),
        "noise": NoiseModel.load(Path(archive.extract(_NOISE, folder))) if has_noise else None,
    }


def _as_tuples(value: Any) -> Any:
    return tuple(map(_as_tuples, value)) if isinstance(value, list) else value


def _python_scalar(value: object) -> object:
    """A NumPy number as JSON can hold it. A name of any other type raises `InputError`."""
    if isinstance(value, np.integer | np.floating | np.bool_):
        return value.item()
    raise InputError(
        f"The class or domain {value!r} cannot be saved. Name them by text, numbers or tuples of those."
    )
