"""From X to Xc: the low-variance filter, the scale types and centring. The models and the steps both use these."""

from dataclasses import dataclass

import numpy as np

from . import equations as eq
from ._blocks import BLOCK_CELLS
from ._checks import ROUNDING, Header, Names, RankError, check_choice
from ._estimator import log
from ._names import listing
from .equations import beyond
from .equations.notation import Matrix, Vector
from .numerics.centred import Centred
from .numerics.moments import LARGEST, SMALLEST, Moments, careful_moments, extremes
from .numerics.trust import Precision, precision_of

SCALE_TYPES = {name: name for name in ("none", "sd", "range", "matrix", "tsne", "pareto")} | {"auto": "sd"}
CENTRING_TYPES = ("sd", "tsne", "pareto")
LARGE_OFFSET = 1e4  # standard deviations. Past this, the last digit of the mean starts to show in Xc.
TINY = 1e-290  # nearer to 0, floats start to lose digits


@dataclass(eq=False)
class Scaling:
    """Xc = (X - origin) / divisor, as calibrated on the training rows. A model ignores columns that are not `used`."""

    origin: Vector
    divisor: Vector
    used: Vector
    near_zero: bool = False  # large data may be multiplied first and centred afterwards
    spread: Vector | None = None  # of each column of the training Xc, for the report of the fit; it is not saved

    def apply(self, X: Matrix) -> Matrix:
        """Xc for any rows, old or new."""
        return eq.rescale(X, self.origin, self.divisor)

    def stand_in(self, X: Matrix) -> Centred:
        """The same for a large table, without the memory for it."""
        return Centred(X, self.origin, 1 / self.divisor, self.near_zero)


def standardise(
    X: Matrix, header: Header, scale: object, center: bool, allow_missing: bool = False, with_covariance: bool = False
) -> tuple[Scaling, Matrix | Centred, Precision]:
    """Calibrate the scaling on the training rows, and apply it to them. Also say how finely the result is known."""
    kind = scale_type(scale)
    if center is not True:
        _check_uncentred(center, kind)
    moments = column_moments(X, header.names, allow_missing, with_covariance and center)
    used = used_columns(moments, header, about_zero=not center and kind != "range")
    origin, divisor = calibrate_scale(kind, X, moments, used)
    origin, weights = moments.mean if center else origin, used / divisor
    precision = precision_of(X.shape, header, moments, origin, weights, center)
    scaling = Scaling(origin, divisor, used, precision.near_zero, precision.spread)
    if X.size <= BLOCK_CELLS and moments.remainder is None:
        return scaling, scaling.apply(X) * used, precision
    Xc = Centred(X, origin, weights, scaling.near_zero, moments if center else None)
    return scaling, Xc.whole() if X.size <= BLOCK_CELLS or moments.missing else Xc, precision


def column_moments(
    X: Matrix, names: Names = None, allow_missing: bool = False, with_covariance: bool = False
) -> Moments:
    """The mean and standard deviation of each column: equations 1, 2 and 4, unless X is large or awkward."""
    if X.size > BLOCK_CELLS:
        return careful_moments(X, names, with_covariance, allow_missing)
    X = np.asfortranarray(X, dtype=float)  # NumPy adds up a column most exactly when it lies together in memory
    with np.errstate(all="ignore"):  # a bad cell or an overflow is caught below
        mean = eq.column_means(X)
        sd = eq.standard_deviations(eq.center(X, mean))
        is_ordinary = (sd > SMALLEST + np.abs(mean) / LARGE_OFFSET) & (sd < LARGEST)
    return Moments(mean, sd) if is_ordinary.all() else careful_moments(X, names, False, allow_missing)


def varying(moments: Moments, header: Header | None = None) -> Vector:
    """The low-variance filter: which columns vary by more than the rounding of their own values."""
    precision, inherited = (ROUNDING, 0.0) if header is None else (header.precision, header.inherited_rounding)
    return moments.sd > precision * np.abs(moments.mean) + (inherited + TINY)


def used_columns(moments: Moments, header: Header, about_zero: bool = False) -> Vector:
    """The columns that pass the low-variance filter, which must be some."""
    used = varying(moments, header)
    if about_zero and (used.any() or np.ptp(moments.mean) > 0):  # then the level of a constant column is signal
        used |= moments.mean != 0
    if not used.any():
        raise RankError("Every column of X is constant, so there is no variance to analyse. Give rows that differ.")
    return used


def log_filtered(names: list[str], N: int) -> None:
    if names:
        log.warning("Filtered %d of %d columns for zero or very low variance: %s.", len(names), N, listing(names))


def scale_type(name: object) -> str:
    """The scale type that a name, the start of a name, True or False stands for."""
    if isinstance(name, str) and name in SCALE_TYPES:
        return SCALE_TYPES[name]
    if name is None or isinstance(name, bool | np.bool_):
        return "sd" if name else "none"
    for known, meaning in SCALE_TYPES.items():  # no two start with the same letter
        if isinstance(name, str) and name and known.startswith(name.lower()):
            return meaning
    raise ValueError(f"`scale` is {name!r}. Choose from {', '.join(SCALE_TYPES)}, or the start of one of them.")


def calibrate_scale(kind: str, X: Matrix, moments: Moments, used: Vector) -> tuple[Vector, Vector]:
    """The origin and divisor of a scale type. Only the `used` columns count, and the others are divided by 1."""
    N = X.shape[1]
    if kind == "none":
        return np.zeros(N), np.ones(N)
    if kind == "sd":
        return moments.mean, np.where(used, moments.sd, 1.0)
    if kind == "pareto":
        return moments.mean, np.where(used, beyond.pareto_divisor(moments.sd), 1.0)
    ends = extremes(X)  # the other types depend on each column's least and greatest value alone
    if kind == "range":
        origin, divisor = eq.range_scaling(ends)
        return origin, np.where(used, divisor, 1.0)
    if kind == "matrix":
        origin, divisor = eq.matrix_scaling(ends[:, used])
        return np.full(N, origin[0]), np.full(N, divisor[0])
    centred_ends = eq.center(ends, moments.mean) - (0 if moments.remainder is None else moments.remainder)
    return moments.mean, np.full(N, eq.tsne_divisor(centred_ends[:, used]))


def _check_uncentred(center: object, kind: str) -> None:
    check_choice(center, "center", (True, False))
    if not center and kind in CENTRING_TYPES:
        raise ValueError(f'`scale="{kind}"` centres by definition. Drop `center=False`, or choose another scale.')
