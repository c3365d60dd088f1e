"""Selecting the variables of a regression by backward elimination."""

from dataclasses import dataclass, replace

import numpy as np

from .._checks import Data
from .._display import Displayed, Summary
from .._estimator import Progress
from .._names import listing
from .._settings import check_between, check_choice
from ..equations import beyond
from ..equations.notation import Matrix, Vector
from ..models.refitting import refit
from ..preprocessing import KeepColumns
from .elimination import Elimination, Selectable
from .metrics import overall_rmse
from .ranking import RANKINGS, rank_features
from .resampling import full_fit, refuse_unfilled_gaps, with_progress
from .splits import FoldsOption, group_numbers, make_folds

DROP = 0.2  # the share of the variables that goes at each stage
CHOOSING_FOLDS = 5  # of the inner cross-validation, which chooses how many variables to keep


@dataclass(eq=False, repr=False)
class Selection(Displayed):
    """What `select_features` returns. `model` is fitted on the chosen `columns`, and takes all the columns of X.

    `rmse` is the error of the whole procedure on rows that took no part in it; `baseline` is that of their mean.
    `choosing_rmse` holds the error for each of the `sizes` tried. It chose the size, so its least is optimistic.
    """

    model: Selectable
    columns: Vector
    names: list[str]
    rmse: float
    baseline: float
    sizes: Vector
    choosing_rmse: Vector

    def _summary(self) -> Summary:
        note = f"RMSE on rows that took no part in selecting: {self.rmse:.4g} (the mean alone: {self.baseline:.4g})"
        if self.rmse >= self.baseline:
            note += ". The selection does not beat the mean, so these variables were chosen by chance."
        title = f"Kept {len(self.columns)} of {self.model.n_features_in_} variables: {listing(self.names)}"
        return Summary(title, note=note)


def select_features(
    model: Selectable,
    X: Data,
    y: Data,
    *,
    ranking: str = "sensitivity",
    drop: float = DROP,
    folds: FoldsOption = 5,
    groups: Data | None = None,
    random_state: int = 0,
    progress: Progress = None,
) -> Selection:
    """Backward elimination: fit, drop the share `drop` of the variables that rank lowest, and repeat.

    Five-fold cross-validation of the whole elimination chooses where to stop. All of that is repeated inside each of
    the outer `folds`, so the reported error owes nothing to its rows.
    """
    elimination, rows, y = _prepared(model, X, y, ranking, drop)
    group = group_numbers(groups, X)
    splits = make_folds(folds, rows, y, None if groups is None else group, random_state)

    errors, counts = [], []
    for train, test in with_progress(splits, progress):
        predicted = _select(elimination, rows[train], y[train], group[train], random_state)[0].predict(rows[test])
        errors.append([_rmse(y[test], predicted), _rmse(y[test], y[train].mean(axis=0))])
        counts.append(len(test))
    rmse, baseline = beyond.pooled_rmse(np.array(errors), np.array(counts))[0].tolist()
    final, choosing_rmse = _select(elimination, rows, y, group, random_state)
    columns = final.preprocessor_.chain.columns
    return Selection(final, columns, final.variable_names_, rmse, baseline, np.array(elimination.sizes), choosing_rmse)


def eliminate(
    model: Selectable,
    X: Data,
    y: Data,
    *,
    ranking: str = "sensitivity",
    drop: float = DROP,
    groups: Data | None = None,
    random_state: int = 0,
) -> Selectable:
    """The `model` of `select_features` alone, for a caller that has outer folds of its own to test it on."""
    return _select(*_prepared(model, X, y, ranking, drop), group_numbers(groups, X), random_state)[0]


def _prepared(model: Selectable, X: Data, y: Data, ranking: str, drop: float) -> tuple[Elimination, Matrix, Matrix]:
    """The elimination that these settings describe, and X and y after the gate."""
    if not isinstance(model, Selectable):
        raise ValueError(f"select_features takes LeastSquares, PCR, PLS or KernelPLS, and not {model!r}.")
    check_choice(ranking, "ranking", RANKINGS)
    refuse_unfilled_gaps(X, model.steps)
    full, rows, y = full_fit(model, X, y)
    rank_features(full, rows[:2], ranking)  # refuses a ranking that this model does not have
    sizes = [len(full.preprocessor_.chain.columns)]
    while sizes[-1] > 1:
        sizes.append(min(sizes[-1] - 1, max(1, round(sizes[-1] * (1 - check_between(drop, "drop"))))))
    return Elimination(full, sizes, ranking), rows, y


def _rmse(y: Matrix, guess: Matrix) -> float:
    return float(overall_rmse(np.atleast_1d(beyond.rmse(y, guess))))


def _select(
    elimination: Elimination, X: Matrix, y: Matrix, group: Vector, random_state: int
) -> tuple[Selectable, Vector]:
    """The model on the best columns for these rows alone, and the errors that chose how many."""
    splits = list(make_folds(max(2, min(CHOOSING_FOLDS, len(set(group)))), X, y, group, random_state))
    all_rows = np.arange(len(X)), np.arange(1)
    *in_folds, on_all_rows = elimination.run(X, y, [*splits, all_rows])
    errors = [[_rmse(y[test], stage.predicted) for stage in stages] for (_, test), stages in zip(splits, in_folds)]
    error = beyond.pooled_rmse(np.array(errors), np.array([len(test) for _, test in splits]))[0]
    stop = len(error) - 1 - int(error[::-1].argmin())  # of equals, the smallest
    model, columns = elimination.model, sorted(on_all_rows[stop].columns.tolist())
    return refit(replace(model, steps=[*model.steps, KeepColumns(columns)]), X, y, model.header_)[0], error
