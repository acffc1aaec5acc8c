"""Picture files to upright RGB pixels."""

import math
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from samekind.formats.colours import to_rgb
from samekind.formats.files import is_lfs_pointer, open_regular
from samekind.formats.turns import about_to_take, holding_a_file
from samekind.formats.unreadable import UnreadableFile

MAX_PIXELS = 300_000_000
"""Half as much again as the largest phone cameras take. Such a picture needs 1.2 GB while it is read."""

MAX_SIDE = 1_000_000
"""Pillow spends eight bytes on each row, however narrow."""

_MOST_PIXELS_KEPT = 120_000_000
"""A larger picture is reduced as its colours are converted, since a second copy would take gigabytes."""

_MOST_BYTES = 2_500_000_000
"""For decoding one picture. Some formats reach this below `MAX_PIXELS`."""

_SUFFIXES_BY_DECODER = {
    "JPEG": (".jpg", ".jpeg", ".jpe", ".jfif", ".mpo"),
    "PNG": (".png", ".apng"),
    "WEBP": (".webp",),
    "GIF": (".gif",),
    "BMP": (".bmp",),
    "TIFF": (".tif", ".tiff"),
    "AVIF": (".avif",),
    "HEIF": (".heic", ".heif", ".hif"),
    "JPEG2000": (".jp2", ".j2k"),
    "PPM": (".ppm", ".pgm", ".pbm", ".pnm"),
}
SUFFIXES = [suffix for suffixes in _SUFFIXES_BY_DECODER.values() for suffix in suffixes]

_HEIF_SIGNATURES = (b"ftyphei", b"ftyphev", b"ftypmif1", b"ftypmsf1")

# Pillow keeps its decoders and its limit in globals. They are set once, here, so that threads only read them.
Image.init()
with suppress(ImportError):
    import pillow_heif

    pillow_heif.register_heif_opener()
if Image.MAX_IMAGE_PIXELS is not None:
    Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, MAX_PIXELS)
# glibc keeps freed blocks of up to 32 MB for the thread that had them, and Pillow's are 16 MB by default.
Image.core.set_block_size(128 * 2**20)  # type: ignore[attr-defined]

# The content chooses among these, whatever the suffix. Pillow's others include EPS, which runs Ghostscript.
_DECODERS = [decoder for decoder in _SUFFIXES_BY_DECODER if decoder in Image.OPEN]


@holding_a_file()
def read_image(path: Path, longest_side: int | None = None, *, least_side: int | None = None) -> Image.Image:
    """The file's first frame, upright and in RGB. Raises `UnreadableFile`. Safe to call from many threads.

    With `longest_side` it is shrunk to fit, and a JPEG is decoded several times faster.
    With `least_side`, only a JPEG is shrunk, as it is decoded, and no side falls below that.
    A picture of more than 120 megapixels always comes out halved.
    """
    image = _read(path, draft_size=longest_side or least_side)
    if longest_side is not None:
        image.thumbnail((longest_side, longest_side))
    return image


def _read(path: Path, draft_size: int | None) -> Image.Image:
    with open_regular(path) as file:
        try:
            image = _converted(_decode(file, draft_size))
            with suppress(Exception):  # a camera's faulty metadata is no reason to lose the picture
                ImageOps.exif_transpose(image, in_place=True)
            return image
        except UnreadableFile:
            raise
        except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
            raise UnreadableFile(
                f"the picture has more than {MAX_PIXELS // 10**6} megapixels; save a smaller copy"
            ) from error
        except UnidentifiedImageError as error:
            raise UnreadableFile(_why_unidentified(file)) from error
        except MemoryError as error:
            raise UnreadableFile("the picture does not fit in memory; save a smaller copy") from error
        except Exception as error:  # decoders report damage as anything from SyntaxError to IndexError
            raise UnreadableFile(f"the picture is truncated or damaged ({str(error).strip()})") from error


def _decode(file: BinaryIO, draft_size: int | None) -> Image.Image:
    image = Image.open(file, formats=_DECODERS)
    if image.width * image.height > MAX_PIXELS:
        raise Image.DecompressionBombError
    if max(image.size) > MAX_SIDE:
        raise UnreadableFile(f"the picture is more than {MAX_SIDE:,} pixels long; save a smaller copy")
    stored_pixels = image.width * image.height
    if draft_size is not None:
        image.draft(None, (draft_size, draft_size))
    # A progressive JPEG is held whole, however small it is to come out.
    pixels = stored_pixels if image.info.get("progressive") else image.width * image.height
    cost = _bytes_per_pixel(image)
    if cost * pixels > _MOST_BYTES:
        raise UnreadableFile(
            f"the picture has more than {_MOST_BYTES // cost // 10**6} megapixels, the limit for its format; "
            "save a smaller copy, or a PNG"
        )
    about_to_take(cost * pixels)
    image.load()
    return image


def _bytes_per_pixel(image: Image.Image) -> int:
    """The measured peak. Most decoders need no more than the picture and one copy of it."""
    peaks = {"WEBP": 17, "AVIF": 12, "JPEG2000": 4 + 5 * len(image.getbands())}
    return peaks.get(image.format or "", 8)


def _converted(image: Image.Image) -> Image.Image:
    """In RGB, and still with its orientation."""
    rgb = to_rgb(image, math.ceil(math.sqrt(image.width * image.height / _MOST_PIXELS_KEPT)))
    with suppress(Exception):
        rgb.getexif()[ExifTags.Base.Orientation] = image.getexif()[ExifTags.Base.Orientation]
    return rgb


def _why_unidentified(file: BinaryIO) -> str:
    file.seek(0)
    start = file.read(64)
    if start[4:].startswith(_HEIF_SIGNATURES) and "HEIF" not in _DECODERS:
        return "HEIC pictures need an extra package: pip install pillow-heif"
    if is_lfs_pointer(start):
        return "the file is a Git LFS pointer; fetch the picture with git lfs pull"
    return "the file is damaged, or is not a picture in a format that is read"
