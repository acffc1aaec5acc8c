import numpy  # noqa: F401  (loads BLAS)
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from samekind.encoders import workers


def blas_threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["prefix"] == "libscipy_openblas"}


@pytest.mark.skipif(not blas_threads(), reason="NumPy has another BLAS than that of its wheels")
def test_blas_has_one_thread_while_the_workers_run_and_gets_its_own_back():
    with threadpool_limits(2, "blas"):
        batches = workers.Workers().map_batches(lambda files: [blas_threads()], ["a", "b", "c"], batch_size=1)
        assert [threads for batch in batches for _, threads in batch] == [{1}] * 3
        assert blas_threads() == {2}


@pytest.mark.parametrize(
    ("cores", "batches", "idle"), [(1, 9, 0), (2, 1, 1), (2, 9, 0), (8, 3, 5), (8, 99, 0), (16, 99, 8)]
)
def test_idle_cores_are_those_without_a_batch(monkeypatch, cores, batches, idle):
    monkeypatch.setattr(workers, "cores", lambda: cores)
    assert workers.idle_cores(batches) == idle
