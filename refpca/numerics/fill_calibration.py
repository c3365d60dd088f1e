"""Choosing the variance of the noise for regularised iterative PCA, by hiding cells and filling them.

The noise decides the size too, because a component is kept only if its eigenvalue is above the noise. The noise starts
at the total variance, where every fill is a column mean, and is halved level by level. Each level starts from the
fills of the one before, so it needs few iterations.
"""

from collections.abc import Iterator

import numpy as np

from ..equations.notation import Matrix, Vector
from .filling import Completion, FillModel

LEVELS = 30  # the lowest noise is 1e-9 of the total variance, where solving for the gaps still keeps 7 digits
FOLDS = 10  # a trial hides one observed cell in this many
ENOUGH_HIDDEN = 1000  # a small table gets more trials, up to FOLDS, until this many cells are hidden
TRIAL_CELLS, TRIAL_ROWS = 50_000, 1000  # a tall table is tried on a sample of its rows, which has at least both
LEAST_GAIN = 0.002  # a level must lower the squared error by this share to count as better
PATIENCE = 2  # levels that fail to do so, before the search ends
DISTINCT_SHARE = 1 / 3  # a bootstrap resample has more distinct rows than this: about 0.63


def calibrate_fill(Z: Matrix, most_components: int) -> FillModel:
    """The model that best fills autoscaled data Z, which holds NaN in its gaps."""
    total_variance = Z.shape[1]
    levels = total_variance / 2.0 ** np.arange(1, LEVELS + 1)
    errors = np.array(list(_hidden_errors(_trial_rows(Z), levels, most_components)))
    completion = Completion(Z, np.isnan(Z)[None], most_components)
    for noise in levels[: _first_near_best(errors)]:
        completion.settle(noise)
    return completion.model()


def _first_near_best(errors: Matrix) -> int:
    """The first row of errors whose mean is within one standard error of the best, so that luck adds no component."""
    excess = errors - errors[errors.mean(axis=1).argmin()]
    standard_error = excess.std(axis=1) / np.sqrt(errors.shape[1])
    allowed = standard_error + LEAST_GAIN * errors.mean(axis=1).min()
    return int(np.argmax(excess.mean(axis=1) <= allowed))


def _trial_rows(Z: Matrix) -> Matrix:
    rows = np.flatnonzero(~np.isnan(Z).all(axis=1))
    enough = max(TRIAL_ROWS, TRIAL_CELLS // Z.shape[1])
    return Z[rows if len(rows) <= enough else np.random.default_rng(0).choice(rows, enough, replace=False)]


def _hidden_errors(Z: Matrix, levels: Vector, most_components: int) -> Iterator[Vector]:
    """The squared error in each hidden cell: of the column means, and then at each level that is worth trying."""
    hidden = _hidden_cells(Z)
    cells, truth = np.flatnonzero(hidden), np.broadcast_to(Z, hidden.shape)[hidden]
    trials = Completion(Z, hidden | np.isnan(Z), most_components)
    full_size = min(most_components, len(Z) - 1, Z.shape[1])

    def squared_errors() -> Vector:
        return (trials.values().take(cells) - truth) ** 2

    errors = squared_errors()
    yield errors
    least, failures = errors.mean(), 0
    for noise in levels:
        if noise < np.median(errors) / len(cells):  # so few cells cannot show that the noise is this low
            return
        size_before = trials.size
        trials.settle(noise)
        errors = squared_errors()
        yield errors
        if errors.mean() < (1 - LEAST_GAIN) * least:
            least, failures = errors.mean(), 0
        elif trials.size > size_before or trials.size >= full_size:
            failures += 1  # a level that adds no component does not count: the next eigenvalue may be far below
        if failures == PATIENCE:
            return


def _hidden_cells(Z: Matrix) -> Matrix:
    """Which observed cells each trial hides: (trials, M, N)."""
    observed = ~np.isnan(Z)
    random = np.random.default_rng(0)
    # Each row deals its cells to the folds in turn, so that no trial hides much of one row.
    turns = np.arange(Z.shape[1]) + random.integers(0, np.full((len(Z), 1), FOLDS))
    folds = random.permuted(turns % FOLDS, axis=1)
    # A resample repeats rows, and a copy would give a hidden cell away, so copies hide the same cells. But where
    # most rows are copies, as in a table of 0 and 1, new rows will be copies too.
    first_seen: dict[bytes, int] = {}
    originals = [first_seen.setdefault(row.tobytes(), m) for m, row in enumerate(Z + 0.0)]  # -0.0 becomes 0.0
    if len(first_seen) > DISTINCT_SHARE * len(Z):
        folds = folds[originals]
    trials = min(FOLDS, int(np.ceil(ENOUGH_HIDDEN * FOLDS / observed.sum())))
    return observed & (folds == np.arange(trials)[:, None, None])
