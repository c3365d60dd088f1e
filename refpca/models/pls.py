"""Partial least squares."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

import numpy as np

from ..equations import beyond
from ..equations.notation import Matrix
from ..preprocessing.preprocessor import calibrate
from ..preprocessing.step import Step
from ..solvers.latent import pls_components
from .regression import LinearRegression


@dataclass(eq=False, repr=False)
class PLS(LinearRegression):
    """Regression on the `n_components` directions whose scores covary most with the response, or responses.

    `scale`, `center` and `steps` are as for PCA, and apply to X alone. A fit gives `weights_` W, `loadings_` P,
    `score_coefficients_` q, `coef_`, `intercept_`, and `vip_`, each variable's importance.

    >>> PLS(1).fit([[1, 1], [2, 2], [3, 3]], [10, 20, 30]).coef_
    array([5., 5.])
    """

    n_components: int | None = 2
    _: KW_ONLY
    scale: str | bool = "none"
    center: bool = True
    steps: Sequence[Step] = ()

    def _fit_centred(self, X: Matrix, Yc: Matrix) -> None:
        self.preprocessor_, data = calibrate(X, self.header_.names, self.steps, self.scale, self.center)
        W, T, P = pls_components(
            data,
            Yc,
            self.n_components,
            max_rank=data.max_rank,
            width=len(data.origin),
            weight=lambda F, S: beyond.weight_from_products(S),
            noise=lambda w: np.sqrt((len(X) - 1) * data.noise_floor(w[:, None])[0]),
        )
        lengths = np.einsum("na,na->a", P, W)  # of the textbook's scores t = Ew; those in T have length 1
        self.weights_, self.loadings_ = W, P / lengths
        self.score_weights_ = beyond.undeflated_weights(W, self.loadings_) / data.unit
        self._regress(T * lengths, Yc)
        self._set_coefficients(self.score_weights_)
        explained = beyond.explained_sums_of_squares(T, Yc / (np.abs(Yc).max() or 1))  # so that no square overflows
        self.vip_ = beyond.vip(W, explained) if explained.any() else np.zeros(len(W))

    def _scores(self, X: Matrix) -> Matrix:
        return self.preprocessor_.product(X, self.score_weights_)
