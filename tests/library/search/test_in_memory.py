import io

import numpy as np
import pytest
from PIL import ExifTags, Image

import samekind
from samekind.formats import read_image, read_shape
from samekind.library.search.in_memory import as_file

PIXELS = np.random.default_rng(0).integers(256, size=(20, 30, 3), dtype=np.uint8)
GREY = np.repeat(PIXELS[:, :, :1], 3, axis=2)


def saved(image, **options):
    image.save(content := io.BytesIO(), "PNG", **options)
    return content.getvalue()


def from_a_turned_camera():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    return Image.open(io.BytesIO(saved(Image.fromarray(np.rot90(PIXELS)), exif=exif)))


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (Image.fromarray(PIXELS), PIXELS),
        (from_a_turned_camera(), PIXELS),
        (Image.new("RGBA", (30, 20), (0, 0, 0, 55)), np.full_like(PIXELS, 200)),
        (PIXELS, PIXELS),
        (PIXELS.astype(np.int64), PIXELS),
        (PIXELS.astype(np.uint16) * 257, PIXELS),
        (PIXELS.astype(np.float32), PIXELS),
        (PIXELS.transpose(2, 0, 1) / 255, PIXELS),
        (PIXELS[:, :, :1], GREY),
        (PIXELS[:, :, 0] / 255, GREY),
        (PIXELS[:, :, 0] > 99, (GREY > 99) * 255),
        (saved(Image.fromarray(PIXELS)), PIXELS),
    ],
    ids=lambda value: type(value).__name__,
)
def test_every_form_of_a_picture_gives_its_pixels(content, expected):
    with as_file(content, "") as path:
        assert np.array_equal(read_image(path), expected)
    assert not path.parent.exists()


def test_an_array_of_three_columns_is_a_point_cloud():
    with as_file(np.random.default_rng(0).normal(size=(500, 3)), "") as path:
        assert (path.suffix, read_shape(path).vertices.shape) == (".npy", (500, 3))


def test_a_picture_in_memory_gets_the_hits_of_its_file(stock, paint, tmp_path):
    path = paint(tmp_path / "new.png", seed=9)
    expected = stock.search(path)
    with Image.open(path) as image, path.open("rb") as stream:
        for content in (image, np.asarray(image), path.read_bytes(), stream):
            results = stock.search(content)
            assert [hit.id for hit in results] == [hit.id for hit in expected]
            assert results[0].score == pytest.approx(expected[0].score, abs=1e-4)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"file": 5}, "of the type int"),
        ({"file": {"path": "a.png"}}, "of the type dict"),
        ({"file": [[0, 1], [1, 0]]}, "of the type list"),
        ({"file": io.StringIO("x")}, "binary mode"),
        ({"file": b"no picture"}, "not a picture"),
        ({"file": Image.new("RGB", (0, 0))}, "from 1 pixel"),
        ({"file": np.zeros((2, 8, 8, 3))}, r"shape \(2, 8, 8, 3\)"),
        ({"file": np.array([["a"]])}, "not one picture"),
        ({"file": (PIXELS - 128.0) / 60}, "before it was normalised"),
        ({"file": np.full((8, 8, 3), np.nan)}, "from nan"),
        ({"text": b"red"}, "text must be text"),
        ({"item": "1"}, "whole number"),
        ({"item": 1, "k": 2.5}, "whole number"),
        ({"item": 1, "offset": -1}, "offset is -1"),
        ({"item": 1, "label": 7}, "label must be text"),
    ],
)
def test_a_wrong_type_is_an_input_error(stock, options, message):
    with pytest.raises(samekind.InputError, match=message):
        stock.search(**options)


def test_an_image_whose_file_is_closed_is_an_input_error(stock, paint, tmp_path):
    with Image.open(paint(tmp_path / "new.png")) as image:
        pass
    with pytest.raises(samekind.InputError, match="keep its file open"):
        stock.search(image)
