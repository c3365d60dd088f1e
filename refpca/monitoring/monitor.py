"""A PCA with limits for T² and Q."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from .._checks import ROUNDING, check_between, check_choice
from .._display import Displayed, Summary
from .._estimator import Estimator
from ..equations import beyond
from ..equations.notation import Matrix, Vector
from ..models.pca import PCA
from ..validation.splits import group_numbers
from . import q_limits, quantiles

Q_METHODS = ("cross-validated", "jackson-mudholkar", "box")


@dataclass(eq=False, repr=False)
class Check(Displayed):
    """Each row's `t2` and `q`, and the limits that they are held to."""

    t2: Vector
    q: Vector
    t2_limit: float
    q_limit: float

    @property
    def t2_exceeded(self) -> Vector:
        """Which rows are of the usual kind but too far from the centre."""
        return self.t2 > self.t2_limit

    @property
    def q_exceeded(self) -> Vector:
        """Which rows hold something that the model has not seen."""
        return self.q > self.q_limit

    @property
    def flagged(self) -> Vector:
        """Which rows are past either limit."""
        return self.t2_exceeded | self.q_exceeded

    def _summary(self) -> Summary:
        rows = [
            ["", "limit", "rows past it"],
            ["T2", f"{self.t2_limit:.5g}", str(self.t2_exceeded.sum())],
            ["Q", f"{self.q_limit:.5g}", str(self.q_exceeded.sum())],
        ]
        return Summary(f"{self.flagged.sum():,} of {len(self.q):,} rows are past a limit", rows)


@dataclass(eq=False, repr=False)
class Monitor(Estimator):
    """Fit a copy of the PCA `model` as `pca_`, and limits that a good sample stays under with this `confidence`.

    A fit gives `t2_limit_` and `q_limit_` for new rows, and `t2_calibration_limit_` and `q_calibration_limit_` for the
    rows of the fit.

    :param q_method: "cross-validated", "jackson-mudholkar" or "box". The last two trust the fit's own residuals, and
        raise too many alarms when the rows are few.
    """

    model: PCA
    _: KW_ONLY
    confidence: float = 0.95
    q_method: str = "cross-validated"

    def fit(self, X: Any, y: Any = None, *, groups: Any = None) -> "Monitor":
        """Calibrate on good rows. Replicates of a sample must share a label in `groups`, or Q's limit is too low."""
        return super().fit(X, groups)

    def _check_target(self, groups: Any, M: int) -> Vector | None:
        return None if groups is None else group_numbers(groups, range(M))

    def _fit(self, X: Matrix, groups: Vector | None) -> None:
        if not isinstance(self.model, PCA):
            raise ValueError(f"Monitor needs a PCA, such as PCA(3), but it was given {self.model!r}.")
        if not self.model.center:
            raise ValueError("The T2 limits are for distances from the mean. Drop `center=False`.")
        confidence = check_between(self.confidence, "confidence")
        check_choice(self.q_method, "q_method", Q_METHODS)
        self.pca_ = pca = self.model.fitted_copy(X, None, self.header_)
        M, h = len(X), pca.n_components_
        if h > M - 2:
            raise ValueError(f"{h} components fit {M} rows exactly, so no limit can be set. Lower `n_components`.")
        self.t2_limit_ = beyond.new_row_t2_limit(M, h, quantiles.f(confidence, h, M - h))
        self.t2_calibration_limit_ = beyond.calibration_t2_limit(M, quantiles.beta(confidence, h / 2, (M - h - 1) / 2))
        if self.q_method == "cross-validated":
            limits = [q_limits.from_sample(Q, confidence) for Q in (q_limits.held_out_q(pca, X, groups), pca.q(X))]
        else:
            limits = [q_limits.from_eigenvalues(self.q_method, pca, X, confidence)] * 2
        # When the components leave nothing, Q is rounding error, and that must raise no alarm.
        offset = (pca.mean_ / pca.scale_)[pca.preprocessor_.used]
        rounding = 1e-20 * pca.total_variance_ + float(np.sum((ROUNDING * offset) ** 2))
        self.q_limit_, self.q_calibration_limit_ = (max(limit, rounding) for limit in limits)

    def check(self, X: Any, *, calibration: bool = False) -> Check:
        """T² and Q of each row, against the limits for new rows or, with `calibration`, for the rows of the fit."""
        rows = self.new_rows(X)
        return Check(self.pca_.t2(rows), self.pca_.q(rows), *self._limits(calibration))

    def _limits(self, calibration: bool) -> tuple[float, float]:
        if calibration:
            return self.t2_calibration_limit_, self.q_calibration_limit_
        return self.t2_limit_, self.q_limit_

    @property
    def takes_missing(self) -> bool:
        return self.model.takes_missing

    def report(self) -> None:
        self.pca_.report()

    def _fit_summary(self) -> Summary:
        limits = zip(("T2", "Q"), self._limits(False), self._limits(True))
        rows = [[name, f"{new:.5g}", f"{own:.5g}"] for name, new, own in limits]
        return Summary(self.describe(), [[f"{100 * self.confidence:g}% limit", "new rows", "calibration rows"], *rows])
