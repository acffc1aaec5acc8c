import math

import pytest
import torch
from hypothesis import assume, given
from hypothesis import strategies as st
from torch.nn.functional import normalize
from torch.testing import assert_close

from samekind.methods.rono.centres import Centres, centre_margins
from samekind.methods.rono.losses import balance, crc_loss, mg_loss, rdc_loss
from samekind.training.seeding import seeded

SEEDS, CLASSES, WIDTHS = st.integers(0, 999), st.integers(2, 12), st.sampled_from([1, 2, 3, 32])
ALPHAS = st.floats(0, 0.5)


def directions(count, width, seed):
    generator = torch.Generator().manual_seed(seed)
    return normalize(torch.randn(count, width, generator=generator, dtype=torch.float64))


@given(seed=SEEDS, classes=CLASSES, width=WIDTHS)
def test_t_follows_the_formula_is_bounded_and_sums_to_zero_over_the_labels(seed, classes, width):
    embeddings, centres = directions(4 + classes, width, seed).split([4, classes])
    t = centre_margins(embeddings, centres)
    for z, row in zip(embeddings, t, strict=True):
        for y in range(classes):
            others = sum(math.exp(centres[k] @ z) for k in range(classes) if k != y)
            assert row[y].item() == pytest.approx(others / (classes - 1) - math.exp(centres[y] @ z))
    assert t.abs().max() <= math.e - 1 / math.e + 1e-12
    assert t.sum(dim=1).abs().max() < 1e-12


def test_the_bound_is_reached_between_opposite_centres():
    t = centre_margins(torch.tensor([[1.0]]), torch.tensor([[1.0], [-1.0]]))
    assert_close(t, (math.e - 1 / math.e) * torch.tensor([[-1.0, 1.0]]))


@given(seed=SEEDS, classes=CLASSES, alpha=ALPHAS)
def test_under_eq_5_and_6_the_losses_sum_to_twice_the_true_label_s_less_k_alpha(seed, classes, alpha):
    blur, centres = directions(1 + classes, 64, seed).split([1, classes])
    t = centre_margins(normalize(centres[:1] + 0.3 * blur), centres)[0]
    assume(t[0] + alpha < 0 and (t[1:] + alpha > 0).all())
    losses = rdc_loss(t, v=1, alpha=alpha)
    assert_close(losses.sum(), 2 * losses[0] - classes * alpha)


@pytest.mark.parametrize(
    ("label", "v", "reviewed", "drawn"),
    [
        (0, 0, False, True),
        (0, 1, False, True),
        (1, 0.4, False, True),
        (1, 0.6, False, False),
        (1, 1, True, True),
    ],
)
@given(seed=SEEDS, classes=CLASSES, alpha=st.floats(0.2, 0.5))
def test_a_step_draws_an_item_to_its_label_unless_late_wrong_and_unreviewed(
    label, v, reviewed, drawn, seed, classes, alpha
):
    centres = torch.eye(16, dtype=torch.float64)[:classes]
    z = normalize(centres[:1] + 0.1 * directions(1, 16, seed)).requires_grad_()  # of class 0
    rdc_loss(centre_margins(z, centres)[:, label], v, alpha, torch.tensor([reviewed])).sum().backward()
    assert bool(-z.grad[0] @ centres[label] > 0) == drawn


def test_rdc_blends_its_two_terms():
    assert_close(rdc_loss(torch.tensor([-1.0, 1.0]), v=0.25, alpha=0.2), torch.tensor([-0.95, 0.45]))


def test_v_rises_evenly_from_zero_and_stays_at_one():
    assert [balance(epoch, ramp_epochs=5) for epoch in range(7)] == [0, 0.25, 0.5, 0.75, 1, 1, 1]


@given(seed=SEEDS, objects=st.lists(st.integers(0, 5), min_size=1, max_size=10), tau=st.floats(0.01, 1))
def test_mg_equals_a_literal_loop_and_has_a_finite_gradient(seed, objects, tau):
    z = directions(len(objects), 4, seed).requires_grad_()
    expected = []
    for a, own in enumerate(objects):
        scores = {b: math.exp((z[a] @ z[b]).item() / tau) for b in range(len(objects)) if b != a}
        partners = [score for b, score in scores.items() if objects[b] == own]
        expected.append(-2 * math.log(sum(partners) / sum(scores.values())) if partners else 0)
    losses = mg_loss(z, torch.tensor(objects), tau)
    assert losses.tolist() == pytest.approx(expected, abs=1e-9)
    losses.mean().backward()
    assert z.grad.isfinite().all()


@given(seed=SEEDS, labels=st.lists(st.integers(0, 3), min_size=1, max_size=6))
def test_crc_equals_a_literal_loop(seed, labels):
    logits = 5 * directions(len(labels), 4, seed)
    expected = [1 - math.exp(row[y]) / sum(map(math.exp, row)) for row, y in zip(logits, labels, strict=True)]
    assert crc_loss(logits, torch.tensor(labels)).tolist() == pytest.approx(expected)


def test_centres_are_learnt_and_their_length_never_counts():
    with seeded(0):
        centres = Centres(class_count=3, width=4)
    z, labels = directions(6, 4, seed=0).float(), torch.arange(6) % 3
    before = centres(z, labels)
    centres.directions.data *= torch.tensor([[0.1], [1], [30]])
    assert_close(centres(z, labels), before)
    optimiser = torch.optim.Adam(centres.parameters(), lr=0.01)
    centres(z, labels).sum().backward()
    optimiser.step()
    assert centres(z, labels).sum() < before.sum()


def test_placed_centres_are_orthogonal_and_each_is_nearest_to_its_own_class():
    embeddings, centres = normalize(directions(4, 16, seed=0).float() + 1), Centres(class_count=4, width=16)
    centres.place(embeddings, torch.arange(4))
    assert_close(centres.unit() @ centres.unit().T, torch.eye(4))
    assert ((embeddings - embeddings.mean(dim=0)) @ centres.unit().T).argmax(dim=1).tolist() == [0, 1, 2, 3]
