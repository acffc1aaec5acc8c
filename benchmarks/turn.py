"""Copy a collection of Z-up meshes with each turned to a random heading, and half of them made Y-up."""

import argparse
import csv
from pathlib import Path

import numpy as np
import trimesh
from scipy.spatial.transform import Rotation

from samekind.collection import read_collection
from samekind.formats import kind_of, read_shape


def main():
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("truth", type=Path, help="a manifest of meshes")
    arguments.add_argument("folder", type=Path, help="a new folder, for the copies and their truth.csv")
    options = arguments.parse_args()
    options.folder.mkdir(parents=True)
    random = np.random.default_rng(0)
    rows = [("path", "label", "domain", "split")]
    for number, item in enumerate(read_collection([options.truth], kind_of).items):
        shape = read_shape(item.path)
        turn = Rotation.from_euler("zx", [random.uniform(0, 360), random.choice([0, -90])], degrees=True)
        turned = trimesh.Trimesh(turn.apply(shape.vertices), shape.faces, process=False)
        turned.export(options.folder / f"{number}.ply")
        rows.append((f"{number}.ply", item.label, item.domain, "test" if item.held_out else "train"))
    with (options.folder / "truth.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)


if __name__ == "__main__":
    main()
