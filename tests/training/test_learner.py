import torch
from torch import nn

from samekind.training.inputs import CachedFeatures
from samekind.training.learner import Learner
from samekind.training.network import Network

INPUTS = CachedFeatures(torch.tensor([[3.0, 4], [0, 2], [-1, 0]] * 4), dropout=0)


def learner_with_dropout():
    return Learner(Network(nn.Dropout(0.5), 2, 3), batch_size=5, learning_rate=0.1, weight_decay=0)


def test_predictions_are_unit_features_in_order_without_dropout_or_gradient():
    features, logits = learner_with_dropout().predict(INPUTS)
    torch.testing.assert_close(features, torch.tensor([[0.6, 0.8], [0, 1], [-1, 0]] * 4))
    assert not logits.requires_grad


def test_an_epoch_after_a_prediction_trains_on_the_chosen_rows_in_training_mode():
    learner, seen = learner_with_dropout(), []

    def loss(outputs, rows):
        assert learner.network.training
        seen.extend(rows.tolist())
        return outputs.logits.sum()

    before = learner.predict(INPUTS).logits
    learner.train_epoch(INPUTS, torch.arange(12) % 2 == 0, loss)
    assert sorted(seen) == [0, 2, 4, 6, 8, 10]
    assert learner.predict(INPUTS).logits.sum() < before.sum()


def test_a_loss_s_parameters_move_at_their_own_rate_and_do_not_decay():
    learner = Learner(Network(nn.Identity(), 2, 3), batch_size=12, learning_rate=0.1, weight_decay=1)
    pulled, idle = nn.Parameter(torch.ones(1)), nn.Parameter(torch.ones(1))
    learner.also_train([pulled, idle], learning_rate=0.01)
    learner.train_epoch(INPUTS, torch.ones(12, dtype=bool), lambda outputs, rows: (pulled + 0 * idle).sum())
    torch.testing.assert_close(torch.cat([pulled, idle]), torch.tensor([0.96, 1]))  # four steps of Adam
