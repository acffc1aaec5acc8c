"""The time of one training step at the papers' full size, on synthetic files. The loss is cross entropy."""

import tempfile
from pathlib import Path
from statistics import median

import numpy as np
import torch

from samekind.bench.speed.measuring import alone, timed
from samekind.demo import write_synthetic
from samekind.encoders.backbones import WIDTH, BackboneConfig, prepare
from samekind.encoders.backbones.extractor import Extractor, centre_crop
from samekind.formats import kind_of

SETTINGS = {
    "roda, one of its two networks": ("resnet50", ["image"], 16),
    "rono, pictures and clouds": ("resnet18", ["image", "points"], 128),
    "rono, with meshes too": ("resnet18", ["image", "mesh", "points"], 128),
}


def seconds_a_step(files, architecture, kinds, batch_size):
    config = BackboneConfig(architecture=architecture, kinds=kinds, image_size=224, points=1024, faces=1024)
    batch = {}
    for kind, places in zip(kinds, torch.arange(batch_size).tensor_split(len(kinds)), strict=True):
        inputs = torch.from_numpy(np.stack([prepare(files[kind], kind, config)] * len(places)))
        batch[kind] = places, centre_crop(inputs, 224) if kind == "image" else inputs
    network = torch.nn.Sequential(Extractor(config), torch.nn.Linear(WIDTH, 10))
    optimiser = torch.optim.Adam(network.parameters(), fused=True)

    def step():
        optimiser.zero_grad()
        torch.nn.functional.cross_entropy(network(batch), torch.arange(batch_size) % 10).backward()
        optimiser.step()

    step()
    return median(timed(step)[0] for _ in range(2))


def main():
    with tempfile.TemporaryDirectory() as folder:
        files = {kind_of(path): path for path in write_synthetic(Path(folder), each=1)}
        for name, setting in SETTINGS.items():
            seconds, peak = alone(seconds_a_step, files, *setting)
            print(f"{name}: {seconds:.1f} s, {peak}", flush=True)


if __name__ == "__main__":
    main()
