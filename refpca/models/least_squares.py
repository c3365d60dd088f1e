"""Classical regression."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .. import equations as eq
from .._estimator import log
from ..equations import beyond
from ..equations.notation import Matrix, Vector
from ..numerics import rearranged
from ..preprocessing.step import Step
from .pca import PCA
from .pcr import OnPrincipalComponents


@dataclass(eq=False, repr=False, kw_only=True)
class LeastSquares(OnPrincipalComponents):
    """Ordinary least squares, solved on all the principal components so that XᵀX is never inverted.

    When columns are redundant it gives, as the pseudo-inverse does, the shortest of the equally good coefficients in
    the scaled units. A fit also gives `rank_`, and the `condition_number_` of the preprocessed data: infinite if
    `rank_` is short.

    >>> model = LeastSquares().fit([[1], [2], [3]], [3, 5, 7])
    >>> model.predict([[10]])
    array([21.])
    """

    scale: str | bool = "none"
    center: bool = True
    steps: Sequence[Step] = ()

    def _fit_centred(self, X: Matrix, Yc: Matrix) -> None:
        pca = PCA(**self.get_params()).fitted_copy(X, None, self.header_)
        columns = int(pca.preprocessor_.used.sum())
        asked_scale = pca.scale_
        if pca.n_components_ < min(columns, len(X) - self.center):
            # A column in tiny units can vanish beside the others, though least squares does not depend on units.
            equalised = replace(pca, scale="sd" if self.center else "rms").fitted_copy(X, None, self.header_)
            same_origin = np.array_equal(equalised.mean_, pca.mean_)
            pca = equalised if same_origin and equalised.n_components_ > pca.n_components_ else pca
        self.rank_, self.extra_scale_ = pca.n_components_, pca.scale_ / asked_scale
        self.condition_number_ = self._condition(pca, self.extra_scale_) if self.rank_ == columns else np.inf
        self._fit_on(pca, X, Yc)

    @staticmethod
    def _condition(pca: PCA, units: Vector) -> float:
        if (units == 1).all():
            return beyond.condition_number(pca.eigenvalues_)
        return rearranged.unscaled_condition_number(pca.eigenvalues_, pca.loadings_, units)

    def pseudo_inverse(self, X: Any) -> Matrix:
        """The (N, M) Penrose inverse of the training rows X, once preprocessed."""
        return eq.pseudo_inverse(self.scores(X), self.pca_.loadings_ / self.extra_scale_[:, None])

    def _predict_each(self, X: Matrix) -> Matrix:
        return self.predict_matrix(X)[None]

    def report(self) -> None:
        super().report()
        if self.rank_ < (columns := np.count_nonzero(self.preprocessor_.used)):
            log.warning(
                "The %d columns have rank %d: these are the shortest of many equally good coefficients.",
                columns,
                self.rank_,
            )
