import numpy as np
import pytest

import samekind
from samekind.collection import Item
from samekind.encoders import PRESETS, Encoder
from samekind.library.build.class_titles import class_text_features


def test_a_class_is_described_by_its_own_titles_and_not_by_those_of_misfiled_items():
    encoder = Encoder(PRESETS["fast"])
    titles = {"SKU-1": ["banana"] * 4 + ["hammer", "sofa", "sofa"], "lamp": [""]}
    items = [
        Item("x.jpg", "image", "shop", label, columns={"Product Name": title})
        for label, own in titles.items()
        for title in own
    ]
    found = class_text_features(encoder, items, "product_name", ["SKU-1", "lamp", "bed"])
    np.testing.assert_allclose(found, encoder.encode_class_names(["banana", "lamp", "bed"]), atol=1e-3)


def test_titles_stand_in_for_codes_and_stay_a_column(colours, tmp_path, write_rows):
    codes = {"red": "K-17", "blue": "K-42"}
    rows = [
        {"path": path, "label": codes[path.parent.name], "category": f"{path.parent.name} wall"}
        for path in sorted(colours.glob("*/*.png"))
    ]
    manifest = write_rows(tmp_path / "shop.csv", rows)
    planned = samekind.plan(manifest, tmp_path / "library", columns={"title": "Category"})
    asked = []
    encode = planned.scan.encoder.encode_class_names
    planned.scan.encoder.encode_class_names = lambda names: asked.extend(names) or encode(names)
    with planned.run() as library:
        assert asked == ["red wall", "blue wall"]
        assert library.item(1).columns == {"category": "blue wall"}
        library.update(refit=True)
        assert library.info().classes == {"K-17": 6, "K-42": 6}
    with pytest.raises(samekind.InputError, match=r'"name" \(found: category\)'):
        samekind.plan(manifest, tmp_path / "library", columns={"title": "name"})
