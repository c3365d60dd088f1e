"""Whether an answer is the expected one, allowing for rounding and for the choices that PCA leaves open."""

from dataclasses import replace

import numpy as np

from .. import equations as eq
from ..equations.notation import Matrix, Vector
from .solutions import Solution

SPECTRUM = ("eigenvalues", "shares", "eigenvectors")  # a column for every component, kept or not
SIGNED = ("eigenvectors", "feature_vector", "scores", "new_scores", "score_coefficients")
TIED = 1e-8  # eigenvalues this close, beside their size, share a plane
COARSEST = 0.1  # rounding that hides more than this share of the largest value is no evidence


def rounding(answer: Matrix) -> Matrix:
    """Half a unit in each entry's last digit. A 3 is read as 3.0 beside decimals, and 120 may have two digits."""
    decimals = np.full(answer.shape, np.inf)
    for d in range(9, 0, -1):
        decimals[answer.round(d) == answer] = d
    if (answer.round() == answer).all():
        decimals[:] = 0
    power = 10 ** np.floor(np.log10(np.abs(answer), out=np.full(answer.shape, -300.0), where=answer != 0))
    leading = answer / power
    further = next((d for d in range(1, 7) if np.abs(leading.round(d) - leading).max() < 1e-13), np.inf)
    return 0.5 * np.maximum(10.0**-decimals, power * 10.0**-further)


def tie_groups(lam: Vector) -> list[Vector]:
    """The positions of each run of equal eigenvalues."""
    return np.split(np.arange(len(lam)), np.flatnonzero(np.abs(np.diff(lam)) > TIED * lam[1:]) + 1)


def expected_like(answer: Matrix, solution: Solution, step: str) -> Matrix | None:
    """Of the solution's equally right answers, the nearest to this one. None if none has its shape."""
    expected = np.atleast_2d(getattr(solution, step))
    (N, rank), k = solution.eigenvectors.shape, answer.shape[1]
    if step not in SPECTRUM + SIGNED:
        return expected if expected.shape == answer.shape else None
    counts = range(1, N + 1) if step in SPECTRUM else range(rank, N + 1) if solution.h == rank else [solution.h]
    if len(answer) != len(expected) or k not in counts:
        return None
    nearest = np.zeros(answer.shape)  # past the rank, eigenvalues and scores are 0
    if step not in SIGNED:
        nearest[:, :rank] = expected[:, :k]
        return nearest
    groups = [group for group in tie_groups(solution.eigenvalues) if group[0] < k]
    if groups[-1][-1] >= expected.shape[1]:  # a tie across the cut: any part of its plane may be kept
        wider = replace(solution, h=groups[-1][-1] + 1)
        expected = np.atleast_2d(getattr(wider, step))
    for group in groups:
        given = group[group < k]
        nearest[:, given] = expected[:, group] @ _nearest_orthonormal(expected[:, group].T @ answer[:, given])
    if k > rank and step in ("eigenvectors", "feature_vector"):
        nearest[:, rank:] = _nearest_orthonormal(eq.project_out(answer[:, rank:].T, expected).T)
    elif k > rank and step == "new_scores":  # along directions that the calibration data leaves open
        nearest[:, rank:] = answer[:, rank:]
    return nearest


def _nearest_orthonormal(A: Matrix) -> Matrix:
    """For one number, its sign."""
    U, _, Vt = np.linalg.svd(A, full_matrices=False)
    return U @ Vt


def arithmetic_error(expected: Matrix, solution: Solution, step: str, eps: float) -> Matrix:
    """How far another correct calculation in floats may land. A large offset costs digits."""
    model, sd = solution.model, solution.standard_deviations
    used = model.preprocessor_.used & (sd > 0)
    grain = 1e-10 + 16 * eps * (1 + np.max(np.abs(model.mean_[used]) / sd[used], initial=0))
    size = sd if step in ("mean", "reconstruction") else np.abs(expected).max(axis=0)
    total = model.total_variance_  # sets the scale of the steps whose whole answer may be 0
    whole = {"residuals": total**0.5, "new_scores": total**0.5, "error": total}.get(step, size.max())
    return 1e-6 * size + grain * whole + 16 * eps * np.abs(expected)
