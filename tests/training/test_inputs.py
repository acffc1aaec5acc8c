import numpy as np
import pytest
import torch
from PIL import Image

import samekind
from samekind.encoders.backbones import BackboneConfig
from samekind.training.files import FileInputs
from samekind.training.inputs import CachedFeatures, Mix
from samekind.training.mixing import Part, mixup
from samekind.training.processes import Processes
from samekind.training.seeding import seeded


def test_the_weak_view_drops_features_and_scales_up_the_rest():
    inputs = CachedFeatures(torch.full((100, 100), 3.0), dropout=0.25)
    with seeded(0):
        view = inputs.weak(torch.arange(100))
    assert view.unique().tolist() == [0, 4]
    assert (view == 0).float().mean() == pytest.approx(0.25, abs=0.02)


def test_the_plain_view_is_the_rows_unaltered_even_after_a_weak_one():
    inputs = CachedFeatures(torch.tensor([[1.0, 2], [3, 4], [5, 6]]), dropout=0.9)
    inputs.weak(torch.arange(3))
    assert inputs.plain(torch.tensor([2, 0])).tolist() == [[5, 6], [1, 2]]


def test_a_strong_view_keeps_half_as_many_features_and_a_mix_blends_partners():
    with seeded(0):
        view, _ = mixup(
            CachedFeatures(torch.ones(2, 20_000), 0.5),
            [Part(torch.tensor([0])), Part(torch.tensor([1]), strong=True)],
        )
        rows = torch.arange(50)
        mixed, mix = mixup(CachedFeatures(torch.eye(50), 0), [Part(rows[:20], 4), Part(rows[20:], 4)])
    assert (view > 0).float().mean(dim=1).tolist() == pytest.approx([0.5, 0.25], abs=0.02)
    assert view.mean(dim=1).tolist() == pytest.approx([1, 1], abs=0.05)
    torch.testing.assert_close(mixed, mix.of(torch.eye(50)))
    assert 0.5 <= mixed.diagonal().min() < 1
    assert not mixed[:20, 20:].any()


def test_pictures_are_mixed_pixel_by_pixel_and_shapes_not_at_all(tmp_path):
    for name in ("black", "white"):
        Image.new("RGB", (64, 64), name).save(tmp_path / f"{name}.png")
    np.save(tmp_path / "cloud.npy", np.random.default_rng(0).normal(size=(200, 3)))
    paths = [tmp_path / name for name in ("black.png", "white.png", "cloud.npy")]
    config = BackboneConfig(["image", "points"], "resnet18", 48, 32, 32)
    inputs = FileInputs(paths, config, Processes("cpu", "auto"), samekind.Progress())
    rows = torch.arange(3)
    assert inputs.can_mix(rows).tolist() == [True, True, False]
    batch, _ = inputs.mixed(rows, Mix(rows < 0, torch.tensor([1, 0, 2]), torch.full((3,), 0.8)))
    assert batch["image"][1].mean(dim=(1, 2, 3)).tolist() == pytest.approx([51, 204])
    with seeded(0):
        assert all(mixup(inputs, [Part(rows, 4, strong=True)])[1].partners[2] == 2 for _ in range(8))
