"""Arrays with a layer, against the plain arrays that they stand for."""

import os

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from samekind.library.store.rows import NEW, LayeredRows, load_rows, revised, save_rows


def saved(folder, rows):
    folder.mkdir()
    save_rows(folder / "rows.npy", rows)
    return load_rows(folder / "rows.npy", {file.name for file in folder.iterdir()})


@given(seed=st.integers(0, 10_000), changes=st.lists(st.integers(0, 8), min_size=1, max_size=6))
def test_any_history_of_revisions_reads_as_the_plain_array_does(tmp_path_factory, seed, changes):
    home, random = tmp_path_factory.mktemp("rows"), np.random.default_rng(seed)
    plain = random.random((100, 5), dtype=np.float32)
    stored = saved(home / "first", plain)
    for step, count in enumerate(changes):
        kept = random.permutation(len(plain))[random.integers(count + 1) :]
        origins = random.permutation(np.append(kept, [NEW] * count)).astype(np.int64)
        new = random.random((count, 5), dtype=np.float32)
        stored = saved(home / str(step), revised(stored, origins, new))
        plain = plain[origins]
        plain[origins == NEW] = new
        some = random.integers(len(plain), size=30)
        keys = [
            3,
            np.int64(-1),
            slice(5, 60, 2),
            some,
            [],
            plain[:, 0] > 0.5,
            (some, slice(2)),
            (slice(9), 4),
        ]
        for key in keys:
            np.testing.assert_array_equal(stored[key], plain[key], strict=True)
        assert (stored.shape, np.asarray(stored).tolist()) == (plain.shape, plain.tolist())


@pytest.mark.parametrize(("changed", "is_shared"), [(0, True), (9, True), (11, False)])
def test_the_stored_file_is_shared_until_a_fifth_is_added_or_unused(tmp_path, changed, is_shared):
    stored = saved(tmp_path / "old", np.ones((100, 2), dtype=np.float32))
    origins = np.where(np.arange(100) < changed, NEW, np.arange(100))
    rows = saved(tmp_path / "new", revised(stored, origins, np.zeros((changed, 2), dtype=np.float32)))
    assert (tmp_path / "new" / "rows.npy").samefile(tmp_path / "old" / "rows.npy") == is_shared
    assert isinstance(rows, LayeredRows) == (changed == 9)
    assert np.sum(rows) == 2 * (100 - changed)


def test_a_disk_without_hard_links_gets_a_copy(tmp_path, monkeypatch):
    def refuse(*paths):
        raise PermissionError("as on exFAT")

    monkeypatch.setattr(os, "link", refuse)
    stored = saved(tmp_path / "old", np.arange(40, dtype=np.float32).reshape(20, 2))
    rows = saved(tmp_path / "new", revised(stored, np.arange(1, 20), stored[:0]))
    assert not (tmp_path / "new" / "rows.npy").samefile(tmp_path / "old" / "rows.npy")
    assert rows[:, 0].tolist() == list(range(2, 40, 2))
