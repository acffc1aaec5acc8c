"""Reads NumPy arrays that list points. Nothing is unpickled."""

import math
from typing import Any, BinaryIO

import numpy as np
from numpy.lib import format as npy_format

from samekind.formats.limits import check_counts
from samekind.formats.readers import binary
from samekind.formats.shape import Shape
from samekind.formats.unreadable import UnreadableFile

# This leaves room for a position, a colour, a normal and a few labels. Wider arrays are pictures or features.
_MAX_COLUMNS = 12


def read(file: BinaryIO) -> Shape:
    """The points of an array that has x, y and z fields, or the shape (N, 3), (N, 3 + more) or (3, N)."""
    version = npy_format.read_magic(file)
    read_header = npy_format.read_array_header_1_0 if version == (1, 0) else npy_format.read_array_header_2_0
    shape, fortran_order, dtype = read_header(file)
    if dtype.hasobject:
        raise UnreadableFile("the array holds pickled objects; save the points as an (N, 3) array of numbers")
    sides = [side for side in shape if side != 1]

    field_by_name = {name.lower(): name for name in dtype.names or () if _is_number(dtype[name])}
    if {"x", "y", "z"} <= field_by_name.keys():
        check_counts(points=math.prod(shape))
        fields = [field_by_name[axis] for axis in "xyz"]
        return Shape(binary.read_points(file, dtype, math.prod(shape), fields))
    if _is_number(dtype) and len(sides) == 2:
        rows, columns = sides
        if columns == 3 or 3 < columns < min(rows, _MAX_COLUMNS + 1):
            return _read_table(file, dtype, count=rows, width=columns, axis_by_axis=fortran_order)
        if rows == 3:
            return _read_table(file, dtype, count=columns, width=3, axis_by_axis=not fortran_order)
    raise UnreadableFile(
        f"an array of shape {shape} and type {dtype.name} is not a list of points; "
        "save each cloud as an (N, 3) array of numbers"
    )


def _is_number(dtype: np.dtype[Any]) -> bool:
    return dtype.kind in "iuf"


def _read_table(file: BinaryIO, number: np.dtype[Any], count: int, width: int, axis_by_axis: bool) -> Shape:
    """The first three of `width` numbers of each point. With `axis_by_axis`, all x come before any y."""
    check_counts(points=count)
    binary.require_bytes(file, count * width * number.itemsize)
    points = np.empty((count, 3))
    if axis_by_axis:
        for axis in range(3):
            for rows, block in binary.record_blocks(file, number, count):
                points[rows, axis] = block
    else:
        for rows, block in binary.record_blocks(file, np.dtype((number, width)), count):
            points[rows] = block[:, :3]
    return Shape(points)
