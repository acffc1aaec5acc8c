import os
import subprocess
import sys

import pytest

WORKER = """
import copy, os, sys, torch
from samekind.training.processes import Processes
rank = int(os.environ["RANK"])
torch.distributed.init_process_group("gloo", f"file://{sys.argv[1]}", rank=rank, world_size=2)
processes = Processes("cpu", "fp32")
assert processes.count == 2
torch.manual_seed(0)
alone, inputs = torch.nn.Linear(3, 2), torch.randn(5, 3)
shared = processes.shared(copy.deepcopy(alone))
for features in (alone(inputs), shared((inputs[processes.share(torch.arange(5))], 5))):
    (features @ features.T).logsumexp(dim=1).mean().backward()
torch.testing.assert_close(shared.extractor.weight.grad, alone.weight.grad)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the loopback interface is named for Linux")
def test_a_loss_across_an_odd_batch_has_the_same_gradient_in_two_processes_as_in_one(tmp_path):
    shared = os.environ | {"WORLD_SIZE": "2", "MASTER_ADDR": "127.0.0.1", "GLOO_SOCKET_IFNAME": "lo"}
    command = [sys.executable, "-c", WORKER, tmp_path / "meeting"]
    workers = [subprocess.Popen(command, env=shared | {"RANK": rank, "LOCAL_RANK": rank}) for rank in "01"]
    try:
        assert [worker.wait(timeout=240) for worker in workers] == [0, 0]
    finally:
        for worker in workers:
            worker.kill()
