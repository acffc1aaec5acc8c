"""Reads PLY, in ASCII or in binary of either byte order, as a mesh or, without faces, as a point cloud."""

from dataclasses import dataclass, field
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from samekind.formats.limits import check_counts
from samekind.formats.readers import binary, text
from samekind.formats.readers.polygons import Polygons
from samekind.formats.shape import Shape
from samekind.formats.unreadable import UnreadableFile

_TYPES = {
    "char": "i1", "short": "i2", "int": "i4", "uchar": "u1", "ushort": "u2", "uint": "u4",
    "int8": "i1", "int16": "i2", "int32": "i4", "int64": "i8",
    "uint8": "u1", "uint16": "u2", "uint32": "u4", "uint64": "u8",
    "float": "f4", "double": "f8", "float16": "f2", "float32": "f4", "float64": "f8",
}  # fmt: skip
"""The NumPy code of each number type that a header may name."""
_RECORDS_AT_ONCE = 20_000


@dataclass(frozen=True)
class _Property:
    """One field of an element's records: a number, or a list of numbers."""

    name: str
    type: np.dtype[Any]
    length_type: np.dtype[Any] | None = None
    """The type of a list's length, or None for a single number."""


@dataclass(frozen=True)
class _Element:
    """One section of the data, such as the vertices or the faces, with `count` records."""

    name: str
    count: int
    properties: list[_Property] = field(default_factory=list)

    def position(self, *names: str) -> int:
        """The position of the first property that has one of these names."""
        for position, candidate in enumerate(self.properties):
            if candidate.name in names:
                return position
        raise UnreadableFile(f"its {self.name} element has no {names[0]}; export it as a plain PLY")

    def corner_list(self) -> int:
        """The position of the property that lists a face's vertex indices."""
        return self.position("vertex_indices", "vertex_index")


def read(file: BinaryIO) -> Shape:
    is_ascii, elements = _header(file)
    check_counts(points=_count("vertex", elements), faces=_count("face", elements))
    while elements and elements[-1].name not in ("vertex", "face"):
        elements.pop()
    return _read_ascii(file, elements) if is_ascii else _read_binary(file, elements)


def has_faces(file: BinaryIO) -> bool:
    return _count("face", _header(file)[1]) > 0


def _count(name: str, elements: list[_Element]) -> int:
    """The number of records in the elements of this name."""
    return sum(element.count for element in elements if element.name == name)


def _header(file: BinaryIO) -> tuple[bool, list[_Element]]:
    """Whether the data is ASCII, and the elements that have records. The file is left at the data."""
    if b"ply" not in file.read(32).replace(b"\0", b"").lower():
        raise UnreadableFile("the file does not start like a PLY; export it again")
    file.seek(0)
    encoding = "ascii"
    elements: list[_Element] = []

    def number_type(name: str) -> np.dtype[Any]:
        return np.dtype((">" if encoding == "binary_big_endian" else "<") + _TYPES[name])

    for words in text.header_words(file, "end_header"):
        match words:
            case ["format", name, *_]:
                encoding = name
            case ["element", name, count]:
                elements.append(_Element(name, int(count)))
            case ["property", "list", length_type, item_type, name]:
                elements[-1].properties.append(
                    _Property(name, number_type(item_type), number_type(length_type))
                )
            case ["property", item_type, name, *_]:
                elements[-1].properties.append(_Property(name, number_type(item_type)))
    return encoding == "ascii", [element for element in elements if element.count]


def _read_ascii(file: BinaryIO, elements: list[_Element]) -> Shape:
    lines = text.lines(file)
    vertices, polygons = np.empty((0, 3)), Polygons()
    for element in elements:
        if element.name == "vertex":
            columns = [_column(element, element.position(axis)) for axis in "xyz"]
            vertices = text.read_points(lines, element.count, columns)
        elif element.name == "face":
            polygons = text.read_polygons(lines, element.count, _column(element, element.corner_list()))
        else:
            for _ in text.batches(lines, element.count):
                pass
    return polygons.to_shape(vertices)


def _column(element: _Element, position: int) -> int:
    """The column of a property in an ASCII row, which is fixed only if no list comes before it."""
    if any(earlier.length_type is not None for earlier in element.properties[:position]):
        raise UnreadableFile(
            f"a list comes before the geometry of each {element.name}; save it as binary PLY"
        )
    return position


def _read_binary(file: BinaryIO, elements: list[_Element]) -> Shape:
    vertices, polygons = np.empty((0, 3)), Polygons()
    for element in elements:
        if element.name == "vertex":
            if any(prop.length_type is not None for prop in element.properties):
                raise UnreadableFile("its vertices hold lists; export it as a plain PLY")
            record = np.dtype([(str(index), prop.type) for index, prop in enumerate(element.properties)])
            fields = [str(element.position(axis)) for axis in "xyz"]
            vertices = binary.read_points(file, record, element.count, fields)
        elif element.properties:
            wanted = element.corner_list() if element.name == "face" else 0
            for start in range(0, element.count, _RECORDS_AT_ONCE):
                count = min(_RECORDS_AT_ONCE, element.count - start)
                values, lengths = _read_property(file, element.properties, wanted, count)
                if element.name == "face":
                    polygons.add(values.astype(np.int64), lengths)
    return polygons.to_shape(vertices)


def _read_property(
    file: BinaryIO, properties: list[_Property], wanted: int, count: int
) -> tuple[NDArray[Any], NDArray[np.int64]]:
    """One property of the next `count` records: its values in one array, and how many each record has."""
    start = file.tell()
    first = _record(file, properties)
    lengths = [len(data) // prop.type.itemsize for prop, data in zip(properties, first, strict=True)]
    layout: list[tuple[Any, ...]] = []
    for position, (prop, length) in enumerate(zip(properties, lengths, strict=True)):
        if prop.length_type is not None:
            layout.append((f"length{position}", prop.length_type))
        layout.append((f"values{position}", prop.type, (length,)))
    record = np.dtype(layout)

    # Nearly always every record is laid out like the first, and then NumPy reads them all at once.
    file.seek(start)
    if count * record.itemsize <= min(binary.bytes_left(file), 4 * binary.BLOCK_BYTES):
        records = np.frombuffer(file.read(count * record.itemsize), record)
        lists = [position for position, prop in enumerate(properties) if prop.length_type is not None]
        if all((records[f"length{position}"] == lengths[position]).all() for position in lists):
            return records[f"values{wanted}"].ravel(), np.full(count, lengths[wanted], dtype=np.int64)

    file.seek(start)
    pieces = [_record(file, properties)[wanted] for _ in range(count)]
    item = properties[wanted].type
    return np.frombuffer(b"".join(pieces), item), np.fromiter(map(len, pieces), np.int64) // item.itemsize


def _record(file: BinaryIO, properties: list[_Property]) -> list[bytes]:
    """The bytes of each property's values in the next record."""
    values = []
    for prop in properties:
        length = 1
        if prop.length_type is not None:
            length_bytes = binary.read_exactly(file, prop.length_type.itemsize)
            length = int.from_bytes(length_bytes, "big" if prop.length_type.str[0] == ">" else "little")
        values.append(binary.read_exactly(file, length * prop.type.itemsize))
    return values
