import numpy  # noqa: F401  (loads BLAS)
from threadpoolctl import threadpool_info, threadpool_limits

from samekind.encoders.workers import Workers


def blas_threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def test_blas_has_one_thread_while_the_workers_run_and_gets_its_own_back():
    with threadpool_limits(2, "blas"):
        batches = Workers().map_batches(lambda files: [blas_threads()], ["a", "b", "c"], batch_size=1)
        assert [threads for batch in batches for _, threads in batch] == [{1}] * 3
        assert blas_threads() == {2}
