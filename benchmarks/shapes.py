"""What a 3D item costs to encode beside a photo, taking turns, and the peak memory for huge ones."""

import argparse
import os
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np
import trimesh
from protocol import peak_memory

from samekind.collection import read_collection
from samekind.encoders import PRESETS, Encoder
from samekind.formats import kind_of

BATCH, BATCHES = 8, 17
"""So few files at a time are encoded without further threads, whose times would mix."""


def compare_kinds(manifests):
    """From files to cached features. All that is not the network's counts as reading and rendering."""
    items = read_collection(manifests, kind_of).items
    np.random.default_rng(0).shuffle(items)
    encoder, whole, in_network = Encoder(PRESETS["fast"]), Counter(), Counter()
    tower = encoder.pipeline.load()
    encode_image = tower.encode_image

    def timed_see(pixels):
        started = time.process_time()
        features = encode_image(pixels)
        in_network[kind] += (time.process_time() - started) * (batch > 0)
        return features

    tower.encode_image = timed_see
    for batch in range(BATCHES):  # the first warms up
        for kind in dict.fromkeys(item.kind for item in items):
            paths = [item.path for item in items if item.kind == kind][batch * BATCH :][:BATCH]
            started = time.process_time()
            encoder.encode(encoder.survey(paths), paths)
            whole[kind] += (time.process_time() - started) * (batch > 0)
    for kind, seconds in whole.items():
        each, outside = 1000 * seconds / BATCH / (BATCHES - 1), 1 - in_network[kind] / seconds
        print(
            f"{kind}: {each:.0f} ms, {seconds / whole['image']:.2f} photos; {outside:.0%} outside the network"
        )


def measure_huge(work):
    ring = trimesh.creation.torus(3, 1, major_sections=1000, minor_sections=1000)
    scan = trimesh.PointCloud(np.repeat(ring.vertices, 10, axis=0))
    scan.vertices += np.random.default_rng(0).normal(0, 0.01, scan.vertices.shape)
    for name, shape in {"mesh.stl": ring, "mesh.obj": ring, "scan.ply": scan}.items():
        shape.export(work / name)
        for cached in work.glob("*.sqlite"):
            cached.unlink()
        peak = peak_memory("fit", work / name, "-o", work / "library")
        size = f"{len(ring.faces):,} faces" if shape is ring else f"{len(scan.vertices):,} points"
        print(f"{name}, {size}: the whole fit peaks at {peak / 1e9:.2f} GB")


def main():
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("manifests", nargs="+", type=Path, help="of photos and of 3D items")
    manifests = arguments.parse_args().manifests
    with tempfile.TemporaryDirectory() as work:
        os.environ["SAMEKIND_CACHE"] = work
        compare_kinds(manifests)
        measure_huge(Path(work))


if __name__ == "__main__":
    main()
