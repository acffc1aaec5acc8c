"""Reads a picture file as upright RGB pixels."""

import math
import os
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from PIL import ExifTags, Image, ImageOps, TiffImagePlugin, UnidentifiedImageError

from samekind.formats import deep_colour
from samekind.formats.colours import to_rgb
from samekind.formats.memory_lock import limiting_memory, reserve_memory
from samekind.formats.opening import open_regular, refuse_lfs_pointer
from samekind.formats.repairs import repaired
from samekind.formats.unreadable import UnreadableFile

MAX_PIXELS = 300_000_000
"""The most pixels in a picture: half as many again as the largest phone cameras take. These need 1.2 GB."""

MAX_SIDE = 1_000_000
"""The longest side of a picture in pixels. Pillow spends eight bytes on each row, however narrow it is."""

_MAX_PIXELS_KEPT = 120_000_000
"""A larger picture is reduced as its colours are converted, since a second copy would take gigabytes."""

_MAX_DECODING_BYTES = 2_500_000_000
"""The most memory for decoding one picture. Some formats reach this below `MAX_PIXELS`."""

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
"""The picture formats that are read, by Pillow's name for each. A new one needs only a line here."""
SUFFIXES = [suffix for suffixes in _SUFFIXES_BY_DECODER.values() for suffix in suffixes]

_ENDINGS = {"JPEG": b"\xff\xd9", "MPO": b"\xff\xd9", "PNG": b"IEND\xaeB`\x82"}
"""How a whole file of each of these formats ends."""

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
# Pillow knows a 16-bit WhiteIsZero TIFF only in the other byte order. `to_rgb` inverts both.
TiffImagePlugin.OPEN_INFO.setdefault((TiffImagePlugin.MM, 0, (1,), 1, (16,), ()), ("I;16B", "I;16B"))

# The content chooses among these, whatever the suffix. Pillow's others include EPS, which runs Ghostscript.
_DECODERS = [decoder for decoder in _SUFFIXES_BY_DECODER if decoder in Image.OPEN]


class Picture(NamedTuple):
    """A decoded picture, which may have been shrunk, and the number of pixels that its file holds."""

    image: Image.Image
    stored_pixels: int


@limiting_memory()
def read_image(path: Path, longest_side: int | None = None, *, least_side: int | None = None) -> Image.Image:
    """The first frame of a picture file, upright and in RGB.

    With `longest_side`, the picture is shrunk to fit, and a JPEG is decoded several times faster. With
    `least_side`, only a JPEG is shrunk, as it is decoded, and no side falls below that. A picture of more
    than 120 megapixels always comes out halved.

    Raises `UnreadableFile`. It is safe to call from many threads.

    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     path = Path(folder, "grey.png")
    ...     Image.new("L", (400, 200), 128).save(path)
    ...     image = read_image(path, longest_side=100)
    >>> image.mode, image.size, image.getpixel((0, 0))
    ('RGB', (100, 50), (128, 128, 128))
    """
    image = read_picture(path, longest_side or least_side).image
    if longest_side is not None:
        image.thumbnail((longest_side, longest_side))
    return image


def suffix_of(content: bytes) -> str | None:
    """The usual suffix of a picture with this content, or None if it starts like no format that is read.

    >>> suffix_of(b"GIF89a"), suffix_of(b"%PDF-1.7")
    ('.gif', None)
    """
    for decoder in _DECODERS:
        _, accepts = Image.OPEN[decoder]
        if accepts and accepts(content[:16]):
            return _SUFFIXES_BY_DECODER[decoder][0]
    return None


def check_picture(path: Path) -> None:
    """Raise `UnreadableFile` for a file that is no picture or is past a limit, or a truncated JPEG or PNG.

    Only a file whose header or ending is suspect is decoded, so other damage shows when the file is read.

    >>> check_picture(Path("missing.png"))
    Traceback (most recent call last):
    samekind.formats.unreadable.UnreadableFile: the file does not exist
    """
    with open_regular(path) as file, suppress(Exception):  # `read_picture` gives the reason
        image = Image.open(file, formats=_DECODERS)
        _decoding_bytes(image)
        ending = _ENDINGS.get(image.format or "", b"")
        file.seek(-len(ending), os.SEEK_END)
        if file.read() == ending:
            return
    read_picture(path, least_side=32)


@limiting_memory()
def read_picture(path: Path, least_side: int | None = None) -> Picture:
    """What `read_image` gives for this `least_side`, together with the picture's size in its file.

    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     Image.new("L", (400, 200)).save(Path(folder, "black.jpg"))
    ...     picture = read_picture(Path(folder, "black.jpg"), least_side=100)
    >>> picture.image.size, picture.stored_pixels
    ((200, 100), 80000)
    """
    with open_regular(path) as file:
        try:
            refuse_lfs_pointer(file, "the picture")
            image, stored_pixels = _decode_or_repair(file, least_side)
            image = _to_rgb_with_orientation(image)
            with suppress(Exception):  # a camera's faulty metadata is no reason to lose the picture
                ImageOps.exif_transpose(image, in_place=True)
            return Picture(image, stored_pixels)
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


def _decode_or_repair(file: BinaryIO, draft_size: int | None) -> Picture:
    """The decoded picture. A file that Pillow refuses is decoded again without its harmless faults."""
    try:
        return _decode(file, draft_size)
    except UnreadableFile:
        raise
    except (OSError, SyntaxError, ValueError) as error:
        refusal = error.with_traceback(None)  # the traceback holds on to the half-decoded pixels
    with suppress(OSError, SyntaxError, ValueError):
        if sound := repaired(file, lambda copy: _decode(copy, None).image):
            return _decode(sound, draft_size)
    try:
        raise refusal
    finally:
        del refusal  # its new traceback holds this frame, and that cycle would keep the callers' pictures


def _decode(file: BinaryIO, draft_size: int | None) -> Picture:
    """The decoded picture, if its header is within the limits. A JPEG may be shrunk towards `draft_size`."""
    image = Image.open(file, formats=_DECODERS)
    stored_pixels = image.width * image.height
    reserve_memory(_decoding_bytes(image, draft_size))
    lower_tiles = deep_colour.lower_byte_tiles(image)
    image.load()
    deep_cost = deep_colour.BYTES_PER_PIXEL * image.width * image.height
    if lower_tiles and deep_cost <= _MAX_DECODING_BYTES and deep_colour.looks_flat(image):
        reserve_memory(deep_cost)
        lower = Image.open(file, formats=_DECODERS)
        lower.tile = lower_tiles
        deep_colour.restore_range(image, lower)
    return Picture(image, stored_pixels)


def _decoding_bytes(image: Image.Image, draft_size: int | None = None) -> int:
    """Set a JPEG to shrink towards `draft_size`, check the limits, and return the memory for decoding."""
    stored_pixels = image.width * image.height
    if stored_pixels > MAX_PIXELS:
        raise Image.DecompressionBombError
    if max(image.size) > MAX_SIDE:
        raise UnreadableFile(f"the picture is more than {MAX_SIDE:,} pixels long; save a smaller copy")
    if draft_size is not None:
        image.draft(None, (draft_size, draft_size))
    # A progressive JPEG is held whole, however small it is to come out.
    pixels = stored_pixels if image.info.get("progressive") else image.width * image.height
    cost = _bytes_per_pixel(image)
    if cost * pixels > _MAX_DECODING_BYTES:
        megapixels = _MAX_DECODING_BYTES // cost // 10**6
        raise UnreadableFile(
            f"the picture has more than {megapixels} megapixels, the limit for its format; "
            "save a smaller copy, or a PNG"
        )
    return cost * pixels


def _bytes_per_pixel(image: Image.Image) -> int:
    """The measured peak memory for each pixel. Most decoders need only the picture and one copy of it."""
    peaks = {"WEBP": 17, "AVIF": 12, "JPEG2000": 4 + 5 * len(image.getbands())}
    return peaks.get(image.format or "", 8)


def _to_rgb_with_orientation(image: Image.Image) -> Image.Image:
    """The picture in RGB, reduced if it is very large, and with its EXIF orientation copied over."""
    rgb = to_rgb(image, math.ceil(math.sqrt(image.width * image.height / _MAX_PIXELS_KEPT)))
    with suppress(Exception):
        rgb.getexif()[ExifTags.Base.Orientation] = image.getexif()[ExifTags.Base.Orientation]
    return rgb


def _why_unidentified(file: BinaryIO) -> str:
    """The reason to give for a file that none of the decoders recognises."""
    file.seek(4)
    if file.read(8).startswith(_HEIF_SIGNATURES) and "HEIF" not in _DECODERS:
        return "HEIC pictures need an extra package: pip install pillow-heif"
    return "the file is damaged, or is not a picture in a format that is read"
