"""Picture files to upright RGB pixels."""

from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from PIL import Image, ImageOps, UnidentifiedImageError

from samekind.formats.colours import to_rgb
from samekind.formats.files import is_lfs_pointer, open_regular
from samekind.formats.unreadable import UnreadableFile

MAX_PIXELS = 300_000_000
"""Half as much again as the largest phone cameras take. Such a picture needs 1.2 GB while it is read."""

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

# The content chooses among these, whatever the suffix. Pillow's others include EPS, which runs Ghostscript.
_DECODERS = [decoder for decoder in _SUFFIXES_BY_DECODER if decoder in Image.OPEN]


def read_image(path: Path, longest_side: int | None = None, *, least_side: int | None = None) -> Image.Image:
    """The file's first frame, upright and in RGB. Raises `UnreadableFile`. Safe to call from many threads.

    With `longest_side` it is shrunk to fit, and a JPEG is decoded several times faster.
    With `least_side`, only a JPEG is shrunk, as it is decoded, and no side falls below that.
    """
    image = _read(path, draft_size=longest_side or least_side)
    if longest_side is not None:
        image.thumbnail((longest_side, longest_side))
    return image


def _read(path: Path, draft_size: int | None) -> Image.Image:
    with open_regular(path) as file:
        try:
            image = _decode(file, draft_size)
            # A camera's faulty metadata is no reason to lose the picture.
            with suppress(Exception):
                ImageOps.exif_transpose(image, in_place=True)
            return to_rgb(image)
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
    if draft_size is not None:
        image.draft(None, (draft_size, draft_size))
    image.load()
    return image


def _why_unidentified(file: BinaryIO) -> str:
    file.seek(0)
    start = file.read(64)
    if start[4:].startswith(_HEIF_SIGNATURES) and "HEIF" not in _DECODERS:
        return "HEIC pictures need an extra package: pip install pillow-heif"
    if is_lfs_pointer(start):
        return "the file is a Git LFS pointer; fetch the picture with git lfs pull"
    return "the file is damaged, or is not a picture in a format that is read"
