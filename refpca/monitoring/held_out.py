"""Q and T² of rows that a fit did not see. A fit's own residuals are too small, above all when its rows are few."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import cast

import numpy as np

from ..equations.notation import Matrix, Vector
from ..models.refitting import Split, fold_fits, repeated_rows
from ..models.score_model import ScoreModel
from ..validation.resampling import log_rank_loss
from ..validation.splits import make_folds
from .drift import find_memory, splits_in_time
from .gaps import observed_q

FEW_ROWS = 200  # below this there are twice as many folds, so that each fit is nearly as good as the full one
FOLDS = 10


def held_out_statistics(
    model: ScoreModel, X: Matrix, y: Matrix | None, groups: Vector | None
) -> tuple[Vector, Vector | None]:
    """Each row's held-out Q, and its T² too if the rows depend on each other, which the F distribution forbids."""

    def held_out(statistic: Callable[[ScoreModel, Matrix], Vector], splits: Iterable[Split]) -> Vector:
        return _held_out(statistic, model, X, y, splits)

    if groups is not None:
        splits = _shuffled_splits(X, groups)
        return held_out(observed_q, splits), held_out(_t2, splits)
    copies = repeated_rows(X)  # a row's own copy would vouch for it
    memory = find_memory(model.scores(X) / np.sqrt(model.score_variances_), model.residuals(X))
    splits_for_q = splits_in_time(memory.residuals, copies) if memory.residuals else _shuffled_splits(X, copies)
    T2 = held_out(_t2, splits_in_time(memory.scores, copies)) if memory.scores else None
    return held_out(observed_q, splits_for_q), T2


def _shuffled_splits(X: Matrix, groups: Vector) -> Iterable[Split]:
    count = int(groups.max()) + 1
    return make_folds(min(count, 2 * FOLDS if count < FEW_ROWS else FOLDS), X, groups=groups)


def _t2(model: ScoreModel, X: Matrix) -> Vector:
    return model.t2(X)


def _held_out(
    statistic: Callable[[ScoreModel, Matrix], Vector],
    model: ScoreModel,
    X: Matrix,
    y: Matrix | None,
    splits: Iterable[Split],
) -> Vector:
    """Each fold fits as many components as `model` has, because the limit is for a model of that size.

    A row keeps its own value if the other rows do not vary, and so give no model.
    """
    values, reduced = statistic(model, X), []
    for fold in fold_fits(cast(ScoreModel, model.with_components(model.n_components_)), X, y, splits, model.header_):
        reduced.append(fold.reduced)
        if fold.model.n_components_:
            values[fold.test] = fold.on_test_rows(partial(statistic, fold.model))
    if statistic is observed_q:
        log_rank_loss(sum(reduced), len(reduced), "folds")
    return values
