"""XYZ, PCD and NPY as other programs and people write them."""

import io
import struct

import lzf
import numpy as np
import pytest

from samekind.formats import UnreadableFile

pytestmark = pytest.mark.filterwarnings("error")

POINTS = [[0, 0, 0], [1.5, -2, 3], [665187.522, 9648349.895, 241.767], [-4, 5.25, 6]]


def rows(form, decimal="."):
    return "".join(form.format(*point, n=n).replace(".", decimal) + "\n" for n, point in enumerate(POINTS))


SPACED = rows("{} {} {}")
XYZ_SPELLINGS = {
    "aligned": rows("  {:14} {:14}\t{:14} "),
    "tabs": rows("{}\t{}\t{}"),
    "commas": rows("{},{},{}"),
    "commas and spaces": rows("{}, {}, {},"),
    "semicolons": rows("{};{};{}"),
    "quotes": '"x","y","z"\n' + rows('"{}","{}","{}"'),
    "thousands in quotes": rows('"{:,}","{:,}","{:,}"'),
    "colours": rows("{} {} {} 255 128 0"),
    "remarks": "# x, y and z in metres\n" + rows("{} {} {} wall\n\n// next"),
    "Windows": "\ufeff" + SPACED.replace("\n", "\r\n").strip(),
    "CloudCompare": "//X,Y,Z,R,G,B\n4\n" + rows("{},{},{},1,2,3"),
    "Excel's separator line": "sep=;\n" + rows("{};{};{}"),
    "count": "4\n" + SPACED,
    "title and empty rows": "Scan of hall 3;;\n;;\nX;Y;Z\n" + rows("{};{};{}") + ";;\n",
    "named columns": "Point ID\tZ (m)\tY (m)\tX (m)\n" + rows("P {n}\t{2}\t{1}\t{0}"),
    "savetxt header": "# id x y z\n" + rows("{n} {} {} {}"),
    "pandas": ",x,y,z\n" + rows("{n},{},{},{}"),
    "pandas without names": ",0,1,2\n" + rows("{n},{},{},{}"),
    "decimal commas, semicolons": rows("{};{};{}", decimal=","),
    "decimal commas, spaces": rows("{} {} {}", decimal=","),
    "decimal commas, quotes": rows('"{}","{}","{}"', decimal=","),
    "missing points": "nan NaN nan\n" + SPACED + "1.#QNAN0 -1.#IND -nan(ind)\n1 2 1.#INF\n",
}


@pytest.mark.parametrize("spelling", XYZ_SPELLINGS)
def test_every_spelling_of_an_xyz_reads_alike(read, spelling):
    shape = read("a.xyz", XYZ_SPELLINGS[spelling])
    assert shape.faces is None
    assert shape.vertices.tolist() == POINTS


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ("5\n" + SPACED, "4 of its 5 points"),
        (SPACED + "7.5 8\n", "'7.5 8'"),
        (SPACED + "1,234 5.5 6\n", "'1,234 5.5 6'"),
        ("x y z\nn/a 1 2\n" + SPACED, "'n/a 1 2'"),
        ("3\nwater\nO 0 0 0\nH 0.76 0.59 0\nH -0.76 0.59 0\n", "'O 0 0 0'"),
        ("x y\n1 2\n", "x y z on each line"),
    ],
)
def test_an_xyz_that_cannot_be_trusted_is_refused_with_the_cause(read, content, reason):
    with pytest.raises(UnreadableFile, match=reason):
        read("a.xyz", content)


PCD_HEADER = """# .PCD v.7
VERSION .7
FIELDS _ x y z _ rgb
SIZE 1 8 8 8 1 4
TYPE U F F F U U
COUNT 2 1 1 1 4 1
WIDTH 3
HEIGHT 2
DATA {}
"""
WITH_GAPS = np.array([[np.nan] * 3, *POINTS, [np.nan] * 3])


def pcd_body(encoding):
    if encoding == "ascii":
        return "".join("0 0 {}\t{}  {} 0 0 0 0 7 \n".format(*point) for point in WITH_GAPS.tolist()).encode()
    if encoding == "binary":
        return b"".join(struct.pack("<2x3d4xI", *point, 7) for point in WITH_GAPS) + bytes(100)
    by_field = bytes(6 * 2) + WITH_GAPS.T.astype("<f8").tobytes() + bytes(6 * 8)
    packed = lzf.compress(by_field)
    return struct.pack("<II", len(packed), len(by_field)) + packed


@pytest.mark.parametrize("encoding", ["ascii", "binary", "binary_compressed"])
def test_an_organised_pcd_reads_without_its_padding_and_gaps(read, encoding):
    assert (
        read("a.pcd", PCD_HEADER.format(encoding).encode() + pcd_body(encoding)).vertices.tolist() == POINTS
    )


def test_a_pcd_of_features_is_refused(read):
    with pytest.raises(UnreadableFile, match="no x, y and z"):
        read("a.pcd", "FIELDS fpfh\nSIZE 4\nTYPE F\nCOUNT 33\nPOINTS 0\nDATA ascii\n")


GRID = np.arange(60).reshape(20, 3)


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


@pytest.mark.parametrize(
    "array",
    [
        *[GRID.astype(number) for number in ("i1", "u2", ">i4", "u8", "f2", ">f4", np.longdouble)],
        GRID[None],
        GRID.T,
        GRID.T.copy(),
        np.asfortranarray(np.hstack([GRID, GRID + 1])),
        np.hstack([GRID, GRID + 1]),
        np.rec.fromarrays([GRID[:, 2], ["wall"] * 20, GRID[:, 0], GRID[:, 1]], names="Z,label,X,Y"),
    ],
)
def test_every_layout_of_an_npy_reads_alike(read, array):
    assert np.array_equal(read("a.npy", npy(array)).vertices, GRID)


@pytest.mark.parametrize(
    "shape", [(), (512,), (100, 2), (4, 4), (28, 28), (1000, 512), (32, 32, 3), (3, 32, 32)]
)
def test_a_picture_or_a_feature_matrix_is_not_a_cloud(read, shape):
    with pytest.raises(UnreadableFile, match="not a list of points"):
        read("a.npy", npy(np.random.default_rng(0).random(shape)))


@pytest.mark.parametrize(
    ("dtype", "reason"), [(object, "pickled"), (str, "not a list"), (complex, "not a list")]
)
def test_an_npy_of_anything_but_real_numbers_is_refused(read, dtype, reason):
    with pytest.raises(UnreadableFile, match=reason):
        read("a.npy", npy(GRID.astype(dtype)))
