"""What `shared_solvers` finds for one fold, and a model takes over."""

from typing import NamedTuple

import numpy as np

from ..equations.notation import Matrix, Vector


class SharedFit(NamedTuple):
    """One fold's fit, in the units of the shared table."""

    n: int  # training rows
    mean: Vector
    factors: Vector  # Xc = (Z - mean) * factors
    spread: Vector
    y_mean: Vector
    W: Matrix  # (N, h), like the next two
    P: Matrix
    R: Matrix  # T = Xc R
    score_squares: Vector  # (h,): each tᵀt
    b: Matrix  # (h, K): the coefficients on the scores
    y_squares: float  # the sum of squares of Yc

    @property
    def explained(self) -> Vector:
        """The share of that sum that each component explains."""
        return self.score_squares * np.einsum("ak,ak->a", self.b, self.b) / self.y_squares
