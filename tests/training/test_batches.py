import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from samekind.training.batches import shuffled_batches
from samekind.training.seeding import seeded


@settings(derandomize=True, deadline=None, max_examples=60)
@given(count=st.integers(2, 300), batch_size=st.integers(2, 64))
def test_an_epoch_holds_every_row_once_and_no_batch_of_one(count, batch_size):
    rows = torch.arange(count) * 3
    batches = shuffled_batches(rows, batch_size)
    assert sorted(torch.cat(batches).tolist()) == rows.tolist()
    assert all(2 <= len(batch) <= max(batch_size, 3) for batch in batches)


def test_a_small_collection_still_gets_several_steps():
    assert [len(batch) for batch in shuffled_batches(torch.arange(20), 128)] == [5, 5, 5, 5]


def test_no_rows_make_no_batch_and_one_row_makes_one():
    assert shuffled_batches(torch.arange(0), 8) == ()
    assert [batch.tolist() for batch in shuffled_batches(torch.tensor([7]), 8)] == [[7]]


def test_each_epoch_has_an_order_of_its_own():
    with seeded(0):
        first, second = (torch.cat(shuffled_batches(torch.arange(50), 8)) for _ in range(2))
    assert not first.equal(second)
