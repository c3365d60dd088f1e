"""Telling when NIPALS would get a row with missing cells wrong.

A row's score is a regression on its observed cells. If those cells carry little of the loading, the regression divides
by nearly zero, and the score is wild. How wild depends only on which cells are missing, so it can be foreseen.
"""

from dataclasses import dataclass

import numpy as np

from .._blocks import slices
from .._settings import RankError
from ..equations.notation import Matrix, Vector

WILD_SCORE = 6  # the expected squared error of a score, over the variance of the scores: 2.5 standard deviations
WILD_EIGENVALUE = 1.25  # the variance of the scores, over the variance that the observed cells show along the component
REMEDY = 'use `steps=[FillMissing()]` with `solver="auto"`'


@dataclass
class ExpectedErrors:
    """Errors to expect, if a row is a mix of the components plus independent noise in each column."""

    P: Matrix
    explained: Vector  # the variance along each component, as the observed cells show it
    spread: Vector  # the standard deviation of each column
    M: int  # training rows

    def __post_init__(self) -> None:
        (N, h), M = self.P.shape, self.M
        # The components have taken in some of the noise, as every fit does. That part is given back to it.
        left = np.maximum(self.spread**2 - self.P**2 @ self.explained, 0)
        self.noise = left * N / max(N - h, 1) * M / max(M - h - 1, 1)
        self.signal = np.maximum(self.explained - self.noise @ self.P**2, 0)

    def wild_rows(self, observed: Matrix) -> Vector:
        """The indices of the rows that have a wild score."""
        rows = np.flatnonzero(~observed.all(axis=1))
        wild = [
            (self._of_scores(observed[rows[block]]).diagonal(0, 1, 2) > WILD_SCORE * self.explained).any(axis=1)
            for block in self._blocks(len(rows))
        ]
        return rows[np.concatenate(wild)] if wild else rows

    def worse_than_the_mean(self, observed: Matrix) -> Matrix:
        """Which missing cells their column's mean would fill better than their reconstruction does."""
        worse, rows = np.zeros(observed.shape, bool), np.flatnonzero(~observed.all(axis=1))
        for block in self._blocks(len(rows)):
            errors = ((self.P @ self._of_scores(observed[rows[block]])) * self.P).sum(axis=2)
            worse[rows[block]] = errors > self.P**2 @ self.signal
        return worse & ~observed

    def _of_scores(self, observed: Matrix) -> Matrix:
        """For each row, the covariance matrix of the errors in its scores: (rows, h, h).

        With only the observed rows of P, NIPALS' scores solve Lt = Pᵀx, where L is the lower triangle of PᵀP.
        """
        Pt = observed[:, None, :] * self.P.T
        PtP = Pt @ self.P
        to_scores = np.linalg.pinv(np.tril(PtP))
        of_signal = to_scores @ PtP - np.eye(len(self.signal))
        of_noise = to_scores @ Pt
        return (of_signal * self.signal) @ of_signal.swapaxes(1, 2) + (of_noise * self.noise) @ of_noise.swapaxes(1, 2)

    def _blocks(self, rows: int) -> list[slice]:
        return slices(rows, self.P.size, at_least=1)


def wild_component(component: int, rows: Vector) -> RankError:
    """A fit can still have the components before this one, so folds and resamples fall back on those."""
    fewer = f"use `n_components={component - 1}`, " if component > 1 else ""
    return RankError(
        f"NIPALS gives wild scores on component {component} to {_listed(rows)}: the missing cells hold nearly all that "
        f"it measures. Drop such rows, {fewer}or {REMEDY}.",
        component - 1,
    )


def refuse_wild_rows(rows: Vector) -> None:
    if len(rows):
        raise ValueError(
            f"NIPALS would give wild scores to {_listed(rows)}: the missing cells hold nearly all that a component "
            f"measures. Drop such rows, or fit the model again and {REMEDY}."
        )


def _listed(rows: Vector, most: int = 8) -> str:
    numbers = ", ".join(str(m + 1) for m in rows[:most])
    return f"row{'s' * (len(rows) > 1)} {numbers}" + (f" and {len(rows) - most} more" if len(rows) > most else "")
