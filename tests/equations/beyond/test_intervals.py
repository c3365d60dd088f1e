import numpy as np
import pytest

from refpca.equations import beyond
from tests.equations.drawn import equal, identity


def test_relative_variance_error():
    """Draw many samples. The error is the scatter of their variances, as a share of the true variance."""
    T, true_variance = np.random.default_rng(0).laplace(size=(400, 2000)), 2
    s = beyond.relative_variance_error(T - T.mean(axis=0))
    assert np.sqrt(np.mean(s**2)) == pytest.approx(T.var(axis=0).std() / true_variance, rel=0.06)


@identity
def test_studentised_factors(lam, rank):
    """Half the typical eigenvalue misses it by a factor of 2. If the resample's error is half as large too, by 4."""
    resampled, error = np.array([lam / 2, lam / 2, 3 * lam]), np.full(rank, 0.3)
    factors = beyond.studentised_factors(resampled, lam, errors=np.array([error, error / 2, error]), error=error)
    assert equal(factors, np.outer([2, 4, 3], np.ones(rank)))


@identity
def test_eigenvalue_ends(lam):
    """If the held-out rows agree with the fit, the ends are the eigenvalue divided and multiplied by each factor."""
    factors = np.array([[2], [3]])
    assert equal(beyond.eigenvalue_ends(lam, held_out=lam, factors=factors), [lam / 2, lam / 3, lam * 2, lam * 3])


def test_loading_stretch():
    """Fit one component of variance 30 in wide noise. The stretch is 1 over its cosine with the true component."""
    random = np.random.default_rng(0)
    sd = np.sqrt([30] + [1] * 1999)
    X = random.normal(size=(100, 2000)) * sd
    _, singular_values, Pt = np.linalg.svd(X, full_matrices=False)
    lam, v = singular_values[:1] ** 2 / 100, Pt[:1] ** 2 @ sd**2
    assert beyond.loading_stretch(np.ones(1), lam, v) == pytest.approx(1 / abs(Pt[0, 0]), rel=0.05)
