"""Ranking the variables of a regression, and selecting them by backward elimination."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np

from .._blocks import slices
from .._checks import check_between, check_choice, refuse_bad_cells
from .._display import Displayed, Summary
from .._estimator import Progress
from .._names import listing
from ..equations import beyond
from ..equations.notation import Matrix, Vector
from ..models.pls import PLS
from ..models.regression import LinearRegression, Regression
from ..preprocessing import KeepColumns
from ..preprocessing.moments import moments
from ..preprocessing.step import Chain
from .cross_validation import overall_rmse, pooled
from .resampling import fit_at_most, full_fit, with_progress
from .splits import group_numbers, make_folds


def sensitivity(model: Any, X: Any) -> Vector:
    """How far a fitted model's prediction moves as each variable goes from one s below its mean in X to one above.

    For several responses, the length of that move.
    """
    if not isinstance(model, Regression):
        raise ValueError(f"sensitivity takes a fitted regression, such as PLS(3), not a {type(model).__name__}.")
    rows = model.new_rows(X)
    found, N = moments(rows, model.header_.names, allow_missing=model.takes_missing), rows.shape[1]
    if isinstance(model, LinearRegression) and not model.preprocessor_.chain.last_without("linear"):
        change = beyond.linear_sensitivity(model.coef_.reshape(N, -1), found.sd)
    else:
        moves = (np.eye(n.stop - n.start, N, n.start) * found.sd for n in slices(N, N))
        change = np.vstack([beyond.sensitivity(model.predict_matrix, found.mean, block) for block in moves])
    return np.hypot.reduce(change, axis=1, initial=0)


def vip(model: Any) -> Vector:
    """Each variable's importance in a fitted PLS: above 1 is more than average, and a dropped column has 0."""
    if not isinstance(model, PLS):
        raise ValueError(f'VIP is defined for PLS, not {type(model).__name__}. Use `ranking="sensitivity"`.')
    model.require_fit()
    importance = np.zeros(model.n_features_in_)
    importance[model.preprocessor_.chain.columns] = model.vip_
    return importance


def rank_features(model: Any, X: Any, ranking: str = "sensitivity") -> Vector:
    """The indices of the columns of X, the most important first, by "sensitivity" or "vip"."""
    check_choice(ranking, "ranking", ("sensitivity", "vip"))
    return np.argsort(-(vip(model) if ranking == "vip" else sensitivity(model, X)), kind="stable")


@dataclass(eq=False, repr=False)
class Selection(Displayed):
    """What `select_features` returns. `model` is fitted on the chosen `columns`, and takes all the columns of X.

    `rmse` is the error of the whole procedure on rows that took no part in it; `baseline` is that of their mean.
    `choosing_rmse` holds the error for each of the `sizes` tried. It chose the size, so its least is optimistic.
    """

    model: Any
    columns: Vector
    names: list[str]
    rmse: float
    baseline: float
    sizes: Vector
    choosing_rmse: Vector

    def _summary(self) -> Summary:
        return Summary(
            f"Kept {len(self.columns)} of {self.model.n_features_in_} variables: {listing(self.names)}",
            note=f"RMSE on rows that took no part in selecting: {self.rmse:.4g} (the mean alone: {self.baseline:.4g})",
        )


def select_features(
    model: Any,
    X: Any,
    y: Any,
    *,
    ranking: str = "sensitivity",
    drop: float = 0.2,
    folds: Any = 5,
    groups: Any = None,
    random_state: int = 0,
    progress: Progress = None,
) -> Selection:
    """Backward elimination: fit, drop the share `drop` of the variables that rank lowest, and repeat.

    Five-fold cross-validation of the whole elimination chooses where to stop. All of that is repeated inside each of
    the outer `folds`, so the reported error owes nothing to its rows.
    """
    if not hasattr(model, "steps") or model.kind != "regressor":
        raise ValueError(f"select_features takes LeastSquares, PCR, PLS or KernelPLS, and not {model!r}.")
    full, X, y = full_fit(model, X, y)
    refuse_bad_cells(X, full.header_.names, remedy="Elimination would leave some rows empty, so fill it first.")
    sizes = [len(full.preprocessor_.chain.columns)]
    while sizes[-1] > 1:
        sizes.append(min(sizes[-1] - 1, max(1, round(sizes[-1] * (1 - check_between(drop, "drop"))))))
    procedure, group = _Elimination(full, sizes, ranking, random_state), group_numbers(groups, len(X))

    errors, counts = [], []
    for train, test in with_progress(make_folds(folds, len(X), None, groups, random_state), progress):
        predicted = procedure.select(X[train], y[train], group[train])[0].predict(X[test])
        errors.append([overall_rmse(y[test], predicted), overall_rmse(y[test], y[train].mean(axis=0))])
        counts.append(len(test))
    rmse, baseline = pooled(np.array(errors), np.array(counts))[0].tolist()
    final, choosing_rmse = procedure.select(X, y, group)
    columns = final.preprocessor_.chain.columns
    return Selection(final, columns, final.variable_names_, rmse, baseline, np.array(sizes), choosing_rmse)


@dataclass
class _Elimination:
    full: Any
    sizes: list[int]
    ranking: str
    random_state: int

    def select(self, X: Matrix, y: Matrix, group: Vector) -> tuple[Any, Vector]:
        """The model on the best columns for these rows alone, and the errors that chose how many."""
        errors, counts = [], []
        for train, test in make_folds(max(2, min(5, len(set(group)))), len(X), None, group, self.random_state):
            errors.append([overall_rmse(y[test], guess) for _, guess in self._path(X[train], y[train], X[test])])
            counts.append(len(test))
        error = pooled(np.array(errors), np.array(counts))[0]
        stop = len(error) - 1 - int(error[::-1].argmin())  # of equals, the smallest
        columns, _ = next(islice(self._path(X, y, X[:1]), stop, None))
        chosen = replace(self.full, steps=[*self.full.steps, KeepColumns(np.sort(columns).tolist())])
        return fit_at_most(chosen, self.full.n_components_, X, y, self.full.header_), error

    def _path(self, X: Matrix, y: Matrix, X_test: Matrix) -> Iterator[tuple[Vector, Matrix]]:
        """For each size, the columns that are left and their prediction. The steps come first, on whole rows."""
        chain, bare = Chain(X.shape[1], self.full.header_.names), replace(self.full, steps=())
        Z, Z_test = chain.calibrate(self.full.steps, X), chain.apply(X_test)
        left = np.arange(Z.shape[1])
        for size in [len(left), *self.sizes[1:]]:
            left = left[:size]
            fitted = fit_at_most(bare, self.full.n_components_, Z[:, left], y)
            yield chain.columns[left], fitted.predict(Z_test[:, left])
            if fitted.n_components_:
                left = left[rank_features(fitted, Z[:, left], self.ranking)]
