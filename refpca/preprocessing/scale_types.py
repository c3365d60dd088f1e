"""sneer's scale types: their names, and the origin and divisor that each calibrates."""

import numpy as np

from .. import equations as eq
from ..equations.notation import Matrix, Vector
from .moments import Moments, extremes

SCALE_TYPES = {"none": "none", "sd": "sd", "auto": "sd", "range": "range", "matrix": "matrix", "tsne": "tsne"}
CENTRING_TYPES = ("sd", "tsne")


def scale_type(name: object) -> str:
    """The scale type that a name, the start of a name, True or False stands for."""
    if isinstance(name, str) and name == "rms":  # LeastSquares' own: the size of each column about zero
        return "rms"
    if name is None or isinstance(name, bool | np.bool_):
        return "sd" if name else "none"
    for known, meaning in SCALE_TYPES.items():  # no two start with the same letter
        if isinstance(name, str) and name and known.startswith(name.lower()):
            return meaning
    raise ValueError(f"`scale` is {name!r}. Choose from {', '.join(SCALE_TYPES)}, or the start of one of them.")


def calibrate_scale(kind: str, X: Matrix, found: Moments, used: Vector) -> tuple[Vector, Vector]:
    """Origin and divisor. Only the `used` columns count, and a column with no spread is divided by 1."""
    N = X.shape[1]
    if kind == "none":
        return np.zeros(N), np.ones(N)
    if kind == "sd":
        return found.mean, np.where(used, found.sd, 1.0)
    if kind == "rms":
        return np.zeros(N), np.where(used, np.hypot(found.mean, found.sd), 1.0)
    ends = extremes(X)  # the other types depend on each column's two ends alone
    if kind == "range":
        origin, divisor = eq.range_scaling(ends)
        return origin, np.where(used & found.varying(), divisor, 1.0)
    if kind == "matrix":
        origin, divisor = eq.matrix_scaling(ends[:, used])
        return np.full(N, origin[0]), np.full(N, divisor[0])
    return found.mean, np.full(N, eq.tsne_divisor(eq.center(ends, found.mean)[:, used]))
