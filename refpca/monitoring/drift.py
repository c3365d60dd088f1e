"""Rows in the order of time. In a slow process a row is like its neighbours, so they must not vouch for it.

Rows that are sorted by class are like their neighbours too, but holding out a whole class would set a limit far too
high. The two are told apart by their steps: a process moves a little at every row, and classes jump and then stay.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..equations import beyond
from ..equations.notation import Matrix, Vector
from ..models.refitting import Split

# These numbers were chosen by simulation, on cases like those of benchmarks/coverage.py.
JUMP = 5  # a step is a jump if it exceeds the median step by this many times as much as the 90th percentile does
FAR = 5  # a lag. Data drifts if rows this far apart differ by more than neighbours do, by these factors:
RESIDUAL_DRIFT, SCORE_DRIFT = 1.15, 2  # mild drift already spoils the limit of Q, but not that of T²
UNRELATED = 0.1  # an autocorrelation
FOLDS = 10
RUN, MARGIN = 4, 2  # in memories: the least length of a run of test rows, and the rows left out on each side of it
WIDEST_MARGIN = 0.2  # as a share of the rows, so that half of them are left to train on


class Memory(NamedTuple):
    """For how many rows the `scores`, and the `residuals`, remember their past. It is 0 if they do not drift."""

    scores: int
    residuals: int


def find_memory(T: Matrix, E: Matrix) -> Memory:
    """From the scores T, each of variance 1, and the residuals E of the rows in their order."""
    if len(T) <= 2 * FAR:
        return Memory(0, 0)
    starts = np.flatnonzero([True, *(_jumps(T) | _jumps(E))])
    return Memory(_memory(T, starts, SCORE_DRIFT), _memory(E, starts, RESIDUAL_DRIFT))


def _jumps(A: Matrix) -> Vector:
    """Which steps, from one row to the next, are large beside both the other steps and the whole spread."""
    steps = beyond.q_statistic(np.diff(A, axis=0))
    median, high = np.quantile(steps, [0.5, 0.9])
    return (steps > median + JUMP * (high - median)) & (steps > beyond.q_statistic(A).mean())


def _memory(A: Matrix, starts: Vector, drift: float) -> int:
    """The longest lag at which rows are still related, within the stretches that begin at `starts`."""
    lengths = np.diff([*starts, len(A)])
    Ac = A - np.repeat(np.add.reduceat(A, starts) / lengths[:, None], lengths, axis=0)
    if not np.vdot(Ac, Ac) or 1 - beyond.autocorrelation(Ac, FAR) < drift * (1 - beyond.autocorrelation(Ac, 1)):
        return 0
    memory, lag = 0, 1
    while lag <= WIDEST_MARGIN * len(A) and beyond.autocorrelation(Ac, lag) > UNRELATED:
        memory, lag = lag, lag + 1 + lag // 8  # longer strides keep the cost low for a long memory
    return memory


def splits_in_time(memory: int, group: Vector) -> Iterator[Split]:
    """Test on runs of neighbouring rows. Train on the rest, without the rows near those runs or of the same `group`."""
    M = len(group)
    runs = FOLDS * max(1, M // (FOLDS * RUN * memory))
    fold, margin = np.arange(M) * runs // M % FOLDS, min(MARGIN * memory, int(WIDEST_MARGIN * M))
    for k in range(FOLDS):
        test = np.flatnonzero(fold == k)
        near = np.searchsorted(test, np.arange(M) - margin) < np.searchsorted(test, np.arange(M) + margin, "right")
        yield np.flatnonzero(~near & ~np.isin(group, group[test])), test
