import pickle

import numpy as np
import torch
import trimesh
from safetensors.torch import save_file

from samekind.encoders import Tuned
from samekind.encoders.backbones import BackboneConfig, prepare
from samekind.encoders.backbones.extractor import Extractor
from samekind.encoders.tuned import TunedPipeline


def test_a_worker_gets_the_fine_tuned_backbones_and_loads_them_once(tmp_path):
    config = BackboneConfig(["points"], "", image_size=64, points=32, faces=32)
    peers = torch.nn.ModuleList([Extractor(config)]).eval()
    save_file(peers.state_dict(), tmp_path / "backbones.safetensors")
    trimesh.creation.box().export(box := tmp_path / "box.stl")
    content = np.memmap(tmp_path / "backbones.safetensors", mode="r")

    sent = pickle.dumps(TunedPipeline(Tuned(config, peers=1, digest="0" * 64), content))  # as Dask sends it
    received = pickle.loads(sent)

    assert len(sent) < 1000  # the weights stay in their file
    assert pickle.loads(sent) is received
    expected = peers[0].branches["points"](torch.from_numpy(prepare(box, "points", config))[None]).detach()
    np.testing.assert_allclose(received.features([received.prepare(box)]), expected, atol=1e-5)
