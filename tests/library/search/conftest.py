import pytest

import samekind

STOCK = """\
path,label,SKU,price,code,title,added
red/0.png,red,AB-17,4.50,007,Crème mug large,2024-01-05
red/1.png,red,AB-17,4.5,7,Crème mug large,2024-11-20
red/2.png,red,AB-170,12,7.0,Tall Jug,2023-06-01
red/3.png,red,,100,70,tall jug,
red/4.png,red,,n/a,12345678901234567890,,2025-02-02
red/5.png,red,,,12345678901234567891,,2025-02-03
blue/0.png,blue,CD-45,45,A,Bowl,2024-01-05
blue/1.png,blue,CD-45,9,a,Soup bowl,2024-01-05
blue/2.png,blue,CD-46,-1,,,2024-01-05
blue/3.png,blue,,20,,,2024-01-05
blue/4.png,blue,,20.00,,,2024-01-05
blue/5.png,,,1e+3,,,2024-01-05
"""


@pytest.fixture(scope="session")
def stock(tmp_path_factory, paint, tiny_encoder):
    """A library of `STOCK`, whose encoder has no text tower. Tests must leave it as it is."""
    folder = tmp_path_factory.mktemp("stock").resolve()
    for name, colour in {"red": (200, 30, 30), "blue": (30, 30, 200)}.items():
        for seed in range(6):
            paint(folder / name / f"{seed}.png", colour, seed)
    (folder / "stock.csv").write_text(STOCK, encoding="utf-8")
    options = {"encoder": tiny_encoder, "columns": {"object": "SKU"}}
    with samekind.fit(folder / "stock.csv", folder / "library", **options) as library:
        yield library


@pytest.fixture(scope="session")
def short():
    """The hits' files in short, such as `r0 b1` for red/0.png and blue/1.png."""
    return lambda hits: " ".join(hit.path.parent.name[0] + hit.path.stem for hit in hits)
