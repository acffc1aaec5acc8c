import pytest
import torch

from samekind import InputError
from samekind.training.learner import Learner
from samekind.training.network import Network
from samekind.training.processes import Processes


@pytest.mark.skipif(torch.cuda.is_available(), reason="this machine has a GPU")
def test_training_passes_over_a_card_that_cannot_run_a_kernel(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    processes = Processes("auto", "auto")
    assert (processes.device.type, processes.half_type) == ("cpu", None)
    assert processes.gpu_fault


@pytest.mark.parametrize(("precision", "is_scaled"), [("fp16", True), ("bf16", False), ("fp32", False)])
def test_the_loss_is_scaled_in_float16_alone(precision, is_scaled):
    network = Network(Processes("cpu", precision).shared(torch.nn.Linear(1, 1)), width=1, class_count=2)
    learner = Learner(network, batch_size=2, learning_rate=0.1, weight_decay=0)
    assert ("scaler/scale" in learner.state_dict()) == is_scaled


def test_a_batch_that_does_not_fit_names_the_setting_to_lower():
    class TooLarge(torch.nn.Linear):
        def forward(self, batch):
            raise torch.OutOfMemoryError("CUDA out of memory.")

    with pytest.raises(InputError, match="smaller --set batch_size"):
        Processes("cpu", "auto").shared(TooLarge(1, 1))(({}, 1))
