"""Draws the demo's six classes in three styles."""

import colorsys
from collections.abc import Sequence

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFilter

from samekind.arrays import Doubles

Outline = Doubles
"""An outline is a polygon of shape (corners, 2), from -1 to 1, with y pointing down."""

_SIZE = 224
_CANVAS = 2 * _SIZE  # Pillow draws without antialiasing, so pictures are drawn large and shrunk


def _ellipse(x: float, y: float, width: float, height: float) -> Outline:
    angles = np.linspace(0, 2 * np.pi, 32, endpoint=False)
    return np.column_stack([x + width * np.cos(angles), y + height * np.sin(angles)])


def _box(left: float, top: float, right: float, bottom: float) -> Outline:
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom)])


def _triangle(x: float, top: float, width: float, bottom: float) -> Outline:
    return np.array([(x, top), (x + width, bottom), (x - width, bottom)])


THINGS: dict[str, list[Outline]] = {
    "boat": [
        _box(-0.03, -0.9, 0.03, 0.5),
        np.array([(0.08, -0.85), (0.7, 0.3), (0.08, 0.3)]),
        np.array([(-0.08, -0.6), (-0.08, 0.3), (-0.55, 0.3)]),
        np.array([(-0.9, 0.45), (0.9, 0.45), (0.55, 0.85), (-0.55, 0.85)]),
    ],
    "car": [
        np.array([(-0.55, -0.05), (-0.35, -0.45), (0.3, -0.45), (0.58, -0.05)]),
        _box(-0.95, -0.05, 0.95, 0.35),
        _ellipse(-0.5, 0.38, 0.2, 0.2),
        _ellipse(0.5, 0.38, 0.2, 0.2),
    ],
    "fish": [
        np.array([(0.4, 0), (0.95, -0.4), (0.85, 0), (0.95, 0.4)]),
        _triangle(0, -0.65, 0.25, -0.3),
        _ellipse(-0.15, 0, 0.75, 0.4),
        _ellipse(-0.6, -0.08, 0.06, 0.06),
    ],
    "flower": [
        _box(-0.04, -0.1, 0.04, 0.95),
        _ellipse(0.28, 0.6, 0.25, 0.1),
        *(_ellipse(x, y, 0.2, 0.2) for x, y in _ellipse(0, -0.38, 0.34, 0.34)[::5][:6]),
        _ellipse(0, -0.38, 0.18, 0.18),
    ],
    "house": [
        _box(-0.65, -0.15, 0.65, 0.85),
        _triangle(0, -0.9, 0.85, -0.15),
        _box(-0.45, 0.25, -0.1, 0.85),
        _box(0.12, 0.1, 0.45, 0.43),
    ],
    "tree": [
        _box(-0.1, 0.5, 0.1, 0.95),
        _triangle(0, -0.2, 0.7, 0.6),
        _triangle(0, -0.6, 0.55, 0.15),
        _triangle(0, -0.95, 0.38, -0.3),
    ],
}


def _colour(random: Generator, saturation: float, value: float) -> tuple[int, ...]:
    """An RGB colour of random hue."""
    return tuple(int(255 * part) for part in colorsys.hsv_to_rgb(random.random(), saturation, value))


def _place(parts: Sequence[Outline], random: Generator, tilt: float, jitter: float) -> list[list[float]]:
    """The canvas coordinates of each part, with the whole randomly stretched, mirrored, rotated and moved."""
    angle = random.uniform(-tilt, tilt)
    rotation = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    stretch = random.uniform(0.3, 0.44, 2) * (random.choice([-1, 1]), 1)
    centre = random.uniform(0.46, 0.54, 2)
    jittered = (part + random.normal(0, jitter, part.shape) * np.ptp(part) for part in parts)
    return [(((part * stretch) @ rotation + centre) * _CANVAS).ravel().tolist() for part in jittered]


def _icon(parts: Sequence[Outline], random: Generator) -> Image.Image:
    image = Image.new("RGB", (_CANVAS, _CANVAS), "white")
    for part in _place(parts, random, tilt=0, jitter=0):
        ImageDraw.Draw(image).polygon(part, fill=_colour(random, 0.7, 0.9))
    return image


def _painting(parts: Sequence[Outline], random: Generator) -> Image.Image:
    background = np.clip(_colour(random, 0.3, 0.8) + random.normal(0, 22, (6, 6, 3)), 0, 255).astype(np.uint8)
    image = Image.fromarray(background).resize((_CANVAS, _CANVAS), Image.Resampling.BICUBIC)
    for part in _place(parts, random, tilt=0.3, jitter=0.012):
        ImageDraw.Draw(image).polygon(part, _colour(random, 0.8, 0.7), _colour(random, 0.6, 0.25), width=6)
    return image.filter(ImageFilter.GaussianBlur(1.5))


def _sketch(parts: Sequence[Outline], random: Generator) -> Image.Image:
    image = Image.new("RGB", (_CANVAS, _CANVAS), "white")
    width = int(random.integers(3, 7))
    for part in _place(parts, random, tilt=0.2, jitter=0.018):
        ImageDraw.Draw(image).polygon(part, fill="white", outline="#222", width=width)
    return image


STYLES = {"icon": _icon, "painting": _painting, "sketch": _sketch}


def draw(thing: str, style: str, random: Generator) -> Image.Image:
    """Draw a random picture of one of `THINGS` in one of `STYLES`.

    >>> draw("boat", "sketch", np.random.default_rng(0)).size
    (224, 224)
    """
    return STYLES[style](THINGS[thing], random).resize((_SIZE, _SIZE), Image.Resampling.LANCZOS)
