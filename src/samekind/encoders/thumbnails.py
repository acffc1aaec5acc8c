"""A small picture of any item."""

import io
from pathlib import Path

from samekind.encoders.shapes import HEADINGS, read_upright, view
from samekind.formats import is_shape, read_image


def thumbnail(path: Path, size: int) -> bytes:
    """A JPEG with no side longer than `size`. Raises `UnreadableFile`."""
    image = view(read_upright(path), HEADINGS[0], size) if is_shape(path) else read_image(path, size)
    image.info.clear()  # thumbnails end up in reports that are passed around
    jpeg = io.BytesIO()
    image.save(jpeg, "JPEG", quality=80)
    return jpeg.getvalue()
