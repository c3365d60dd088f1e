"""What a preprocessing step is, and steps in a chain."""

from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np

from .._blocks import map_rows
from .._checks import Header, refuse_bad_cells
from .._estimator import Transformer, matched_rows
from ..equations.notation import Matrix, Vector


class Step(Transformer):
    """Calibrates in `fit`, applies in `transform`, and if it can, inverts in `inverse_transform`."""

    invertible: ClassVar[bool] = False
    linear: ClassVar[bool] = True  # up to a constant, so that coefficients can be moved back through it
    mixes_columns: ClassVar[bool] = True

    def _fit(self, X: Matrix, y: None) -> None:
        self._check_rows(X)

    def _check_rows(self, X: Matrix) -> None:
        remedy = f"{type(self).__name__} needs whole rows. Fill them first: PCA(h, solver='nipals').fit(X).fill(X)."
        refuse_bad_cells(X, self.header_.names, allow_missing=self.takes_missing, remedy=remedy)

    def _transform(self, X: Matrix) -> Matrix:
        self._check_rows(X)
        return map_rows(self._apply, X, spill=True)

    def inverse_transform(self, Z: Any) -> Matrix:
        """Undo `transform`."""
        self.require_fit()
        if not self.invertible:
            raise ValueError(f"{self.describe()} has no inverse: it discards part of each row. Keep the original rows.")
        names = None if self.header_.names is None else self._names_out(self.header_.names)
        return map_rows(self._invert, matched_rows(Z, names, len(self.kept_columns), type(self).__name__))

    def _names_out(self, names: list[str]) -> list[str]:
        return [names[n] for n in self.kept_columns]

    @property
    def kept_columns(self) -> Vector:
        """The positions of the input columns that remain."""
        return np.arange(self.n_features_in_)

    def _after(self, earlier: "Chain") -> "Step":
        """This step, with any setting that refers to the raw data translated for the steps before it."""
        return self

    def _apply(self, X: Matrix) -> Matrix:
        raise NotImplementedError

    def _invert(self, Z: Matrix) -> Matrix:
        raise NotImplementedError

    def _pull_back(self, W: Matrix) -> Matrix:
        """Coefficients on this step's input that act as W does on its output."""
        raise NotImplementedError

    def _image_of_zero(self) -> Vector:
        return self._apply(np.zeros((1, self.n_features_in_)))[0]


@dataclass(eq=False)
class Chain:
    """Fitted steps, in the user's order."""

    width: int
    names: list[str] | None
    steps: list[Step] = field(default_factory=list)

    def calibrate(self, steps: Any, X: Matrix) -> Matrix:
        """Fit a copy of each step to what the earlier ones return, and return what the last one does."""
        if not isinstance(steps, list | tuple) or not all(isinstance(step, Step) for step in steps):
            raise ValueError(
                f"`steps` must be a list of steps from refpca.preprocessing, such as [SNV()], but it is {steps!r}."
            )
        for step in steps:
            self.steps.append(step._after(self).fitted_copy(X, None, Header(X.shape[1], self.names_out)))
            X = self.steps[-1]._transform(X)
        return X

    @property
    def columns(self) -> Vector:
        """The positions of the raw columns that no step drops."""
        columns = np.arange(self.width)
        for step in self.steps:
            columns = columns[step.kept_columns]
        return columns

    @property
    def names_out(self) -> list[str] | None:
        return [self.names[n] for n in self.columns] if self.names is not None and self.steps else self.names

    def apply(self, X: Matrix) -> Matrix:
        for step in self.steps:
            X = step._transform(X)
        return X

    def last_without(self, ability: str) -> Step | None:
        """The last step that is not "invertible", or not "linear": going backwards stops at its output."""
        return next((step for step in reversed(self.steps) if not getattr(step, ability)), None)

    def columns_at(self, ability: str) -> Vector:
        """The raw columns that are left where going backwards stops."""
        stop = self.last_without(ability)
        return Chain(self.width, None, self.steps[: self.steps.index(stop) + 1] if stop else []).columns

    def units(self, ability: str) -> str:
        """In words, where going backwards ends."""
        stop = self.last_without(ability)
        return "the units of X" if stop is None else f"the units that {stop.describe()} returns"

    def invert(self, Z: Matrix) -> Matrix:
        for step in reversed(self.steps):
            if not step.invertible:
                break
            Z = step._invert(Z)
        return Z

    def image_of_zero(self) -> Vector:
        """Where the steps that can be inverted take a row of zeros."""
        zero = np.zeros((1, self.width))
        for step in self.steps:
            zero = step._apply(zero) if step.invertible else 0 * zero
        return zero[0]

    def pull_back(self, W: Matrix, intercept: Vector) -> tuple[Matrix, Vector]:
        """Move a linear model back through the steps, as far as they are linear."""
        for step in reversed(self.steps):
            if not step.linear:
                break
            W, intercept = step._pull_back(W), intercept + step._image_of_zero() @ W
        return W, intercept

    def inherited_size(self, X: Matrix) -> Vector | float:
        """The size of the values whose rounding errors each output column carries.

        A step can hide it (centring does), so it is measured: nudge some rows in their last digits, and compare.
        """
        if not self.steps:
            return 0.0
        rows, size = np.asarray(X[:: max(1, len(X) // 16)], dtype=float), np.zeros(X.shape[1])
        random = np.random.default_rng(0)
        for step in self.steps:
            before = np.maximum(size, np.nan_to_num(np.abs(rows)).mean(axis=0))
            nudged, rows = step._apply(rows + 1e-12 * before * random.choice([-1, 1], rows.shape)), step._apply(rows)
            size = np.nan_to_num(np.abs(nudged - rows)).mean(axis=0) / 1e-12
            if step.mixes_columns and before.any():  # a weight that should be 0 leaves a trace that no nudge shows
                size = np.maximum(size, before / before.max() * size.max())
        return size
