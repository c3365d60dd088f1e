import numpy as np

from refpca.equations import beyond
from tests.equations.drawn import equal, identity


@identity
def test_signal_shares(lam):
    """Shrinking an eigenvalue by its share f takes the noise off it, and stops at 0."""
    noise = lam.mean() / 2
    f = beyond.signal_shares(lam, noise)
    assert equal(f * lam, np.maximum(lam - noise, 0))


@identity
def test_shrunk_reconstruction(Xc, T, P, lam):
    """When every component is above the noise σ², the shrunk reconstruction is Xc (I - σ² C⁺)."""
    noise = lam[-1] / 2
    C_plus = P @ np.diag(1 / lam) @ P.T
    f = beyond.signal_shares(lam, noise)
    assert equal(beyond.shrunk_reconstruction(T, P, f), Xc - noise * Xc @ C_plus)


@identity.where(least_columns=2)
def test_settled_gaps(Xc_new, P_h, lam, h, N, random):
    """Once a row's gaps hold their settled values, rebuilding the row does not change them."""
    noise = (lam[h - 1] + np.append(lam, 0)[h]) / 2  # halfway down to the next eigenvalue
    f = beyond.signal_shares(lam[:h], noise)
    gaps = random.random(N) < 0.5
    x = np.where(gaps, 0, Xc_new[0])
    x[gaps] = beyond.settled_gaps((x @ P_h)[:, None], P_h[gaps], f)[:, 0]
    rebuilt = beyond.shrunk_reconstruction(x @ P_h, P_h, f)
    assert equal(np.where(gaps, rebuilt, x), x)
