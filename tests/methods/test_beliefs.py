import torch
from torch.testing import assert_close

from samekind.methods.beliefs import object_beliefs
from samekind.methods.neural import Supervision
from samekind.methods.samples import ABSENT


def beliefs_of_one_object(logits, labels, reviewed=()):
    """The beliefs of an object's items, among 200 single items of two classes with a tenth mislabelled."""
    truth = torch.arange(200) % 2
    labels = torch.cat([torch.where(torch.arange(200) < 20, 1 - truth, truth), torch.tensor(labels)])
    rows = torch.arange(len(labels))
    confirmed = torch.isin(rows - 200, torch.tensor(reviewed, dtype=torch.long))
    given = Supervision(labels, 0 * rows, rows.clamp(max=200), confirmed, class_count=2, domain_count=1)
    return object_beliefs(torch.cat([20 * torch.eye(2)[truth], torch.tensor(logits)]), given)[200:]


def test_where_the_prediction_is_uniform_a_label_is_as_likely_right_as_the_others():
    assert_close(beliefs_of_one_object([[0.0, 0]], [0]), torch.tensor([[0.9, 0.1]]), atol=0.01, rtol=0)


def test_a_label_that_an_object_s_items_share_counts_once():
    single = beliefs_of_one_object([[0.0, 3]], [0])
    assert_close(beliefs_of_one_object([[0.0, 3]] * 50, [0] * 49 + [ABSENT]), single.expand(50, 2))


def test_an_object_s_items_pool_their_predictions():
    assert (beliefs_of_one_object([[0.0, 5], [0, 5], [1, 0]], [ABSENT] * 3)[:, 1] > 0.7).all()


def test_a_review_holds_for_its_object_and_two_that_differ_both_stand():
    assert beliefs_of_one_object([[0.0, 9]] * 2, [0, 1], reviewed=[0]).tolist() == [[1, 0], [1, 0]]
    assert beliefs_of_one_object([[0.0, 9]] * 2, [0, 1], reviewed=[0, 1]).tolist() == [[1, 0], [0, 1]]
