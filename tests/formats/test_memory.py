"""Small files that decode to much."""

import gc
import struct
import subprocess
import sys
import threading
import zlib
from contextlib import suppress

import numpy as np
import pytest
from PIL import Image

from samekind.formats import UnreadableFile, image_files, limiting_memory, memory_lock, read_image, read_shape

PEAK = """
import re, sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from samekind.formats import read_image
with ThreadPoolExecutor(3) as threads:
    pictures = list(threads.map(lambda _: read_image(Path(sys.argv[1]), 32), range(3)))
print(*pictures[0].getpixel((0, 0)), re.search(r"VmHWM:\\s*(\\d+)", Path("/proc/self/status").read_text())[1])
"""


def write_png(path, width, height, rows):
    """Of half-transparent black. With fewer `rows` than its height, it is truncated."""

    def chunk(tag, data):
        return struct.pack(">I", len(data)) + tag + data + struct.pack(">I", zlib.crc32(tag + data))

    packer, row = zlib.compressobj(1), b"\0" + b"\0\0\0\x80" * width
    pixels = b"".join(packer.compress(row) for _ in range(rows)) + packer.flush()
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0))
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", pixels) + chunk(b"IEND", b""))
    return path


@pytest.mark.skipif(sys.platform != "linux", reason="it reads the peak from /proc")
def test_threads_that_read_large_transparent_pictures_hold_one_and_its_copy(tmp_path):
    path = write_png(tmp_path / "plan.png", 7000, 7000, rows=7000)
    told = subprocess.run([sys.executable, "-c", PEAK, path], capture_output=True, check=True).stdout
    *colour, kilobytes = map(int, told.split())
    assert colour == [127] * 3
    assert 1024 * kilobytes < 3 * 4 * 7000**2


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "P", "1", "I;16"])
def test_the_largest_pictures_come_out_halved_and_upright(tmp_path, monkeypatch, mode):
    pixels = np.zeros((40, 4200), dtype=np.uint8)
    pixels[:, 3000:] = 255
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(pixels).convert(mode).save(tmp_path / "wide.png", exif=exif)
    monkeypatch.setattr(image_files, "_MAX_PIXELS_KEPT", pixels.size - 1)
    expected = np.rot90(pixels[::2, ::2], -1)
    np.testing.assert_array_equal(read_image(tmp_path / "wide.png").getchannel("G"), expected)


def test_the_background_and_the_range_are_chosen_for_the_whole_picture(tmp_path):
    strokes = Image.new("RGBA", (2100, 4))
    strokes.putpixel((0, 0), (255, 255, 255, 255))
    strokes.putpixel((2099, 0), (0, 0, 0, 255))
    strokes.save(tmp_path / "strokes.png")
    assert read_image(tmp_path / "strokes.png").getpixel((1, 1)) == (255, 255, 255)
    depths = np.full((4, 2100), 255, dtype=np.uint16)
    depths[0, -1] = 65535
    Image.fromarray(depths).save(tmp_path / "depths.png")
    assert read_image(tmp_path / "depths.png").getpixel((0, 0)) == (1, 1, 1)


def test_a_picture_of_too_many_rows_is_refused_from_its_header(tmp_path):
    with pytest.raises(UnreadableFile, match="more than 1,000,000 pixels long"):
        read_image(write_png(tmp_path / "thread.png", 1, 200_000_000, rows=1))


def test_a_format_with_a_costly_decoder_has_a_lower_limit(tmp_path):
    Image.new("RGB", (8, 8)).save(path := tmp_path / "map.j2k")
    content = bytearray(path.read_bytes())
    struct.pack_into(">II", content, 8, 12_000, 12_000)
    path.write_bytes(content)
    with pytest.raises(UnreadableFile, match="131 megapixels, the limit for its format"):
        read_image(path)


def test_a_small_model_with_large_counts_holds_the_lock_until_the_outermost_block_ends(tmp_path):
    (large := tmp_path / "large.off").write_text("OFF\n3 5000000 0\n")
    (small := tmp_path / "small.off").write_text("OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n")
    with limiting_memory():
        with pytest.raises(UnreadableFile):
            read_shape(large)
        assert memory_lock._LOCK.locked()
        (other := threading.Thread(target=read_shape, args=[small])).start()
        other.join(60)
        assert not other.is_alive()
    assert not memory_lock._LOCK.locked()


@pytest.mark.parametrize("suffix", [".jpg", ".png"])
def test_a_truncated_picture_is_freed_without_the_collector_which_the_command_seldom_runs(tmp_path, suffix):
    path = tmp_path / f"cut{suffix}"
    Image.effect_noise((200, 200), 50).save(path)
    path.write_bytes(path.read_bytes()[:-2000])
    gc.collect()
    gc.disable()
    try:
        with suppress(UnreadableFile):
            read_image(path)
        assert gc.collect() == 0
    finally:
        gc.enable()
