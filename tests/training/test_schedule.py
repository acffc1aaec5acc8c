import pytest
import torch
from safetensors.torch import load_file, save_file

from samekind.training.schedule import Schedule, discard_damaged_checkpoints


@pytest.fixture
def checkpoint(tmp_path):
    """The checkpoint after two epochs, which have each added 1 to four weights."""
    file, weights = tmp_path / "run.safetensors", torch.zeros(4, dtype=torch.bfloat16)
    for _ in Schedule(checkpoint=file).epochs(2, [], [weights, torch.zeros(0), torch.tensor(True)]):
        weights += 1
    return file


def resumed(checkpoint):
    """The next epoch, and the weights that it starts from."""
    weights = torch.zeros(4, dtype=torch.bfloat16)
    return next(Schedule(checkpoint=checkpoint).epochs(3, [], [weights])), weights.tolist()


@pytest.mark.parametrize("has_checksum", [True, False])
def test_an_intact_checkpoint_is_resumed(checkpoint, notes, has_checksum):
    if not has_checksum:
        tensors = {name: value.clone() for name, value in load_file(checkpoint).items()}
        del tensors["checksum"]
        save_file(tensors, checkpoint)
    discard_damaged_checkpoints(checkpoint.parent, notes)
    assert (resumed(checkpoint), notes.text) == ((3, [2] * 4), "")


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: content[:-10],
        lambda content: content.replace(b"\x00\x40" * 4, b"\x00\x41" * 4),  # the weights, from 2 to 8
        lambda content: content.replace(b'"0/"', b'"9/"'),
    ],
)
def test_a_damaged_checkpoint_is_named_and_not_resumed(checkpoint, notes, damage):
    checkpoint.write_bytes(damage(checkpoint.read_bytes()))
    assert resumed(checkpoint) == (1, [0] * 4)
    discard_damaged_checkpoints(checkpoint.parent, notes)
    assert f"{checkpoint} is damaged" in notes.text
    assert not checkpoint.exists()
