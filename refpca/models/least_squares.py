"""Classical regression."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .. import equations as eq
from .._estimator import log
from ..equations.notation import Matrix
from ..preprocessing.step import Step
from .pca import PCA
from .pcr import OnPrincipalComponents


@dataclass(eq=False, repr=False, kw_only=True)
class LeastSquares(OnPrincipalComponents):
    """Ordinary least squares, solved on all the principal components so that XᵀX is never inverted.

    When columns are redundant it gives the shortest of the equally good `coef_`, as the pseudo-inverse does. A fit
    also gives `rank_`, and the `condition_number_` of the preprocessed data: infinite if `rank_` is short.

    >>> model = LeastSquares().fit([[1], [2], [3]], [3, 5, 7])
    >>> model.predict([[10]])
    array([21.])
    """

    scale: str | bool = "none"
    center: bool = True
    steps: Sequence[Step] = ()

    def _fit_centred(self, X: Matrix, Yc: Matrix) -> None:
        pca = PCA(**self.get_params())._fitted(X, None, self._names)
        columns = int(pca.preprocessor_.used.sum())
        self.condition_number_ = eq.condition_number(pca.eigenvalues_) if pca.n_components_ == columns else np.inf
        if self.center and pca.n_components_ < min(columns, len(X) - 1):
            # A column in tiny units can vanish beside the others, though least squares does not depend on units.
            autoscaled = replace(pca, scale="sd")._fitted(X, None, self._names)
            pca = autoscaled if autoscaled.n_components_ > pca.n_components_ else pca
        self.rank_ = pca.n_components_
        self._fit_on(pca, X, Yc)

    def pseudo_inverse(self, X: Any) -> Matrix:
        """The (N, M) Penrose inverse of the training rows X, once preprocessed."""
        return eq.pseudo_inverse(self.scores(X), self.pca_.loadings_)

    def _predict_each(self, X: Matrix) -> Matrix:
        return self._predict(X)[None]

    def _report(self) -> None:
        super()._report()
        if self.rank_ < (columns := np.count_nonzero(self.preprocessor_.used)):
            log.warning(
                "The %d columns have rank %d: these are the shortest of many equally good coefficients.",
                columns,
                self.rank_,
            )
