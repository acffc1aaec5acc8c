"""Any Pillow mode to the 8-bit RGB that a person would see."""

import numpy as np
from PIL import Image

_NEARLY_WHITE = 245


def to_rgb(image: Image.Image) -> Image.Image:
    """Like `convert("RGB")`, which however drops transparency and clips deep greys to white."""
    if image.mode.startswith(("I", "F")):
        image = _to_eight_bits(image)
    if image.has_transparency_data:
        return _flatten(image.convert("RGBA"))
    return image if image.mode == "RGB" else image.convert("RGB")


def _flatten(image: Image.Image) -> Image.Image:
    least_opaque, most_opaque = image.getchannel("A").getextrema()
    # Some programs write an alpha channel and leave it at zero throughout.
    if least_opaque == 255 or most_opaque == 0:
        return image.convert("RGB")
    on_white = _laid_on("white", image)
    white_on_white = not any(on_white.convert("L").histogram()[:_NEARLY_WHITE])
    return _laid_on("black", image) if white_on_white else on_white


def _laid_on(colour: str, image: Image.Image) -> Image.Image:
    ground = Image.new("RGB", image.size, colour)
    ground.paste(image, mask=image)
    return ground


def _to_eight_bits(image: Image.Image) -> Image.Image:
    values = np.array(image, dtype=np.float32)
    transparent = values == image.info["transparency"] if "transparency" in image.info else None
    finite = np.isfinite(values)
    black, white = _black_and_white(
        darkest=float(values.min(where=finite, initial=0)),
        brightest=float(values.max(where=finite, initial=0)),
        fractional=image.mode == "F",
    )
    np.nan_to_num(values, copy=False, nan=black, neginf=black, posinf=white)
    values -= black
    values *= 255 / (white - black)
    if transparent is not None:
        values[transparent] = 255
    return Image.fromarray(np.rint(values, out=values).astype(np.uint8))


def _black_and_white(darkest: float, brightest: float, fractional: bool) -> tuple[float, float]:
    """The smallest usual range that holds the values: instruments often store 12 bits in 16."""
    if darkest >= 0:
        for white in (1, 255, 4095, 65535) if fractional else (255, 4095, 65535):
            if brightest <= white:
                return 0, white
    return darkest, brightest
