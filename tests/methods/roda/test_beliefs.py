import torch
from torch import tensor
from torch.testing import assert_close

from samekind.methods.beliefs import transition_matrix
from samekind.methods.neural import Supervision
from samekind.methods.roda.beliefs import MeanDivision, neighbours_prediction
from samekind.methods.roda.neighbours import NO_NEIGHBOUR
from samekind.methods.samples import ABSENT


def test_the_neighbours_prediction_is_a_mean_over_those_present():
    probabilities = tensor([[1.0, 0], [0.5, 0.5], [0, 1]])
    neighbours = tensor([[1, 2], [2, NO_NEIGHBOUR], [NO_NEIGHBOUR, NO_NEIGHBOUR]])
    found = neighbours_prediction(probabilities, neighbours, fallback=tensor([[0.125, 0.875]] * 3))
    assert found.tolist() == [[0.25, 0.75], [0, 1], [0.125, 0.875]]


def test_the_transition_matrix_follows_a_large_class_and_has_even_mistakes_for_an_empty_one():
    classes = torch.eye(3)[[0] * 10_000]
    labels = torch.eye(3)[[0] * 7000 + [1] * 3000]
    expected = tensor([[0.7, 0.3, 0], [0.15, 0.7, 0.15], [0.15, 0.15, 0.7]])
    assert_close(transition_matrix(classes, labels), expected, atol=0.002, rtol=0)


def test_beliefs_match_a_hand_calculation():
    labels, reviewed = tensor([0, 1, ABSENT]), tensor([False, True, False])
    divisions = MeanDivision(Supervision(labels, tensor([0, 0, 0]), tensor([0, 1, 2]), reviewed, 2, 1))
    probabilities, neighbours = tensor([[0.5, 0.5], [0.2, 0.8], [0.5, 0.5]]), tensor([[1], [0], [1]])
    divisions.add(tensor([True, True, False]), tensor([[0.8, 0.2]] * 3), probabilities, neighbours)
    divisions.add(tensor([False, True, False]), tensor([[0.4, 0.6]] * 3), probabilities, neighbours)
    # Items 0 and 2 are predicted as (0.4, 0.6). Item 0 was clean once in two, so it counts as (0.7, 0.3).
    right = (0.7 + 1 + 0.5) / 3
    first = tensor([0.4 * (0.7 + 50 * right) / 50.7, 0.6 * (0.3 + 50 * (1 - right)) / 51.3])
    assert_close(divisions.beliefs(), torch.stack([first / first.sum(), tensor([0, 1]), tensor([0.4, 0.6])]))
