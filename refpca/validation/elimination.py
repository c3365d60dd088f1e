"""One run of backward elimination: fit, drop the variables that rank lowest, and fit again."""

from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

import numpy as np

from ..equations import beyond
from ..equations.notation import Matrix, Vector
from ..models.kernel_pls import KernelPLS
from ..models.least_squares import LeastSquares
from ..models.pcr import PCR
from ..models.pls import PLS
from ..models.refitting import refit
from ..models.sharing import Sharing, Split
from ..numerics.shared_fit import SharedFit
from ..preprocessing.chain import Chain
from .ranking import rank_features

Selectable: TypeAlias = LeastSquares | PCR | PLS | KernelPLS


class Stage(NamedTuple):
    """The columns of X that are left, and what the model on those predicts for the test rows."""

    columns: Vector
    predicted: Matrix


@dataclass
class Elimination:
    """The fitted `model` is fitted again on each of the `sizes` in turn. Its steps come first, on whole rows."""

    model: Selectable
    sizes: list[int]
    ranking: str

    def run(self, X: Matrix, y: Matrix, splits: list[Split]) -> list[list[Stage]]:
        """The stages of each split."""
        sharing = Sharing.of(self.model, X, y, self.model.header_)
        shared = self._together(sharing, splits) if sharing else [None] * len(splits)
        return [stages or self.plain(X, y, split) for split, stages in zip(splits, shared)]

    def plain(self, X: Matrix, y: Matrix, split: Split) -> list[Stage]:
        """The stages of one split."""
        (train, test), chain, without_steps = split, Chain(self.model.header_), replace(self.model, steps=())
        Z, Z_test = chain.calibrate(self.model.steps, X[train])[0], chain.apply(X[test])
        left, stages = np.arange(Z.shape[1]), []
        for size in [len(left), *self.sizes[1:]]:
            left = left[:size]
            fitted = refit(without_steps, Z[:, left], y[train])[0]
            stages.append(Stage(chain.columns[left], fitted.predict(Z_test[:, left])))
            if fitted.n_components_:
                left = left[rank_features(fitted, Z[:, left], self.ranking)]
        return stages

    def _together(self, sharing: Sharing, splits: list[Split]) -> list[list[Stage] | None]:
        """The same for all the splits in step, each with its own columns. One that fails the test of trust is None."""
        raw_columns = sharing.preprocessor.chain.columns
        stages: dict[int, list[Stage]] = {k: [] for k in range(len(splits))}
        left = {k: np.arange(len(raw_columns)) for k in stages}
        for size in self.sizes:
            in_use = np.unique(np.concatenate([left[k][:size] for k in stages]))
            narrowed, masks = sharing.narrowed(in_use), np.array([np.isin(in_use, left[k][:size]) for k in stages])
            for k, fit in zip(list(stages), narrowed.fits([splits[k][0] for k in stages], masks)):
                if fit is None:
                    del stages[k]
                    continue
                columns = left[k][:size]
                stages[k].append(Stage(raw_columns[columns], narrowed.predict_each(fit, splits[k][1])[-1]))
                left[k] = columns[np.argsort(-self._importance(fit)[np.searchsorted(in_use, columns)], kind="stable")]
            if not stages:
                break
        return [stages.get(k) for k in range(len(splits))]

    def _importance(self, fit: SharedFit) -> Vector:
        """What `rank_features` ranks by."""
        if self.ranking == "vip":
            return beyond.vip(fit.W, fit.explained)
        return np.hypot.reduce(beyond.linear_sensitivity(fit.R @ fit.b, fit.spread), axis=1)
