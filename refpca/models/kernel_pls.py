"""Kernel PLS: the Lecture's nonlinear PLS."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

import numpy as np

from .. import equations as eq
from .._blocks import slices
from .._checks import ROUNDING, check_between, check_choice, check_whole, refuse_bad_cells
from .._limits import MAX_KERNEL, check_side
from ..equations import beyond
from ..equations.notation import Matrix
from ..preprocessing.preprocessor import calibrate
from ..preprocessing.step import Step
from ..solvers.latent import pls_components
from .regression import LatentRegression

KERNELS = ("linear", "polynomial", "gaussian")


@dataclass(eq=False, repr=False)
class KernelPLS(LatentRegression):
    """PLS on the similarities between samples. The model holds the preprocessed training rows.

    :param kernel: "linear", "polynomial" or "gaussian".
    :param width: in preprocessed units. By default, the root mean squared distance between training rows: `width_`.
    :param degree: of the polynomial kernel.
    """

    n_components: int | None = 2
    _: KW_ONLY
    kernel: str = "gaussian"
    width: float | None = None
    degree: int = 2
    scale: str | bool = "none"
    steps: Sequence[Step] = ()

    def _fit_centred(self, X: Matrix, Yc: Matrix) -> None:
        check_choice(self.kernel, "kernel", KERNELS)
        self.kernel_, self.degree_ = self.kernel, check_whole(self.degree, "degree")
        M = len(X)
        check_side(M, MAX_KERNEL, "The kernel matrix", "Use PLS, or fit on a sample of the rows.")
        self.preprocessor_, data = calibrate(X, self.header_.names, self.steps, self.scale)
        typical_distance = float(np.sqrt(2 * data.total_variance) * data.unit)
        self.width_ = typical_distance if self.width is None else check_between(self.width, "width", high=np.inf)
        if not 1e-6 < self.width_ / typical_distance < 1e6:
            raise ValueError(
                f"`width` is {self.width_:g}, but rows are about {typical_distance:.3g} apart. Choose one nearer that."
            )
        self.training_rows_ = data.rows()  # in widths, so that no square overflows
        self.training_rows_ *= data.unit / self.width_

        K = np.empty((M, M))
        for rows in slices(M, M, at_least=256):
            K[rows] = self._kernel(self.training_rows_[rows])
        if not np.isfinite(size := max(K.max(), -K.min())):
            raise ValueError("The polynomial kernel overflows. Lower `degree`, or raise `width`.")
        self.kernel_mean_ = eq.column_means(K)
        for rows in slices(M, M):
            K[rows] = beyond.center_kernel(K[rows], self.kernel_mean_)
        noise = ROUNDING * size * np.sqrt(M)
        U, T, KT = pls_components(
            K, Yc, self.n_components, max_rank=M - 1, width=M, weight=beyond.kernel_pls_weight, noise=lambda u: noise
        )
        self.score_weights_ = beyond.undeflated_weights(U, KT)
        self._regress(T, Yc)

    def _kernel(self, rows: Matrix) -> Matrix:
        if self.kernel_ == "linear":
            return beyond.linear_kernel(rows, self.training_rows_)
        if self.kernel_ == "polynomial":
            with np.errstate(over="ignore"):
                return beyond.polynomial_kernel(rows, self.training_rows_, 1.0, self.degree_)
        return beyond.gaussian_kernel(rows, self.training_rows_, 1.0)

    def _scores(self, X: Matrix) -> Matrix:
        refuse_bad_cells(X, self.header_.names)
        Xc = self.preprocessor_.apply(X)
        T = np.empty((len(X), self.n_components_))
        for rows in slices(len(X), len(self.training_rows_), at_least=256):
            K = self._kernel(Xc.rows(rows) * self.preprocessor_.used / self.width_)
            T[rows] = eq.project(beyond.center_kernel(K, self.kernel_mean_), self.score_weights_)
        return T
