from dataclasses import astuple

import numpy as np
import pytest
import torch
from torch import nn

from samekind.methods.kinds import Kinds
from samekind.methods.neural import export_heads
from samekind.methods.spaces import Centring
from samekind.methods.spaces.parts import KindRows
from samekind.training.head import FEATURE_WIDTH, Head
from samekind.training.network import Network
from samekind.training.seeding import seeded


def uncentred_rows(features):
    """The items in one domain whose offset is zero."""
    width, domains = features.shape[1], np.zeros(len(features), int)
    zeros = np.zeros((1, width), np.float32)
    centring = Centring(Kinds.fit(features, domains, [width], domains[:1]), zeros, zeros)
    return KindRows(centring, features, domains, kind=0)


@pytest.mark.parametrize("peers", [1, 2])
def test_exported_heads_equal_the_torch_networks(peers):
    with seeded(0):
        networks = [Network(Head(7), FEATURE_WIDTH, class_count=3) for _ in range(peers)]
        for name, parameter in nn.ModuleList(networks).named_parameters():
            if name.endswith("bias"):  # they start at zero, where a forgotten one would go unnoticed
                nn.init.normal_(parameter, std=0.3)
        centred = nn.functional.normalize(torch.randn(5, 7))
    with torch.no_grad():
        outputs = [network(centred) for network in networks]
    features = torch.cat([output.features for output in outputs], dim=1) / peers**0.5
    probabilities = sum(output.logits.softmax(dim=1) for output in outputs) / peers

    heads = export_heads(networks)
    rows = uncentred_rows(centred.numpy())
    np.testing.assert_allclose(heads.vectors(rows), features.numpy(), atol=1e-5)
    np.testing.assert_allclose(heads.probabilities(rows), probabilities.numpy(), atol=1e-5)
    *layers, (class_weight, class_bias, _) = astuple(heads)
    weights = [*layers, class_weight, class_bias]
    assert all(array.dtype == np.float32 and array.flags.c_contiguous for array in weights)
