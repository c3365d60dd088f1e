"""The right answer to each step, and those that common mistakes lead to: each mistake overrides what it spoils."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np

from .. import equations as eq
from .._limits import check_side
from .._scaling import column_moments, varying
from ..equations import beyond
from ..equations.notation import Matrix, Vector
from ..models.pca import PCA

MAX_COVARIANCE = 4000  # variables


@dataclass(eq=False, repr=False)
class Solution:
    """Each step is a property. `model` has all the components, of which h are kept."""

    X: Matrix
    X_new: Any
    y: Any
    model: PCA
    h: int

    @property
    def mean(self) -> Vector:
        return column_moments(self.X).mean

    @property
    def origin(self) -> Vector:
        return self.model.mean_

    @property
    def centred(self) -> Matrix:
        return eq.center(self.X, self.origin)

    @property
    def standard_deviations(self) -> Vector:
        return column_moments(self.X).sd

    @property
    def divisor(self) -> Vector:
        return self.model.scale_

    @property
    def scaled(self) -> Matrix:
        return eq.rescale(self.X, self.origin, self.divisor)

    @property
    def covariance(self) -> Matrix:
        check_side(self.X.shape[1], MAX_COVARIANCE, "The covariance matrix", "Check this step on fewer columns.")
        return eq.covariance_matrix(self.scaled)

    @property
    def eigenvalues(self) -> Vector:
        return self.model.eigenvalues_

    @property
    def eigenvectors(self) -> Matrix:
        return self.model.loadings_

    @property
    def shares(self) -> Vector:
        return eq.variance_shares(self.eigenvalues, self.eigenvalues.sum())

    @property
    def feature_vector(self) -> Matrix:
        return self.eigenvectors[:, : self.h]

    @property
    def scores(self) -> Matrix:
        return eq.project(self.scaled, self.feature_vector)

    @property
    def new_scores(self) -> Matrix:
        return eq.project(eq.rescale(self.X_new, self.origin, self.divisor), self.feature_vector)

    @property
    def reconstruction(self) -> Matrix:
        return beyond.unscale(eq.reconstruct(self.scores, self.feature_vector, 0.0), self.origin, self.divisor)

    @property
    def residuals(self) -> Matrix:
        return eq.center(self.X, self.reconstruction) / self.divisor

    @property
    def error(self) -> Vector:
        return beyond.q_statistic(self.residuals).sum(keepdims=True)

    @property
    def y_mean(self) -> Any:
        return self.y.mean() * self.model.center

    @property
    def score_coefficients(self) -> Vector:
        return eq.score_coefficients(self.scores, self.y - self.y_mean)

    @property
    def coefficients(self) -> Vector:
        return eq.implicit_coefficients(self.feature_vector, self.score_coefficients) / self.divisor

    @property
    def predictions(self) -> Vector:
        T = self.scores if self.X_new is None else self.new_scores
        return eq.explicit_prediction(T, self.score_coefficients, self.y_mean)

    @property
    def M(self) -> int:
        return len(self.X)


class _CovarianceOverM(Solution):
    @property
    def factor(self) -> float:
        return (self.M - 1) / self.M

    covariance = property(lambda self: super().covariance * self.factor)
    eigenvalues = property(lambda self: super().eigenvalues * self.factor)


class _NoDivisor(_CovarianceOverM):
    factor = property(lambda self: self.M - 1)


class _DeviationsOverM(Solution):
    @property
    def shrink(self) -> float:
        return np.sqrt((self.M - 1) / self.M)

    standard_deviations = property(lambda self: super().standard_deviations * self.shrink)
    divisor = property(lambda self: super().divisor * self.shrink ** (self.model.scale == "sd"))
    eigenvalues = property(lambda self: super().eigenvalues / self.shrink ** (2 * (self.model.scale == "sd")))


class _NeverCentred(Solution):
    @cached_property
    def about_zero(self) -> PCA:
        return PCA(center=False).fitted_copy(self.scaled)

    origin = property(lambda self: 0 * super().origin)
    standard_deviations = property(lambda self: eq.standard_deviations(self.X))
    eigenvalues = property(lambda self: self.about_zero.eigenvalues_)
    eigenvectors = property(lambda self: self.about_zero.loadings_)


class _ProjectedUncentred(Solution):
    scores = property(lambda self: eq.project(self.X / self.divisor, self.feature_vector))
    new_scores = property(lambda self: eq.project(self.X_new / self.divisor, self.feature_vector))


class _ProductOfRows(Solution):
    @property
    def covariance(self) -> Matrix:
        check_side(self.M, MAX_COVARIANCE, "The product of the rows", "")
        return beyond.gram_matrix(self.scaled)


class _Ascending(Solution):
    eigenvalues = property(lambda self: super().eigenvalues[::-1])
    eigenvectors = property(lambda self: super().eigenvectors[:, ::-1])


class _ReadAsRows(Solution):
    signs: Any = 1  # the student's, for the columns; read as rows, they change the directions
    eigenvectors = property(lambda self: (super().eigenvectors * self.signs).T)


class _SingularValues(Solution):
    eigenvalues = property(lambda self: np.sqrt((self.M - 1) * super().eigenvalues))


class _Roots(Solution):
    eigenvalues = property(lambda self: np.sqrt(super().eigenvalues))


class _OwnMean(Solution):
    @property
    def new_scores(self) -> Matrix:
        return eq.project(eq.rescale(self.X_new, eq.column_means(self.X_new), self.divisor), self.feature_vector)


class _MeanForgotten(Solution):
    reconstruction = property(lambda self: super().reconstruction - self.origin)
    predictions = property(lambda self: super().predictions - self.y_mean)


MISTAKES = {
    "dividing by M": "A sum of squares about the mean is divided by M − 1, since the mean was taken from the data.",
    "not dividing by M − 1": "These are sums of squares, or squared singular values. Divide them by M − 1.",
    "no centring": "Subtract the calibration mean of each column first.",
    "rows for columns": "A sample is a row and a variable is a column, so means and covariances run down the columns.",
    "ascending order": "PC1 has the largest eigenvalue. NumPy's eigh returns the smallest first.",
    "eigenvectors as rows": "Each eigenvector is a column of P: take P[:, 0], not P[0].",
    "not unit length": "The directions are right. Divide each vector by its length.",
    "singular values for eigenvalues": "An eigenvalue is the square of a singular value of Xc, divided by M − 1.",
    "standard deviations for eigenvalues": "An eigenvalue is the variance of the scores, so square these.",
    "new data centred on its own mean": "New rows are centred on the calibration mean, which is part of the model.",
    "the mean not added back": "The result is still centred. Add the mean to return to the original units.",
}
_VARIANTS = {
    _CovarianceOverM: "dividing by M",
    _DeviationsOverM: "dividing by M",
    _NoDivisor: "not dividing by M − 1",
    _NeverCentred: "no centring",
    _ProjectedUncentred: "no centring",
    _ProductOfRows: "rows for columns",
    _Ascending: "ascending order",
    _SingularValues: "singular values for eigenvalues",
    _Roots: "standard deviations for eigenvalues",
    _OwnMean: "new data centred on its own mean",
    _MeanForgotten: "the mean not added back",
}


def mistaken(right: Solution) -> Iterator[tuple[str, Solution]]:
    """Each mistake's name, with a solution that makes it."""
    given = right.X, right.X_new, right.y, right.model, right.h
    for variant, name in _VARIANTS.items():
        yield name, variant(*given)
    N, rank = right.eigenvectors.shape
    if rank == N:
        numpy_signs = beyond.conventional_signs(eq.eigenpairs(right.covariance)[1]) if N <= MAX_COVARIANCE else 1
        for signs in product([1, -1], repeat=N) if N <= 6 else [1, numpy_signs]:
            as_rows = _ReadAsRows(*given)
            as_rows.signs = signs
            yield "eigenvectors as rows", as_rows
    if N > 1 and varying(column_moments(right.X.T)).any():
        model = replace(right.model).fitted_copy(right.X.T)
        yield "rows for columns", Solution(right.X.T, right.X_new, right.y, model, min(right.h, model.n_components_))
