from dataclasses import astuple

import numpy as np
import pytest
import torch
from torch import nn

from samekind.methods.neural import export_heads
from samekind.training.head import FEATURE_WIDTH, Head
from samekind.training.network import Network
from samekind.training.seeding import seeded


@pytest.mark.parametrize("peers", [1, 2])
def test_exported_heads_equal_the_torch_networks(peers):
    with seeded(0):
        networks = [Network(Head(7), FEATURE_WIDTH, class_count=3) for _ in range(peers)]
        for name, parameter in nn.ModuleList(networks).named_parameters():
            if name.endswith("bias"):  # they start at zero, where a forgotten one would go unnoticed
                nn.init.normal_(parameter, std=0.3)
        centred = torch.randn(5, 7)
    with torch.no_grad():
        outputs = [network(centred) for network in networks]
    features = torch.cat([output.features for output in outputs], dim=1) / peers**0.5
    probabilities = sum(output.logits.softmax(dim=1) for output in outputs) / peers

    heads = export_heads(networks)
    np.testing.assert_allclose(heads.features(centred.numpy()), features.numpy(), atol=1e-5)
    np.testing.assert_allclose(heads.probabilities(centred.numpy()), probabilities.numpy(), atol=1e-5)
    *weights, _ = astuple(heads)
    assert all(array.dtype == np.float32 and array.flags.c_contiguous for array in weights)
