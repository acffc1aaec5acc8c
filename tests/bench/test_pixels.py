import numpy as np
import pytest
from PIL import Image

from samekind.bench.pixels import standardised_pixels
from samekind.collection import Item
from samekind.progress import SILENT


def test_an_object_has_its_picture_s_pixels_and_a_lone_cloud_is_rendered(tmp_path):
    Image.new("RGB", (50, 20), "black").save(tmp_path / "black.png")
    np.save(tmp_path / "lone.npy", np.random.default_rng(0).random((200, 3)))
    unread = Item(str(tmp_path / "never written.npy"), "points", "scan", object="cup")
    black = Item(str(tmp_path / "black.png"), "image", "photo", object="cup")
    lone = Item(str(tmp_path / "lone.npy"), "points", "scan")
    pixels = standardised_pixels([unread, black, lone], SILENT)
    np.testing.assert_array_equal(pixels[unread.path], pixels[black.path])
    np.testing.assert_allclose(pixels[lone.path], -pixels[black.path], atol=1e-5)
    assert pixels[lone.path].min() > 0
    assert np.mean(pixels[lone.path] ** 2) == pytest.approx(1, abs=1e-4)
