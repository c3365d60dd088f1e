"""Three ways to a limit for Q."""

import numpy as np

from .. import equations as eq
from ..equations import beyond
from ..equations.notation import Matrix, Vector
from ..models.pca import PCA
from ..models.refitting import fold_fits, repeated_rows
from ..validation.resampling import log_rank_loss
from ..validation.splits import make_folds
from . import quantiles


def held_out_q(pca: PCA, X: Matrix, groups: Vector | None) -> Vector:
    """The Q of rows that each fit did not see. The fit's own residuals are too small when rows are few."""
    groups = repeated_rows(X) if groups is None else groups  # a row's own copy would vouch for it
    count = int(groups.max()) + 1
    folds, held_out, reduced = make_folds(min(count, 20 if count < 200 else 10), X, groups=groups), [], 0
    for fold in fold_fits(pca.with_components(pca.n_components_), X, None, folds, pca.header_):
        reduced += fold.reduced
        held_out.append(fold.model.q(X[fold.test]))
    log_rank_loss(reduced, len(folds), "folds")
    return np.concatenate(held_out)


def from_sample(Q: Vector, confidence: float) -> float:
    """The limit for further values like these."""
    if np.ptp(Q) <= 1e-3 * Q.max():
        return float(Q.max())
    g, dof = beyond.matched_chi_squared(1.0, float(np.var(Q / Q.mean(), ddof=1)))
    # Enough rows need no distribution. Nor does any chi-squared fit with dof < 1: that comes from a few wild rows.
    if len(Q) * (1 - confidence) >= 20 or dof < 1:
        return float(np.quantile(Q, confidence, method="weibull"))
    return float(Q.mean()) * g * quantiles.chi_squared(confidence, dof)


def box(theta: Vector, confidence: float) -> float:
    g, dof = beyond.matched_chi_squared(theta[0], 2 * theta[1])
    return float(g * quantiles.chi_squared(confidence, dof))


def jackson_mudholkar(theta: Vector, confidence: float) -> float:
    with np.errstate(invalid="ignore"):
        limit = beyond.jackson_mudholkar_limit(theta, quantiles.normal(confidence))
    if not np.isfinite(limit):
        raise ValueError('The Jackson-Mudholkar formula has no value for these residuals. Use `q_method="box"`.')
    return limit


def from_eigenvalues(method: str, pca: PCA, X: Matrix, confidence: float) -> float:
    """From the discarded eigenvalues, as shares of their sum so that their cubes stay in range."""
    E = pca._by_row(X, lambda Xc, T, E: E)
    total = float(eq.variances(E).sum())
    if total == 0:
        return 0.0
    C = beyond.smaller_product(E) / total
    return total * (box if method == "box" else jackson_mudholkar)(beyond.power_sums(C), confidence)
