"""Principal component regression."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from ..equations.notation import Matrix
from ..preprocessing.step import Step
from .pca import PCA
from .regression import LinearRegression


class OnPrincipalComponents(LinearRegression):
    def _fit_on(self, pca: PCA, X: Matrix, Yc: Matrix) -> None:
        self.pca_, self.preprocessor_ = pca, pca.preprocessor_
        self._regress(self._scores(X), Yc, correlated=pca.n_missing_ > 0)
        self._set_coefficients(pca._score_weights)

    def _scores(self, X: Matrix) -> Matrix:
        return self.pca_._scores(X)


@dataclass(eq=False, repr=False)
class PCR(OnPrincipalComponents):
    """Least squares on the scores of the first `n_components` principal components. The settings are PCA's.

    A fit gives `pca_`, `score_coefficients_` for the explicit form, and for the implicit form `coef_` and
    `intercept_`: `X @ coef_ + intercept_` equals `predict(X)`.

    >>> pcr = PCR(1).fit([[1, 1], [2, 2], [3, 3]], [10, 20, 30])
    >>> pcr.coef_
    array([5., 5.])
    """

    n_components: int | float | None = None
    _: KW_ONLY
    scale: str | bool = "none"
    center: bool = True
    steps: Sequence[Step] = ()
    solver: str = "auto"

    def _fit_centred(self, X: Matrix, Yc: Matrix) -> None:
        self._fit_on(PCA(**self.get_params()).fitted_copy(X, None, self.header_), X, Yc)

    def report(self) -> None:
        self.pca_.report()

    def predict_explicit(self, X: Any) -> Matrix:
        """The same prediction as `predict`, reached through the scores."""
        return self.shaped_like_y(self._predict_from_scores(self.new_rows(X)))

    @property
    def takes_missing(self) -> bool:
        return self.solver == "nipals"
