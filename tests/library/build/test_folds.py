"""The folds of `--adapt` keep together whatever shares a label, and share each class out evenly."""

import numpy as np

from samekind.library.build.folds import Folds


def folds_of(objects, contents, classes, labelled=None, seed=0):
    labelled = np.ones(len(objects), bool) if labelled is None else np.array(labelled)
    return Folds.of(np.array(objects), np.array(contents), np.array(classes), labelled, 3, seed)


def test_each_class_is_shared_out_evenly():
    classes = np.random.default_rng(0).permutation(np.repeat(np.arange(4), [30, 9, 3, 2]))
    folds = folds_of(range(44), range(44), classes)
    counts = [sorted(np.bincount(folds.numbers[classes == one], minlength=3)) for one in range(4)]
    assert counts == [[10, 10, 10], [3, 3, 3], [1, 1, 1], [0, 1, 1]]


def test_two_objects_that_share_a_file_share_a_fold():
    objects = np.repeat(np.arange(12), 2)
    contents = np.r_[0, 1, 1, 2:23]
    for seed in range(10):
        numbers = folds_of(objects, contents, np.zeros(24, int), seed=seed).numbers
        assert (numbers[::2] == numbers[1::2]).all()
        assert numbers[0] == numbers[3]


def test_a_placeholder_chains_no_objects_and_is_not_trained_on():
    objects = np.repeat(np.arange(9), 2)
    contents = np.column_stack([np.zeros(9, int), np.arange(1, 10)]).ravel()
    folds = folds_of(objects, contents, np.zeros(18, int))
    assert np.bincount(folds.numbers).tolist() == [6, 6, 6]
    assert set(np.concatenate(folds.training_rows())) == set(range(1, 18, 2))


def test_a_network_trains_on_the_labelled_items_of_the_other_folds():
    folds = folds_of(range(12), range(12), np.zeros(12, int), labelled=np.arange(12) < 9)
    for fold, rows in enumerate(folds.training_rows()):
        assert len(rows) == 6
        assert rows.max() < 9
        assert fold not in folds.numbers[rows]
