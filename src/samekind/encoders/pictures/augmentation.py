"""Altered copies of pictures. Their features show a fit how one thing varies, where it has one picture."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image, ImageEnhance, ImageFilter

from samekind.arrays import Floats
from samekind.encoders.cache import FeatureCache
from samekind.encoders.pipelines import VIEW_SIZE, Pretrained, check_unchanged
from samekind.encoders.runtimes import RECIPES
from samekind.encoders.workers import Workers
from samekind.formats import UnreadableFile, read_image
from samekind.progress import Progress

_CACHE_NAME = "altered-1"
"""Raise its number whenever `altered` changes."""

_COPIES = 5


def altered(picture: Image.Image, random: np.random.Generator) -> list[Image.Image]:
    """Copies of the picture that differ in framing, number, background, light and viewpoint.

    >>> {copy.size for copy in altered(Image.new("RGB", (90, 60)), np.random.default_rng(0))}
    {(224, 224)}
    """
    square = picture.resize((VIEW_SIZE, VIEW_SIZE))
    return [
        _zoomed(square, 0.6),
        _tiled(square),
        _on_mottled_ground(square, random),
        _dim_and_blurred(square),
        _askew_and_tinted(square, random),
    ]


def encode_altered(pipeline: Pretrained, paths: Mapping[str, Path], progress: Progress) -> dict[str, Floats]:
    """The features of each picture's altered copies, as (copies, width), through a cache of their own.

    `paths` and the result are by digest. A picture that cannot be read any more is left out.
    """
    cache = FeatureCache(f"{pipeline.weights.key}-{RECIPES[pipeline.runtime]}-{_CACHE_NAME}")
    found = dict(cache.get(paths))
    pending = [(path, digest) for digest, path in paths.items() if digest not in found]
    with progress.task("Encoding altered copies", len(pending)) as advance:
        for done in Workers().map_batches(partial(_encode_batch, pipeline), pending, batch_size=1):
            encoded = {digest: copies for (_, digest), copies in done if copies is not None}
            cache.put(encoded)
            found |= encoded
            advance(len(done))
    return {digest: features.reshape(_COPIES, -1) for digest, features in found.items()}


def _encode_batch(pipeline: Pretrained, files: Sequence[tuple[Path, str]]) -> list[Floats | None]:
    """The features of each picture's copies end to end, or None if it no longer has its digest."""

    def encode(path: Path, digest: str) -> Floats | None:
        try:
            picture = read_image(path, least_side=VIEW_SIZE)
            check_unchanged(path, digest)
        except (UnreadableFile, OSError):
            return None
        copies = altered(picture, np.random.default_rng(list(digest.encode())))
        return np.concatenate(pipeline.features([pipeline.prepare_picture(one) for one in copies]))

    return [encode(path, digest) for path, digest in files]


def _zoomed(picture: Image.Image, share: float) -> Image.Image:
    """The middle of a square picture, this share of its side, at the picture's size."""
    margin = picture.width * (1 - share) / 2
    return picture.resize(picture.size, box=(margin, margin, picture.width - margin, picture.width - margin))


def _tiled(picture: Image.Image) -> Image.Image:
    return Image.fromarray(np.tile(np.asarray(_zoomed(picture, 0.8).reduce(2)), (2, 2, 1)))


def _on_mottled_ground(picture: Image.Image, random: np.random.Generator) -> Image.Image:
    ground = (
        Image.fromarray(random.integers(60, 170, (6, 6), dtype=np.uint8)).resize(picture.size).convert("RGB")
    )
    margin = picture.width // 8
    side = picture.width - 2 * margin
    tilted = picture.convert("RGBA").resize((side, side)).rotate(random.uniform(-20, 20))
    ground.paste(tilted, (margin, margin), mask=tilted)
    return ground


def _dim_and_blurred(picture: Image.Image) -> Image.Image:
    dim = ImageEnhance.Brightness(_zoomed(picture.rotate(15), 0.8)).enhance(0.7)
    return dim.filter(ImageFilter.GaussianBlur(1.2))


def _askew_and_tinted(picture: Image.Image, random: np.random.Generator) -> Image.Image:
    side = picture.width
    a, b = random.integers(0, side // 5, 2).tolist()
    corners = (a, 0, -b, side, side + b, side - a, side - b, b)
    askew = picture.transform(
        picture.size, Image.Transform.QUAD, corners, Image.Resampling.BILINEAR, fillcolor=(70, 60, 50)
    )
    return Image.fromarray((np.asarray(askew) * random.uniform(0.7, 1, 3)).astype(np.uint8))
