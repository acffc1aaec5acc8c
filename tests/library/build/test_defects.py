"""Pictures that are dark, overexposed, blurred, blank or tiny for their domain."""

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter, ImageOps

from samekind.encoders.pictures.measurement import PictureMeasurements, summarise
from samekind.formats import Picture
from samekind.library.build.defects import find_defects


def photo(seed, side=160):
    """Patches of many colours with sharp edges."""
    patches = np.random.default_rng(seed).integers(10, 230, (7, 7, 3), dtype=np.uint8)
    return Image.fromarray(patches).resize((side, side), Image.Resampling.NEAREST)


def drawing(seed):
    image = Image.new("RGB", (160, 160), "white")
    ImageDraw.Draw(image).line(np.random.default_rng(seed).integers(20, 140, 6).tolist(), "black")
    return image


def exposed(image, gain):
    return image.point(lambda level: min(round(gain * level), 255))


def defects_of(images, domains=None):
    rows = [summarise(Picture(image, image.width * image.height)).measurement for image in images]
    return find_defects(PictureMeasurements(np.stack(rows)), np.array(domains or [0] * len(images)))


SPOILT = [
    ("dark", lambda image: exposed(image, 0.2)),
    ("overexposed", lambda image: exposed(image, 5)),
    ("overexposed", lambda image: image.point(lambda level: 205 + level // 5)),
    ("blurred", lambda image: image.filter(ImageFilter.GaussianBlur(3))),
    ("blurred", lambda image: image.filter(ImageFilter.BoxBlur((6, 0)))),
    ("blank", lambda image: exposed(image, 0.02)),
    ("blank", lambda image: Image.new("RGB", image.size, "teal")),
    ("tiny", lambda image: image.resize((32, 32))),
]


@pytest.mark.parametrize(("name", "spoil"), SPOILT)
def test_a_defect_is_named_among_good_pictures_and_is_normal_in_a_domain_of_its_like(name, spoil):
    good, spoilt = [photo(seed) for seed in range(12)], [spoil(photo(seed)) for seed in range(20, 33)]
    assert defects_of(good + spoilt, [0] * 13 + [1] * 12) == [()] * 12 + [(name,)] + [()] * 12


def test_night_shots_are_normal_where_they_are_common():
    images = [exposed(photo(seed), 0.2 if seed % 4 == 0 else 1) for seed in range(40)]
    assert defects_of(images) == [()] * 40


def test_a_line_drawing_is_neither_blank_nor_overexposed_but_an_empty_page_is_blank():
    assert defects_of([*map(drawing, range(12)), Image.new("RGB", (160, 160), "white")])[11:] == [
        (),
        ("blank",),
    ]
    assert defects_of([*map(photo, range(12)), drawing(0)]) == [()] * 13


def test_a_thing_on_a_white_ground_is_not_overexposed_among_photos():
    on_white = ImageOps.expand(photo(0, side=100).point(lambda level: 80 + 0.6 * level), 30, "white")
    assert defects_of([*map(photo, range(12)), on_white]) == [()] * 13


def test_stripes_and_a_deep_blue_picture_are_neither_blurred_nor_dark():
    stripes = photo(0).crop((0, 0, 160, 1)).resize((160, 160))
    blue = Image.fromarray(np.asarray(photo(1)) * np.uint8([0, 0, 1]))
    assert defects_of([*map(photo, range(12)), stripes, blue]) == [()] * 14


@pytest.mark.parametrize("size", [(1, 1), (1, 900), (900, 2)])
def test_a_picture_of_any_shape_has_finite_numbers(size):
    assert np.isfinite(summarise(Picture(photo(0).resize(size), 300_000_000)).measurement).all()
