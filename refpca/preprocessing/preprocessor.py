"""A model's own preprocessing: its steps, then the low-variance mask, then the scale, then centring."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .._checks import check_choice, refuse_bad_cells
from ..equations.notation import Matrix, Vector
from .centred import Calibration, Centred
from .columnwise import log_low_variance, require_variation
from .moments import Moments, moments, power_of_two
from .scale_types import CENTRING_TYPES, calibrate_scale, scale_type
from .step import Chain


@dataclass(eq=False)
class Preprocessor:
    """Xc = (chain(X) - origin) / divisor. Columns that are not `used` get zero weight in the model."""

    chain: Chain
    origin: Vector
    divisor: Vector
    used: Vector
    near_zero: bool

    def apply(self, X: Matrix) -> Any:
        """Xc for new rows."""
        return Centred(self.chain.apply(X), self.origin, self.divisor, self.near_zero)

    def product(self, X: Matrix, V: Matrix) -> Matrix:
        """Xc V for new rows. A bad cell spoils its row of the product, so X is searched only then."""
        with np.errstate(all="ignore"):
            product = self.apply(X) @ V
        if not np.isfinite(product[:, 0]).all():
            refuse_bad_cells(X, self.chain.names)
            raise ValueError("X holds values so large that the result overflows. Check its units against the fit's.")
        return product

    def report(self) -> None:
        for step in self.chain.steps:
            step.report()
        log_low_variance(len(self.used) - int(np.count_nonzero(self.used)), len(self.used))


def calibrate(
    X: Matrix, names: list[str] | None, steps: Any, scale: Any, center: bool = True, *, allow_missing: bool = False
) -> tuple[Preprocessor, Calibration]:
    """Calibrate all the preprocessing on the training rows."""
    return Stepped(X, names, steps, allow_missing).calibrate(scale, center)


class Stepped:
    """The training rows after the steps, as `Z`. A solver can be chosen by its shape before the pass over it."""

    def __init__(self, X: Matrix, names: list[str] | None, steps: Any, allow_missing: bool) -> None:
        if steps:  # while the cell can still be named by its place in the raw data
            refuse_bad_cells(X, names, allow_missing=allow_missing)
        self.chain, self.allow_missing = Chain(X.shape[1], names), allow_missing
        self.Z = self.chain.calibrate(steps, X)
        self.inherited_size = self.chain.inherited_size(X)

    def calibrate(self, scale: Any, center: bool, with_covariance: bool = False) -> tuple[Preprocessor, Calibration]:
        """Find the mask, the scale and the centre, in a pass that can find the covariance too."""
        Z, kind = self.Z, scale_type(scale)
        check_choice(center, "center", (True, False))
        if not center and kind in CENTRING_TYPES:
            raise ValueError(f'`scale="{kind}"` centres by definition. Drop `center=False`, or choose another scale.')
        found = moments(
            Z, self.chain.names_out, with_covariance=with_covariance and center, allow_missing=self.allow_missing
        )
        size = np.maximum(np.abs(found.mean), self.inherited_size)
        used = found.varying(size)
        if not center and kind != "range":  # about zero, a constant column is signal
            used |= (found.mean != 0) & (used.any() or np.ptp(found.mean) > 0)
        max_rank = min(len(Z) - bool(center), require_variation(used))
        origin, divisor = calibrate_scale(kind, Z, found, used)
        origin = found.mean if center else origin
        data = _for_solvers(Z, found, origin, np.where(used, divisor, np.inf), size, max_rank, center)
        return Preprocessor(self.chain, origin, divisor, used, data.near_zero), data


def _for_solvers(
    Z: Matrix, found: Moments, origin: Vector, divisor: Vector, size: Vector, max_rank: int, center: bool
) -> Calibration:
    """Xc, with each column's spread about the origin and the size of its stored values in Xc's own units."""
    M = len(Z)
    spread = (found.sd if center else np.hypot(found.sd, (found.mean - origin) * np.sqrt(M / (M - 1)))) / divisor
    largest, unit = spread.max(), 1.0
    if not 1e-50 < largest < 1e50:  # solvers raise these to the fourth power
        unit = float(power_of_two(largest))
        divisor, spread, largest = divisor * unit, spread / unit, largest / unit
    scaled_size = size / divisor + spread
    return Calibration(
        Z,
        origin,
        divisor,
        near_zero=not np.count_nonzero(scaled_size > 1e3 * np.sqrt(spread * largest)),  # small columns weigh less
        unit=unit,
        total_variance=float(spread @ spread),
        max_rank=max_rank,
        size=scaled_size,
        observed=found.observed,
        raw_covariance=found.covariance,
        unshifted=found.unshifted and bool(center),
    )
