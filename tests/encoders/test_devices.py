"""Tests GPUs that fail. PyTorch is told of a card that is not there, so its kernels really cannot run."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from samekind import InputError
from samekind.encoders import PRESETS, Encoder, find_weights
from samekind.encoders.pipelines import Pretrained
from samekind.encoders.runtimes import has_gpu
from samekind.encoders.torch_tower import TorchTower

without_cuda = pytest.mark.skipif(torch.cuda.is_available(), reason="this machine has a GPU")


@pytest.fixture
def broken_card(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr("shutil.which", lambda name: name)


@pytest.fixture(scope="module")
def network(tiny_encoder):
    return Pretrained(find_weights(tiny_encoder), "torch").network


@without_cuda
def test_a_card_that_cannot_run_a_kernel_is_passed_over_with_the_reason(broken_card, notes):
    assert not has_gpu()
    assert Encoder(PRESETS["fast"], notes).runtime == "onnx"
    assert "cannot use this machine's GPU (" in notes.text
    with pytest.raises(InputError, match=r"no GPU that it can use \(.+\)"):
        Encoder(PRESETS["fast"], runtime="gpu")


def test_a_batch_that_does_not_fit_is_halved_once_and_for_all(network, notes):
    sizes = []

    def encode_image(pixels):
        sizes.append(len(pixels))
        if len(pixels) > 3:
            raise torch.OutOfMemoryError("CUDA out of memory.")
        return network.encode_image(pixels)

    pixels = list(torch.rand(10, 3, 32, 32, generator=torch.Generator().manual_seed(0)))
    tower = TorchTower(replace(network, encode_image=encode_image), "cpu", notes)
    np.testing.assert_allclose(
        tower.encode_image(pixels), TorchTower(network, "cpu").encode_image(pixels), atol=0.02
    )
    tower.encode_image(pixels[:3])
    assert sizes == [10, 5, 2, 2, 2, 2, 2, 2, 1]
    assert notes.text == ""


def test_the_cpu_takes_over_when_not_even_one_picture_fits(network, notes):
    def encode_image(pixels):
        if torch.is_autocast_enabled("cpu"):
            raise RuntimeError("CUDA error: CUBLAS_STATUS_ALLOC_FAILED")
        return network.encode_image(pixels)

    pixels = list(torch.rand(4, 3, 32, 32, generator=torch.Generator().manual_seed(0)))
    features = TorchTower(replace(network, encode_image=encode_image), "cpu", notes).encode_image(pixels)
    np.testing.assert_array_equal(features, TorchTower(network, None).encode_image(pixels))
    assert notes.text.count("CUBLAS_STATUS_ALLOC_FAILED") == 1
