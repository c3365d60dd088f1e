"""A model's own preprocessing: its steps, then the low-variance mask, then the scale, then centring."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._checks import Names, check_choice, refuse_bad_cells
from ..equations.notation import Matrix, Vector
from .centred import Calibration, Centred
from .columnwise import log_low_variance, require_variation
from .moments import moments, power_of_two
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
            step._report()
        log_low_variance(len(self.used) - int(np.count_nonzero(self.used)), len(self.used))


def calibrate(
    X: Matrix,
    names: Names,
    steps: Any,
    scale: Any,
    center: bool = True,
    *,
    allow_missing: bool = False,
    needs_covariance: Callable[[int, int], bool] = lambda M, N: False,
) -> tuple[Preprocessor, Calibration]:
    """Calibrate on the training rows. The pass that finds the mean also finds the covariance, if that is needed."""
    kind = scale_type(scale)
    check_choice(center, "center", (True, False))
    if not center and kind in CENTRING_TYPES:
        raise ValueError(f'`scale="{kind}"` centres by definition. Drop `center=False`, or choose another scale.')
    chain = Chain(X.shape[1], names)
    if steps:  # while the cell can still be named by its place in the raw data
        refuse_bad_cells(X, names, allow_missing=allow_missing)
    Z = chain.calibrate(steps, X)
    M, N = Z.shape
    found = moments(Z, chain.names_out, with_covariance=needs_covariance(M, N) and center, allow_missing=allow_missing)

    inherited_size = chain.inherited_size(X)
    used = found.varying(inherited_size)
    if not center and (kind == "matrix" or kind == "none"):  # about zero, a constant column is signal
        used |= (found.mean != 0) & (used.any() or np.ptp(found.mean) > 0)
    require_variation(used)
    origin, divisor = calibrate_scale(kind, Z, found, used)
    origin = found.mean if center else origin

    masked_divisor = np.where(used, divisor, np.inf)
    spread = found.sd if center else np.hypot(found.sd, (found.mean - origin) * np.sqrt(M / (M - 1)))
    spread = spread / masked_divisor
    largest = spread.max()
    unit = 1.0 if 1e-50 < largest < 1e50 else float(power_of_two(largest))
    masked_divisor *= unit
    spread /= unit
    size = np.maximum(np.abs(found.mean), inherited_size) / masked_divisor + spread
    near_zero = bool((size <= 1e3 * spread).all())
    max_rank = min(M - bool(center), int(np.count_nonzero(used)))
    total = float(spread @ spread)
    data = Calibration(
        Z, origin, masked_divisor, near_zero, unit, total, max_rank, size, found.observed, found.covariance
    )
    return Preprocessor(chain, origin, divisor, used, near_zero), data
