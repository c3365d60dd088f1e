import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from refpca import (
    PCA,
    PCR,
    PLS,
    Classifier,
    KernelPLS,
    LeastSquares,
    PrincipalCoordinates,
    ShapeClassifier,
    cross_validate,
    datasets,
    split,
)
from tests.common import correlated, flipped_like


@pytest.mark.parametrize("h", [2, 4])
def test_the_classifier_is_discriminant_analysis_on_the_scores(h):
    iris = datasets.iris()
    T, species = PCA(h).fit_transform(iris), iris["species"]
    model = Classifier(PCR(h)).fit(iris, species)
    assert_array_equal(model.predict(iris), LinearDiscriminantAnalysis().fit(T, species).predict(T))
    assert_array_equal(model.predict_each(iris)[0], Classifier(PCR(1)).fit(iris, species).predict(iris))


def wide_classes(counts, N, distance, in_a_line=False):
    """Training rows and their classes, then 400 new ones."""
    random = np.random.default_rng(0)
    means = distance * random.normal(size=(len(counts), N))
    if in_a_line:
        means = np.outer(np.arange(len(counts)), means[0])
    y = np.repeat(np.arange(len(counts)), counts)
    y_new = random.choice(y, 400)
    return means[y] + random.normal(size=(len(y), N)), y, means[y_new] + random.normal(size=(400, N)), y_new


def assert_honest(model, X, y):
    """Few rows are wrong with certainty, and the model is right about as often as it expects to be."""
    sure, right = model.predict_proba(X).max(axis=1), model.predict(X) == y
    assert np.mean(~right & (sure > 0.99)) < 0.01
    assert sure.mean() < right.mean() + 0.1


@pytest.mark.parametrize(
    ("regression", "counts", "N", "distance"),
    [
        (PLS(5), [18] * 5, 2000, 0.2),
        (PLS(5), [18] * 5, 500, 0.2),
        (PLS(2), [18] * 5, 500, 0.3),
        (PLS(4), [40, 20, 8, 4], 500, 0.3),
        (PLS(14), [2] * 15, 300, 0.7),
        (PLS(10), [20] * 3, 50, 0.4),
        (LeastSquares(), [20] * 3, 300, 0.3),
        (KernelPLS(10), [20] * 3, 100, 0.3),
    ],
    ids=str,
)
def test_classes_of_wide_data(regression, counts, N, distance):
    X, y, X_new, y_new = wide_classes(counts, N, distance)
    model = Classifier(regression).fit(X, y)
    assert model.score(X_new, y_new) >= np.mean(model.model_.predict(X_new).argmax(axis=1) == y_new) - 0.02
    assert_honest(model, X_new, y_new)


def test_a_class_between_two_others_is_found_in_wide_data():
    X, y, X_new, y_new = wide_classes([20] * 3, 300, 0.3, in_a_line=True)
    assert Classifier(PLS(3)).fit(X, y).score(X_new[y_new == 1], y_new[y_new == 1]) > 0.9


def test_noise_gives_no_confidence():
    X, y, X_new, y_new = wide_classes([18] * 5, 500, 0)
    assert_honest(Classifier(PLS(5)).fit(X, y), X_new, y_new)


def test_copies_and_replicates_do_not_vouch_for_each_other():
    X, y, X_new, y_new = wide_classes([20] * 3, 500, 0.15)
    random = np.random.default_rng(1)
    drawn = random.integers(60, size=60)
    assert_honest(Classifier(PLS(4)).fit(X[drawn], y[drawn]), X_new, y_new)
    replicates = np.repeat(X, 3, axis=0) + 0.01 * random.normal(size=(180, 500))
    assert_honest(Classifier(PLS(4)).fit(replicates, np.repeat(y, 3)), X_new, y_new)


@pytest.mark.parametrize("counts", [[1, 1], [1, 1, 1], [2, 1], [10, 10, 1]])
def test_a_class_of_one_row_is_learned(counts):
    X, y, _, _ = wide_classes(counts, 50, 1)
    assert Classifier(PLS(len(counts) - 1)).fit(X, y).score(X, y) == 1


def test_digits_are_recognised_by_shape():
    digits = datasets.digits()
    X, y = digits.values, digits["digit"]
    train, test = split(X, classes=y)
    model = ShapeClassifier(PCA(10)).fit(X[train], y[train])
    assert model.score(X[test], y[test]) >= 0.95
    assert_allclose(model.errors(X[test])[:, 3], PCA(10).fit(X[train][y[train] == 3]).q(X[test]))


@pytest.mark.parametrize(
    ("model", "y", "message"),
    [
        (Classifier(PLS(1)), ["a"] * 6, "one class"),
        (Classifier(PLS(1)), [0.5, 1, 2, 3, 4, 5], "continuous"),
        (Classifier(PLS(1)), ["a", "a", None, "b", "b", "b"], "row 3"),
        (Classifier(PCA(1)), list("aaabbb"), "needs a regression"),
        (ShapeClassifier(PCA(2)), list("aabbcc"), "rank 1"),
    ],
)
def test_bad_classes(model, y, message):
    with pytest.raises(ValueError, match=message):
        model.fit(correlated(6, 3), y)


def test_a_rare_class_does_not_spoil_the_others(caplog):
    iris = datasets.iris()
    X, y = np.vstack([iris, iris.values[:2] + 9]), [*iris["species"], "rare", "rare"]
    assert cross_validate(ShapeClassifier(PCA(2)), X, y, folds=2).error < 0.1
    assert "'rare' hold fewer" in caplog.text


def test_many_small_classes_can_be_cross_validated():
    X = np.repeat(10 * correlated(25, 6), 2, axis=0) + 0.01 * correlated(50, 6)
    assert cross_validate(Classifier(PLS(5)), X, np.arange(50) // 2).error[-1] == 0


def test_principal_coordinates_are_the_scores():
    X, new = correlated(20, 3), correlated(4, 3, seed=1)
    model, pca = PrincipalCoordinates().fit(cdist(X, X)), PCA().fit(X)
    assert_allclose(model.eigenvalues_, pca.eigenvalues_)
    want = pca.transform(np.vstack([X, new]))
    assert_allclose(flipped_like(np.vstack([model.coordinates_, model.transform(cdist(new, X))]), want), want)
    assert model.non_euclidean_ == 0


def test_distances_round_a_ring_are_not_euclidean():
    model = PrincipalCoordinates().fit([[0, 1, 2, 1], [1, 0, 1, 2], [2, 1, 0, 1], [1, 2, 1, 0]])
    assert_allclose(model.non_euclidean_, 1 / 5)  # the Gram matrix has the eigenvalues 2, 2, 0 and -1
    assert "20.0%" in str(model)


@pytest.mark.parametrize(
    ("D", "message"),
    [
        ([[0, 1, 2], [1, 0, 3]], "square"),
        ([[1, 0.5], [0.5, 1]], "row 1, column 1.*similarities"),
        ([[0, 1], [2, 0]], "row 1, column 2.*symmetric"),
        ([[0, -1], [-1, 0]], "negative"),
        ([[0, np.nan], [1, 0]], "missing"),
        ([[0, 0], [0, 0]], "Every distance is 0"),
    ],
)
def test_what_is_not_a_distance_matrix_is_refused(D, message):
    with pytest.raises(ValueError, match=message):
        PrincipalCoordinates().fit(D)
