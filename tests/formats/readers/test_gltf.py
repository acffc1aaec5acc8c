import base64
import json
import os

import numpy as np
import pytest
import trimesh

from samekind.formats import UnreadableFile, content_digest, read_shape

pytestmark = pytest.mark.filterwarnings("error")

TRIANGLE = np.array([[0, 0, 0], [1, 0, 0], [0, 2, 0]], dtype="<f4")
COMPONENT_TYPES = {"uint8": 5121, "int16": 5122, "float32": 5126}


def model(*arrays, **primitive):
    """One node and one mesh, whose positions are the first array. Each array gets its own accessor."""
    return {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, **primitive}]}],
        "buffers": [
            {"uri": "data:;base64," + base64.b64encode(array.tobytes()).decode()} for array in arrays
        ],
        "bufferViews": [{"buffer": n, "byteLength": array.nbytes} for n, array in enumerate(arrays)],
        "accessors": [
            {
                "bufferView": n,
                "count": len(array),
                "type": "SCALAR" if array.ndim == 1 else "VEC3",
                "componentType": COMPONENT_TYPES[array.dtype.name],
            }
            for n, array in enumerate(arrays)
        ],
    }


@pytest.fixture
def read_json(read):
    return lambda gltf: read("a.gltf", json.dumps(gltf))


def test_nested_and_repeated_parts_land_where_trimesh_puts_them(read):
    scene = trimesh.Scene()
    turn = trimesh.transformations.rotation_matrix(0.7, [1, 2, 3], point=[5, 0, 0])
    scene.add_geometry(trimesh.creation.box([1, 2, 3]), node_name="body", geom_name="box", transform=turn)
    scene.graph.update("arm", "body", matrix=turn @ np.diag([2, 1, 1, 1]), geometry="box")
    shape = read("a.glb", scene.export(file_type="glb"))
    expected = scene.to_mesh().triangles
    assert np.allclose(np.sort(shape.vertices[shape.faces], axis=0), np.sort(expected, axis=0))


def test_a_node_scales_then_rotates_then_moves_within_its_parent(read_json):
    quarter_turn_about_z = [0, 0, 0.5**0.5, 0.5**0.5]
    child = {"mesh": 0, "scale": [3, 1, 1], "rotation": quarter_turn_about_z, "translation": [0, 0, 1]}
    outside_the_scene = {"mesh": 0}
    gltf = model(TRIANGLE) | {"nodes": [{"children": [1], "scale": [1, 1, 5]}, child, outside_the_scene]}
    assert np.allclose(read_json(gltf).vertices, [[0, 0, 5], [0, 3, 5], [-2, 0, 5]])


def test_a_mirrored_part_is_not_turned_inside_out(read_json):
    gltf = model(TRIANGLE) | {"nodes": [{"mesh": 0, "scale": [-1, 1, 1]}]}
    assert read_json(gltf).faces.tolist() == [[2, 1, 0]]


@pytest.mark.parametrize(("mode", "faces"), [(5, [[0, 1, 2], [1, 3, 2]]), (6, [[0, 1, 2], [0, 2, 3]])])
def test_strips_and_fans_become_triangles(read_json, mode, faces):
    square = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]], dtype="<f4")
    assert read_json(model(square, mode=mode)).faces.tolist() == faces


def test_interleaved_and_quantised_positions_are_decoded(read_json):
    gltf = model(np.array([[9, 0, 0, 0], [9, 32767, 0, 0], [9, 0, -32768, 0]], dtype="<i2"))
    gltf["bufferViews"][0]["byteStride"] = 8
    gltf["accessors"][0] |= {"byteOffset": 2, "normalized": True}
    assert read_json(gltf).vertices.tolist() == [[0, 0, 0], [1, 0, 0], [0, -1, 0]]


def test_a_sparse_accessor_replaces_its_rows(read_json):
    gltf = model(TRIANGLE, np.array([2], dtype="u1"), np.array([[7, 8, 9]], dtype="<f4"))
    gltf["accessors"][0]["sparse"] = {
        "count": 1,
        "indices": {"bufferView": 1, "componentType": 5121},
        "values": {"bufferView": 2},
    }
    assert read_json(gltf).vertices.tolist() == [[0, 0, 0], [1, 0, 0], [7, 8, 9]]


def instanced(translations):
    gltf = model(TRIANGLE, np.array(translations, dtype="<f4"))
    gltf["nodes"][0]["extensions"] = {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 1}}}
    return gltf


def test_every_instance_is_placed(read_json):
    shape = read_json(instanced([[0, 0, 1], [0, 0, 2]]))
    assert shape.vertices[shape.faces][:, :, 2].tolist() == [[1, 1, 1], [2, 2, 2]]


def test_copies_count_towards_the_limits_before_any_is_made(read_json):
    gltf = model(np.tile(TRIANGLE, (10_000, 1))) | {"nodes": [{"mesh": 0}] * 2001, "scenes": []}
    with pytest.raises(UnreadableFile, match="more than 20,000,000 faces"):
        read_json(gltf)
    gltf = instanced([[0, 0, 1]])
    gltf["accessors"][1]["count"] = 2_000_000
    with pytest.raises(UnreadableFile, match="more than 1,000,000 parts"):
        read_json(gltf)


def test_a_loop_of_nodes_is_refused(read_json):
    with pytest.raises(UnreadableFile, match="tree"):
        read_json(model(TRIANGLE) | {"nodes": [{"children": [1]}, {"mesh": 0, "children": [0]}]})


def test_an_index_never_reaches_into_another_part(read_json):
    gltf = model(TRIANGLE, np.array([0, 1, 3], dtype="u1"), indices=1) | {
        "nodes": [{"mesh": 0}] * 2,
        "scenes": [],
    }
    with pytest.raises(UnreadableFile, match="outside the 3"):
        read_json(gltf)


@pytest.mark.parametrize("listed_as", ["extensionsRequired", "extensionsUsed"])
def test_compressed_meshes_are_refused_and_never_read_as_zeros(read_json, listed_as):
    draco = model(TRIANGLE) | {listed_as: ["KHR_draco_mesh_compression"]}
    del draco["accessors"][0]["bufferView"]
    with pytest.raises(UnreadableFile, match="Draco"):
        read_json(draco)
    with pytest.raises(UnreadableFile, match="meshopt"):
        read_json(model(TRIANGLE) | {listed_as: ["EXT_meshopt_compression"], "buffers": [{}]})


@pytest.fixture
def external(tmp_path):
    """A glTF and the path of its buffer, which is not yet written. Its texture never is."""
    gltf = model(TRIANGLE) | {"buffers": [{"uri": "my%20part.bin"}], "images": [{"uri": "gone.png"}]}
    (tmp_path / "a.gltf").write_text(json.dumps(gltf))
    return tmp_path / "a.gltf", tmp_path / "my part.bin"


def test_a_buffer_beside_the_file_is_needed_whole(external):
    gltf, buffer = external
    with pytest.raises(UnreadableFile, match=r"my part\.bin.*does not exist"):
        read_shape(gltf)
    buffer.write_bytes(TRIANGLE.tobytes()[:-1])
    with pytest.raises(UnreadableFile, match=r"my part\.bin.*truncated"):
        read_shape(gltf)
    buffer.write_bytes(TRIANGLE.tobytes())
    assert np.array_equal(read_shape(gltf).vertices, TRIANGLE)


def test_the_digest_follows_the_buffer(external):
    gltf, buffer = external
    digests = [content_digest(gltf)]
    for triangle in (TRIANGLE, 2 * TRIANGLE, TRIANGLE):
        buffer.write_bytes(triangle.tobytes())
        digests.append(content_digest(gltf))
    assert len(set(digests)) == 3
    assert digests[1] == digests[3]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="no named pipes")
def test_a_buffer_that_is_a_pipe_is_never_opened(external):
    gltf, buffer = external
    os.mkfifo(buffer)
    content_digest(gltf)
    with pytest.raises(UnreadableFile, match="not a file"):
        read_shape(gltf)


def test_a_buffer_named_by_an_address_is_refused(read_json, tmp_path):
    buffer = tmp_path / "part.bin"
    buffer.write_bytes(TRIANGLE.tobytes())
    for uri in (buffer.as_uri(), buffer.as_posix(), "/" + buffer.as_posix()):
        with pytest.raises(UnreadableFile, match="not named relative"):
            read_json(model(TRIANGLE) | {"buffers": [{"uri": uri}]})
