import pytest
import torch

from samekind.methods.neural import Supervision
from samekind.training.seeding import seeded


@pytest.fixture(autouse=True)
def _seed():
    with seeded(0):
        yield


@pytest.fixture
def supervise():
    def supervise(labels, domains=None, objects=None, reviewed=()):
        labels = torch.as_tensor(labels)
        rows = torch.arange(len(labels))
        domains, objects = (
            usual if one is None else torch.as_tensor(one)
            for one, usual in ((domains, 0 * rows), (objects, rows))
        )
        return Supervision(
            labels,
            domains,
            objects,
            torch.isin(rows, torch.tensor(reviewed)),
            int(labels.max()) + 1,
            int(domains.max()) + 1,
        )

    return supervise
