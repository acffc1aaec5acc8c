"""Saving a query that is held in memory as a temporary file, so that it is read as any file is."""

import io
import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO, TypeAlias, TypeGuard

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image

from samekind.collection.manifests.frames import DataFrame
from samekind.errors import InputError
from samekind.formats import UnreadableFile, is_shape
from samekind.formats.colours import to_rgb
from samekind.formats.image_files import MAX_PIXELS

InMemory: TypeAlias = Image.Image | NDArray[Any] | bytes | bytearray | memoryview | BinaryIO
"""A PIL image, an array of pixels or points, or a file's content as bytes or as a binary stream."""

_MOST_CHANNELS = 4
_MOST_VALUES_OF_A_POINT = 12
"""An array of floats with up to this many columns is a list of points, as it is in a .npy file."""


def is_in_memory(content: object) -> TypeGuard[InMemory]:
    if isinstance(content, Image.Image | np.ndarray | bytes | bytearray | memoryview):
        return True
    return callable(getattr(content, "read", None)) and not isinstance(content, io.TextIOBase)


def each_of(given: Any) -> Iterable[Any]:
    """The members of a collection of queries, nothing for None, and any other value on its own.

    An array is a collection only if it holds paths or other objects.

    >>> each_of("a.jpg"), each_of(["a.jpg", "b.jpg"]), len(each_of(np.zeros((8, 8, 3))))
    (['a.jpg'], ['a.jpg', 'b.jpg'], 1)
    """
    if given is None:
        return []
    if isinstance(given, np.ndarray):
        is_collection = given.ndim == 1 and given.dtype.kind in "OU"
    else:
        is_one = isinstance(given, str | os.PathLike | io.IOBase | Mapping | DataFrame) or is_in_memory(given)
        is_collection = isinstance(given, Iterable) and not is_one
    return given if is_collection else [given]


def default_name(content: InMemory) -> str:
    """What to call content that was given without a name. An open file goes by its own."""
    if isinstance(content, Image.Image):
        return "The image"
    if isinstance(content, np.ndarray):
        return "The array"
    name = getattr(content, "name", None)
    return Path(name).name if isinstance(name, str) else "The file"


@contextmanager
def as_file(content: InMemory, name: str) -> Iterator[Path]:
    """Save the content as a temporary file. Of its name, only the suffix of a 3D format is used."""
    with TemporaryDirectory(prefix="samekind-") as folder:
        path = Path(folder, "query")
        if isinstance(content, np.ndarray) and _holds_points(content):
            np.save(path := path.with_suffix(".npy"), content, allow_pickle=False)
        elif isinstance(content, np.ndarray):
            _save_picture(_picture_of(content), path)
        elif isinstance(content, Image.Image):
            _save_picture(content, path)
        else:
            stream = io.BytesIO(content) if isinstance(content, bytes | bytearray | memoryview) else content
            if is_shape(Path(name)):
                path = path.with_suffix(Path(name).suffix)
            with path.open("wb") as file:
                shutil.copyfileobj(stream, file)
        yield path


def _save_picture(image: Image.Image, path: Path) -> None:
    """Save the pixels without loss, and with the orientation that a camera gave them."""
    if not 0 < image.width * image.height <= MAX_PIXELS:
        raise UnreadableFile(f"a picture must have from 1 pixel to {MAX_PIXELS // 10**6} megapixels")
    try:
        image.load()
        rgb = to_rgb(image)
    except (ValueError, AssertionError) as error:  # Pillow's ways to say that the image's file is closed
        raise UnreadableFile(f"its pixels cannot be loaded ({error}); keep its file open") from error
    exif = Image.Exif()
    if (orientation := image.getexif().get(ExifTags.Base.Orientation)) in range(2, 9):
        exif[ExifTags.Base.Orientation] = orientation
    rgb.save(path, "PNG", compress_level=0, exif=exif, icc_profile=None)


def _holds_points(array: NDArray[Any]) -> bool:
    if array.ndim != 2 or array.dtype.kind not in "iuf":
        return False
    rows, columns = array.shape
    is_narrow = 3 < columns <= _MOST_VALUES_OF_A_POINT and rows > _MOST_VALUES_OF_A_POINT
    return bool(columns == 3 or (is_narrow and array.dtype.kind == "f"))


def _picture_of(array: NDArray[Any]) -> Image.Image:
    """The picture in an array of (height, width), (height, width, channels) or (channels, height, width)."""
    pixels = array
    if pixels.ndim == 3 and pixels.shape[0] <= _MOST_CHANNELS < pixels.shape[2]:
        pixels = np.moveaxis(pixels, 0, 2)
    if pixels.ndim == 3 and pixels.shape[2] == 1:
        pixels = pixels[:, :, 0]
    has_picture_shape = pixels.ndim == 2 or (pixels.ndim == 3 and pixels.shape[2] <= _MOST_CHANNELS)
    if not has_picture_shape or pixels.size == 0 or pixels.dtype.kind not in "biuf":
        raise InputError(
            f"An array of shape {array.shape} and type {array.dtype.name} is not one picture or point cloud. "
            "Give pixels as (height, width) or (height, width, 3), or points as (N, 3)."
        )
    if pixels.dtype == np.uint8:
        return Image.fromarray(pixels)
    if pixels.ndim == 2:
        return Image.fromarray(pixels.astype(np.float32))  # `to_rgb` finds its range, as for a file
    darkest, brightest = pixels.min(), pixels.max()
    whites = (1, 255, 4095, 65535) if pixels.dtype == np.uint16 else (1, 255)
    # Resizing floats overshoots their range a little.
    white = next((white for white in whites if -0.1 * white <= darkest and brightest <= 1.1 * white), None)
    if white is None or (white > 1 and brightest < 3 and pixels.dtype.kind == "f"):
        raise InputError(
            f"The array's values run from {darkest:.3g} to {brightest:.3g}. Colours must run from 0 to 1, or "
            "from 0 to 255. Give the picture as it was before it was normalised."
        )
    return Image.fromarray(np.rint(np.clip(pixels * (255 / white), 0, 255)).astype(np.uint8))
