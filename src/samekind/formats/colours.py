"""Any Pillow mode to the 8-bit RGB that a person would see. It goes tile by tile, and makes no full copy."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from PIL import Image

_NEARLY_WHITE = 245
_TILE_SIDE = 1024

_Conversion = Callable[[Image.Image], Image.Image]


def to_rgb(image: Image.Image, reduction: int = 1) -> Image.Image:
    """Like `convert("RGB")`, which however drops transparency and clips deep greys to white.

    Each square of `reduction` pixels a side is averaged into one.
    """
    if image.mode == "RGB" and not image.has_transparency_data and reduction == 1:
        return image
    convert = _conversion(image)
    result = Image.new("RGB", (-(-image.width // reduction), -(-image.height // reduction)))
    for (left, top), tile in _tiles(image, _TILE_SIDE * reduction):
        result.paste(convert(tile).reduce(reduction), (left // reduction, top // reduction))
    return result


def _tiles(image: Image.Image, side: int = _TILE_SIDE) -> Iterator[tuple[tuple[int, int], Image.Image]]:
    for top in range(0, image.height, side):
        for left in range(0, image.width, side):
            right, bottom = min(left + side, image.width), min(top + side, image.height)
            yield (left, top), image.crop((left, top, right, bottom))


def _conversion(image: Image.Image) -> _Conversion:
    """What to do with each tile, which depends on the whole picture."""
    if image.mode.startswith(("I", "F")):
        return partial(_to_eight_bits, *_black_and_white(image))
    if not image.has_transparency_data:
        return lambda tile: tile.convert("RGB")
    # Some programs write an alpha channel and leave it at zero throughout.
    if not any(tile.convert("RGBA").getchannel("A").getbbox() for _, tile in _tiles(image)):
        return lambda tile: tile.convert("RGBA").convert("RGB")
    is_opaque = all(tile.convert("RGBA").getchannel("A").getextrema()[0] == 255 for _, tile in _tiles(image))
    on_white = (_laid_on("white", tile).convert("L") for _, tile in _tiles(image))
    shows_on_white = is_opaque or any(any(tile.histogram()[:_NEARLY_WHITE]) for tile in on_white)
    return partial(_laid_on, "white" if shows_on_white else "black")


def _laid_on(colour: str, tile: Image.Image) -> Image.Image:
    ground, tile = Image.new("RGB", tile.size, colour), tile.convert("RGBA")
    ground.paste(tile, mask=tile)
    return ground


def _to_eight_bits(black: float, white: float, tile: Image.Image) -> Image.Image:
    values = np.array(tile, dtype=np.float32)
    transparent = values == tile.info["transparency"] if "transparency" in tile.info else None
    np.nan_to_num(values, copy=False, nan=black, neginf=black, posinf=white)
    values -= black
    values *= 255 / (white - black)
    if transparent is not None:
        values[transparent] = 255
    return Image.fromarray(np.rint(values, out=values).astype(np.uint8)).convert("RGB")


def _black_and_white(image: Image.Image) -> tuple[float, float]:
    """The smallest usual range that holds the values: instruments often store 12 bits in 16."""
    darkest = brightest = 0.0
    for _, tile in _tiles(image):
        finite = np.isfinite(values := np.array(tile, dtype=np.float32))
        darkest = float(values.min(where=finite, initial=darkest))
        brightest = float(values.max(where=finite, initial=brightest))
    if darkest >= 0:
        for white in (1, 255, 4095, 65535) if image.mode == "F" else (255, 4095, 65535):
            if brightest <= white:
                return 0, white
    return darkest, brightest
