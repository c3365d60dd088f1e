import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from refpca import PCA, PCR, PLS, Classifier, PrincipalCoordinates, ShapeClassifier, cross_validate, datasets, split
from tests.common import correlated, flipped_like


@pytest.mark.parametrize("h", [2, 4])
def test_the_classifier_is_discriminant_analysis_on_the_scores(h):
    iris = datasets.iris()
    T, species = PCA(h).fit_transform(iris), iris["species"]
    model = Classifier(PCR(h)).fit(iris, species)
    assert_array_equal(model.predict(iris), LinearDiscriminantAnalysis().fit(T, species).predict(T))
    assert_array_equal(model.predict_each(iris)[0], Classifier(PCR(1)).fit(iris, species).predict(iris))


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
