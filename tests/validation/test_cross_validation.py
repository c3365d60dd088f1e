from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import metrics
from sklearn.model_selection import KFold

from refpca import PCA, PCR, PLS, Classifier, KernelPLS, LeastSquares, cross_validate, datasets, split
from refpca.preprocessing import SNV, DropOutlierColumns
from refpca.validation import confusion_matrix, r2, repeated_rows, rmse
from refpca.validation.splits import make_folds
from tests.common import correlated, regression_data


@pytest.mark.parametrize("kind", [PCR, PLS, KernelPLS])
def test_equals_a_loop_that_calibrates_in_each_fold(kind):
    X, y = regression_data()
    X[5, 2] = 300  # the filter drops this column only in folds that train on the row
    model, folds = kind(3, scale="sd", steps=[DropOutlierColumns(), SNV()]), list(KFold(5).split(X))
    squares = np.array(
        [
            [np.mean((replace(model, n_components=h).fit(X[a], y[a]).predict(X[b]) - y[b]) ** 2) for h in (1, 2, 3)]
            for a, b in folds
        ]
    )
    found = cross_validate(model, X, y, folds=iter(folds))
    assert_allclose(found.rmse, np.sqrt(squares.mean(axis=0)))
    assert_allclose(found.standard_error, squares.std(axis=0, ddof=1) / np.sqrt(5) / (2 * found.rmse))
    assert_allclose(found.rmse, np.sqrt(np.mean((found.predictions - y) ** 2, axis=1)))


def test_leave_one_out_equals_the_hat_matrix_formula():
    X, y = regression_data()
    A = np.column_stack([X, np.ones(40)])
    H = A @ np.linalg.pinv(A)
    found = cross_validate(LeastSquares(), X, y, folds="loo")
    assert_allclose(found.rmse, [np.sqrt(np.mean(((y - H @ y) / (1 - np.diag(H))) ** 2))])
    assert_allclose(found.baseline, y.std() * 40 / 39)
    assert found.components.tolist() == [8]


def test_the_two_choices():
    found = cross_validate(PLS(4), *regression_data())
    found = replace(found, error=np.array([5, 2.4, 2.2, 2.0]), standard_error=np.array([9, 9, 9, 0.3]))
    assert (found.best, found.one_standard_error) == (4, 3)


def test_folds_keep_groups_together_and_classes_even():
    groups, classes = np.arange(60) // 3, np.arange(60) // 30
    folds = list(make_folds(5, 60, classes, groups))
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(60))
    for train, test in folds:
        assert not set(groups[train]) & set(groups[test])
        assert np.bincount(classes[test]).tolist() == [6, 6]
    assert len(make_folds("loo", 60, groups=groups)) == 20


def test_the_split_is_seeded_and_stratified():
    iris = datasets.iris()
    train, test = split(iris, 0.2, classes=iris["species"])
    assert np.unique(iris["species"][test], return_counts=True)[1].tolist() == [10, 10, 10]
    assert sorted([*train, *test]) == list(range(150))
    assert_array_equal(test, split(iris, 0.2, classes=iris["species"])[1])
    assert set(test) != set(split(iris, 0.2, classes=iris["species"], random_state=1)[1])


def test_repeated_rows():
    assert len(set(repeated_rows(datasets.tecator()))) == 215 - 22
    assert repeated_rows([[0.0, 1], [2, 3], [-0.0, 1]]).tolist() == [0, 1, 0]


@pytest.mark.parametrize("model", [PCR(5), PLS(5)], ids=repr)
def test_a_fold_that_loses_rank_is_counted(model, caplog):
    X, y = regression_data(6, 10)
    found = cross_validate(model, X, y, folds="loo")
    assert found.reduced == 6
    assert found.rmse[4] == found.rmse[3]
    assert "6 of 6 folds" in caplog.text
    assert "6 of 6 folds" in str(found)


def test_a_fold_in_which_nothing_varies_predicts_the_mean():
    found = cross_validate(PLS(1), [[0], [0], [0], [1]], [1, 1, 1, 9], folds="loo")
    assert_allclose(found.predictions, [[1, 1, 1, 1]])
    assert found.reduced == 1


def test_classes_give_an_error_rate():
    iris = datasets.iris()
    found = cross_validate(Classifier(PLS(3)), iris, iris["species"], progress=list)
    assert_allclose(found.error, (found.predictions != iris["species"]).mean(axis=1))
    assert found.error[-1] < 0.05
    assert_allclose(found.baseline, 2 / 3)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"folds": 41}, r"more folds \(41\) than rows \(40\)"),
        ({"folds": 3, "groups": [0, 1] * 20}, "than groups"),
        ({"folds": 1}, "from 2"),
        ({"folds": "all"}, "loo"),
        ({"folds": [([0, 1, 2], [2])]}, "both trains and tests"),
        ({"folds": [([0, 1, 2], [40])]}, "40 rows"),
        ({"groups": [1, 2]}, "groups has 2"),
    ],
)
def test_bad_folds(options, message):
    with pytest.raises(ValueError, match=message):
        cross_validate(PCR(1), *regression_data(), **options)


def test_bad_input_is_named_by_its_place_in_x():
    X, y = regression_data()
    with pytest.raises(ValueError, match="count_components"):
        cross_validate(PCA(2), X, y)
    with pytest.raises(ValueError, match="rank 8"):
        cross_validate(PCR(9), X, y)
    X[38, 0] = np.nan
    with pytest.raises(ValueError, match="row 39"):
        cross_validate(PCR(2), X, y)


def test_metrics_equal_scikit_learn():
    y, guess = correlated(20, 2).T
    assert_allclose(rmse(y, guess[:, None]), metrics.root_mean_squared_error(y, guess))
    assert_allclose(r2(y, guess), metrics.r2_score(y, guess))
    true, predicted = list("aabbcc"), list("abbbca")
    assert_array_equal(confusion_matrix(true, predicted).counts, metrics.confusion_matrix(true, predicted))
    assert "&lt;b&gt;" in confusion_matrix(["<b>"], ["<b>"])._repr_html_()
