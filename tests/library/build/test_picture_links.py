"""Which pictures are copies of each other, and in what way."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter, ImageOps

from samekind.encoders.pictures.inspector import Inspector
from samekind.encoders.pictures.measurement import PictureMeasurements
from samekind.encoders.workers import Workers
from samekind.formats import content_digest
from samekind.library.build.picture_links import Link, PictureLinks
from samekind.library.build.variations import with_variations
from samekind.shapes.grouping import components


def scene(seed):
    """Overlapping discs of random sizes and colours."""
    random, image = np.random.default_rng(seed), Image.new("RGB", (320, 240), "grey")
    for x, y, radius, *colour in random.integers([0, 0, 10, 0, 0, 0], [320, 240, 60, 250, 250, 250], (60, 6)):
        ImageDraw.Draw(image).circle((x, y), radius, tuple(colour))
    return image.filter(ImageFilter.GaussianBlur(1))


def sign(arrow, colour="blue"):
    """A disc on white, with a small arrow that points left (-1) or right (1), or with none (0)."""
    image = Image.new("RGB", (201, 201), "white")
    ImageDraw.Draw(image).circle((100, 100), 80, colour)
    ImageDraw.Draw(image).polygon(
        [(100 - 12 * arrow, 85), (100 - 12 * arrow, 115), (100 + 12 * arrow, 100)],
        "white" if arrow else colour,
    )
    return image


def invoice(total):
    """A page of small print, of which only the total varies."""
    image = Image.new("RGB", (620, 877), "white")
    draw = ImageDraw.Draw(image)
    draw.rectangle((50, 40, 570, 110), "navy")
    for line in range(12):
        draw.text((50, 160 + 30 * line), f"Item {line}, as agreed in the order", "black", font_size=13)
    draw.text((420, 600), f"Total {total}", "black", font_size=13)
    return image


def scratched(image):
    image = image.copy()
    ImageDraw.Draw(image).line((150, 100, 158, 104), "black")
    return image


@pytest.fixture
def finder(tmp_path):
    """Save pictures as JPEG files, and return their `PictureLinks`. No two have close features by default."""

    def finder(images, features=None):
        paths = [tmp_path / f"{number}.jpg" for number in range(len(images))]
        for image, path in zip(images, paths, strict=True):
            image.save(path, quality=85)
        files, inspector = [(str(path), content_digest(path)) for path in paths], Inspector(Workers())
        found = inspector.measurements({digest: Path(path) for path, digest in files})
        measurements = PictureMeasurements(np.stack([found[digest] for _, digest in files]))
        features = np.eye(len(images), dtype=np.float32) if features is None else features
        return PictureLinks(np.arange(len(images)), files, measurements, features, inspector)

    return finder


@pytest.mark.parametrize(
    ("change", "mirrored", "cropped"),
    [
        (lambda image: image.resize((100, 100)), False, False),
        (lambda image: image.point(lambda level: 0.7 * level), False, False),
        (ImageOps.mirror, True, False),
        (lambda image: image.crop((16, 12, 304, 228)), False, True),
        (lambda image: image.crop((16, 0, 320, 240)), False, True),
        (lambda image: ImageOps.mirror(image).crop((0, 12, 304, 240)).resize((320, 240)), True, True),
    ],
)
def test_a_copy_is_linked_with_the_way_in_which_it_differs(finder, change, mirrored, cropped):
    pictures = finder([change(scene(2)), *map(scene, range(5))])
    (link,) = pictures.links()
    assert link == (Link(3, 0, mirrored, True) if cropped else Link(0, 3, mirrored, False))
    assert pictures.links(np.array([0])) == pictures.links(np.array([3])) == [link]
    assert pictures.links(np.array([1])) == pictures.links(np.array([], dtype=int)) == []


def test_a_left_turn_is_a_mirrored_copy_of_a_right_turn_however_close_their_features(finder):
    assert finder([sign(-1), sign(1)], np.ones((2, 4))).links() == [Link(0, 1, True, False)]


def test_a_copy_of_a_symmetric_picture_is_a_plain_one(finder):
    assert finder([sign(0), sign(0).resize((150, 150))]).links() == [Link(0, 1, False, False)]


def test_things_on_white_that_differ_in_a_detail_or_in_colour_are_no_copies(finder):
    assert finder([sign(0), sign(1), sign(1, "navy"), sign(1, "purple")]).links() == []


def test_pictures_that_differ_in_less_than_a_thumbnail_shows_are_no_copies(finder):
    images = [invoice("118.00"), invoice("742.50"), invoice(""), scene(0), scratched(scene(0))]
    assert finder(images, np.ones((5, 4))).links() == []


@pytest.mark.parametrize(
    "change",
    [
        lambda image: image.resize((434, 614)),
        lambda image: image.resize((434, 614), Image.Resampling.NEAREST),
        lambda image: image.reduce(3).resize(image.size),
        lambda image: image.point(lambda level: 1.2 * level + 15),
        ImageOps.mirror,
    ],
)
def test_a_copy_of_a_page_of_small_print_is_found_among_others_like_it(finder, change):
    links = finder([invoice("118.00"), invoice("742.50"), change(invoice("118.00"))]).links()
    assert (0, 2) in [link[:2] for link in links]
    assert (0, 1) not in [link[:2] for link in links]


@pytest.mark.parametrize("shades", [("black", "grey"), ("red", "#ff9090")])
def test_one_thing_in_a_dark_and_a_pale_shade_is_no_copy(finder, shades):
    assert finder([sign(0, shade) for shade in shades], np.ones((2, 4))).links() == []


def test_a_copy_that_has_gone_keeps_its_link_only_if_it_had_been_compared(finder):
    pictures = finder([scene(7), scene(7).reduce(2), scene(8), scene(8).reduce(2)])
    assert pictures.links(np.array([0])) == [Link(0, 1, False, False)]
    for path, _ in pictures.files[1::2]:
        Path(path).unlink()
    assert pictures.links() == [Link(0, 1, False, False)]


def test_the_frames_of_a_burst_are_no_copies(finder):
    assert finder([scene(0).crop((x, 0, x + 280, 240)) for x in (0, 8, 16)], np.ones((3, 4))).links() == []


def test_a_copy_with_clipped_highlights_needs_close_features(finder):
    images = [scene(0).convert("L"), scene(0).convert("L").point(lambda level: min(1.4 * level, 255))]
    assert finder(images).links() == []
    assert finder(images, np.ones((2, 4))).links() == [Link(0, 1, False, False)]


def test_the_frames_of_a_slow_zoom_do_not_become_one_group(finder):
    frames = [
        scene(0).resize((160, 120), box=(4 * t, 3 * t, 320 - 4 * t, 240 - 3 * t))
        for t in np.arange(0, 20, 0.25)
    ]
    links = finder(frames).links()
    plain = components([link[:2] for link in links if link.is_plain], len(frames))
    groups, _ = with_variations(plain, [link for link in links if not link.is_plain], range(len(frames)))
    assert groups[0] == groups[1] != groups[-1]
    assert np.bincount(plain).max() < len(frames) / 4


def test_a_chain_of_crops_is_cut_two_links_from_its_original():
    links = [Link(row, row + 1, False, True) for row in range(5)]
    groups, variations = with_variations(np.arange(6), links, range(6))
    assert (groups.tolist(), variations) == ([0, 0, 0, 3, 3, 3], [None, "cropped", "cropped"] * 2)
