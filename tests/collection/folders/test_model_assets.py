import json
import struct

import pytest

GLTF = json.dumps(
    {
        "buffers": [{"uri": "c17.bin"}, {"uri": "data:application/octet-stream;base64,AAAA"}],
        "images": [{"uri": "maps/oak%20wood.png"}, {"uri": "caf\u00e9.jpg"}, {"bufferView": 0}],
    }
)
GLB = b"glTF" + struct.pack("<III", 2, 20 + len(GLTF), len(GLTF)) + b"JSON" + GLTF.encode()
NAMED = dict.fromkeys(["c17.bin", "maps/Oak Wood.png", "cafe\u0301.jpg"])

MODELS = {
    "glTF": {"c17.gltf": GLTF, **NAMED},
    "GLB with outside files": {"c17.glb": GLB, **NAMED},
    "a glTF cut short": {"c17.gltf": GLTF[:-5], **NAMED},
    "glTF with an escaped backslash": {"c17.gltf": GLTF.replace("maps/", "maps%5C"), **NAMED},
    "PLY": {
        "c17.ply": "ply\r\nformat ascii 1.0\r\ncomment TextureFile c17 skin.png\r\nend_header\r\n",
        "c17 skin.png": None,
    },
    "OBJ whose texture bears the photo's name": {
        "c17.obj": None,
        "c17.mtl": "map_Kd -s 1 1 1 maps/c17.jpg\nbump relief.tga\n",
        "maps/c17.jpg": None,
        "relief.tga": None,
    },
    "textures that nothing names": {"c17.glb": None, "textures/normal.png": None},
}


@pytest.mark.parametrize("files", MODELS.values(), ids=MODELS)
def test_assets_are_not_items_nor_classes_nor_unread_but_a_photo_stays(read_tree, files):
    collection = read_tree({f"chair/{name}": text for name, text in {**files, "c17.jpg": None}.items()})
    assert {(item.path.name, item.label) for item in collection.items} == {
        (next(iter(files)), "chair"),
        ("c17.jpg", "chair"),
    }
    assert "not read" not in " ".join(collection.notes)


def test_a_textures_folder_with_no_model_beside_it_is_a_class(read_tree):
    items = read_tree(["chair/1.obj", "textures/1.jpg"]).items
    assert [item.label for item in items] == ["chair", "textures"]


def test_a_texture_that_a_manifest_lists_is_an_item(read_tree):
    files = {
        "a.mtl": "map_Kd oak.jpg",
        "a.obj": None,
        "oak.jpg": None,
        "list.csv": "mesh_path\na.obj\noak.jpg",
    }
    assert [item.kind for item in read_tree(files, ["list.csv"]).items] == ["mesh", "image"]
