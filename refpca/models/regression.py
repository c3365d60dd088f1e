"""What the regression models share: the response, predictions, and coefficients in the original units."""

from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np

from .. import equations as eq
from .._checks import as_response, column_names, in_order
from .._estimator import Estimator
from ..equations import beyond
from ..equations.notation import Matrix, Vector
from ..numerics import rearranged
from ..preprocessing.moments import moments
from .preprocessed import Preprocessed

R = TypeVar("R", bound="Regression")


class Regression(Estimator):
    """Inside, the responses are always a matrix Y. Results have the shape of the y that was given."""

    kind = "regressor"

    def fit(self: R, X: Any, y: Any = None) -> R:
        """Learn to predict y, (M,) or (M, K), from X. If this fails, an earlier fit stays whole."""
        super().fit(X, y)
        if hasattr(y, "columns"):
            self.response_names_ = column_names(y)
        return self

    def predict(self, X: Any) -> Matrix:
        """The predicted response of each row: (M,), or (M, K) for several responses."""
        return self.shaped_like_y(self.predict_matrix(self.new_rows(X)))

    def predict_each(self, X: Any) -> Matrix:
        """The predictions with 1, 2, ..., h components, from this one fit: (h, M) or (h, M, K)."""
        return self.shaped_like_y(self._predict_each(self.new_rows(X)))

    def score(self, X: Any, y: Any) -> float:
        """R², averaged over the responses."""
        Y_hat = self.predict_matrix(self.new_rows(X))
        if len(Y_hat) < 2:
            raise ValueError("R² compares with the variance of y, which one row does not have. Give more rows.")
        Y = self._check_target(in_order(y, getattr(self, "response_names_", None)), len(Y_hat)).reshape(len(Y_hat), -1)
        if Y.shape != Y_hat.shape:
            raise ValueError(f"y has {Y.shape[1]} responses, but the model predicts {Y_hat.shape[1]}. Give the same.")
        return float(beyond.r_squared(Y, Y_hat).mean())

    def _check_target(self, y: Any, M: int) -> Matrix:
        y = as_response(y, M)
        for k in np.flatnonzero(~moments(y.reshape(M, -1)).varying()) if M > 1 else ():
            which = "The response y" if y.ndim == 1 else f"Column {k + 1} of the response y"
            raise ValueError(f"{which} is constant, so there is nothing to predict. Choose a response that varies.")
        return y

    def _fit(self, X: Matrix, y: Matrix) -> None:
        Y = y.reshape(len(y), -1)
        self.single_response_ = y.ndim == 1
        mean = moments(Y).mean if len(Y) > 1 else Y[0]
        self.y_mean_ = mean if getattr(self, "center", True) else 0 * mean  # a force fit about zero has no intercept
        self._fit_centred(X, eq.center(Y, self.y_mean_))

    def shaped_like_y(self, array: Matrix) -> Any:
        return array[..., 0][()] if self.single_response_ else array

    def with_components(self, h: int) -> "Regression":
        """The same settings with h components. With none, all that is left is the mean."""
        if h == 0:
            return MeanResponse()
        return replace(self, **{"n_components": h} if hasattr(self, "n_components") else {})

    def _fit_centred(self, X: Matrix, Yc: Matrix) -> None:
        raise NotImplementedError

    def predict_matrix(self, X: Matrix) -> Matrix:
        raise NotImplementedError

    def _predict_each(self, X: Matrix) -> Matrix:
        return self.predict_matrix(X)[None]


@dataclass(eq=False, repr=False)
class MeanResponse(Regression):
    """Predicts the training mean, whatever X holds: the baseline that a model must beat."""

    _fewest_rows = 1
    n_components_ = 0

    def _fit_centred(self, X: Matrix, Yc: Matrix) -> None:
        self.coef_, self.intercept_ = (
            self.shaped_like_y(np.zeros((X.shape[1], Yc.shape[1]))),
            self.shaped_like_y(self.y_mean_),
        )

    def predict_matrix(self, X: Matrix) -> Matrix:
        return np.tile(self.y_mean_, (len(X), 1))


class LatentRegression(Preprocessed, Regression):
    """Least squares on a few scores. The models differ only in how they find the scores."""

    def _regress(self, T: Matrix, Yc: Matrix, *, correlated: bool = False) -> None:
        with np.errstate(over="ignore"):
            self.score_products_ = T.T @ T if correlated else np.diag(eq.variances(T) * (len(T) - 1))
        if not np.isfinite(self.score_products_).all():
            raise ValueError('The squared scores overflow. Change the units of X, or use `scale="sd"`.')
        self.score_coefficients_ = eq.score_coefficients(T, Yc)

    @property
    def n_components_(self) -> int:
        """How many components were used."""
        return len(self.score_coefficients_)

    def scores(self, X: Any) -> Matrix:
        """The scores that the response is regressed on: (M, h)."""
        return self._scores(self.new_rows(X))

    def _scores(self, X: Matrix) -> Matrix:
        raise NotImplementedError

    def predict_matrix(self, X: Matrix) -> Matrix:
        return self._predict_from_scores(X)

    def _predict_from_scores(self, X: Matrix) -> Matrix:
        return eq.explicit_prediction(self._scores(X), self.score_coefficients_, self.y_mean_)

    def _predict_each(self, X: Matrix) -> Matrix:
        return rearranged.nested_predictions(
            self._scores(X), self.score_products_, self.score_coefficients_, self.y_mean_
        )


class LinearRegression(LatentRegression):
    """Scores that are linear in the preprocessed data give coefficients on the variables themselves."""

    def _set_coefficients(self, R: Matrix) -> None:
        """R gives the scores: T = Xc R."""
        pre = self.preprocessor_
        self.scaled_coef_ = eq.implicit_coefficients(R, self.score_coefficients_)
        W = self.scaled_coef_ / pre.divisor[:, None]
        W, intercept = pre.chain.pull_back(W, self.y_mean_ - pre.origin @ W)
        self.coef_: Matrix = self.shaped_like_y(W)
        self.intercept_: Vector = self.shaped_like_y(intercept)

    @property
    def coef_units_(self) -> str:
        """What `coef_` multiplies: X itself, unless a step is not linear."""
        return self.preprocessor_.chain.units("linear")

    def predict_matrix(self, X: Matrix) -> Matrix:
        if self.takes_missing:
            return self._predict_from_scores(X)
        return self.y_mean_ + self.preprocessor_.product(X, self.scaled_coef_)
