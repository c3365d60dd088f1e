"""What `shared_solvers` finds for one fold, and a model takes over."""

from typing import NamedTuple

from ..equations.notation import Matrix, Vector


class SharedFit(NamedTuple):
    """One fold's fit, in the units of the shared table."""

    n: int  # training rows
    mean: Vector
    factors: Vector  # Xc = (Z - mean) * factors
    spread: Vector
    y_mean: Vector
    y_squares: float  # the sum of squares of Yc
    W: Matrix  # (N, h), like the next two
    P: Matrix
    R: Matrix  # T = Xc R
    score_squares: Vector  # (h,): each tᵀt
    b: Matrix  # (h, K): the coefficients on the scores

    @property
    def explained(self) -> Vector:
        """The share of the sum of squares of Yc that each component explains."""
        return self.score_squares * (self.b**2).sum(axis=1) / self.y_squares
