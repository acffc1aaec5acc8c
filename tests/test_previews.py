import io

import numpy as np
import trimesh
from PIL import Image

from samekind.previews import thumbnail


def test_a_photo_s_thumbnail_is_a_jpeg_without_its_metadata(tmp_path):
    Image.new("RGB", (50, 30), "teal").save(tmp_path / "a.jpg", comment="private")
    jpeg = thumbnail(tmp_path / "a.jpg", 20)
    image = Image.open(io.BytesIO(jpeg))
    assert (image.format, image.size) == ("JPEG", (20, 12))
    assert b"private" not in jpeg


def test_a_ball_s_thumbnail_is_a_grey_disc_on_white(tmp_path):
    trimesh.creation.icosphere().export(tmp_path / "ball.stl")
    pixels = np.asarray(Image.open(io.BytesIO(thumbnail(tmp_path / "ball.stl", 100))).convert("L"))
    radii = np.hypot(*(np.mgrid[:100, :100] - 49.5))
    assert pixels[radii < 43].max() < 230 < pixels[radii > 49].min()
