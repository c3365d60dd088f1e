import numpy as np
from hypothesis import given

from refpca import equations as eq
from refpca.equations import beyond
from refpca.numerics import rearranged
from tests.equations.drawn import matrices


@given(matrices())
def test_equals_eigen(d):
    """NIPALS with deflation equals the eigen-decomposition."""
    E = d.Xc
    for a in range(d.rank):
        t = E @ d.random.normal(size=d.N)
        for _ in range(120):  # the error shrinks by at least 4 ** (-1 / 3) a step
            t, p = eq.nipals_step(E, t)
        d.close(eq.score_variance(t), d.lam[a], power=1)
        d.same_directions(p, d.P[:, a], power=1)
        E = eq.deflate(E, t, p)


@given(matrices())
def test_never_falls(d):
    """tᵀt never falls from one iteration to the next."""
    t = eq.nipals_step(d.Xc, d.y)[0]
    for _ in range(10):
        t, last = eq.nipals_step(d.Xc, t)[0], t
        assert t @ t >= last @ last * (1 - d.tolerance())


@given(matrices())
def test_deflation(d):
    """Ep = 0 after deflation."""
    t, p = eq.nipals_step(d.Xc, d.y)
    d.close(eq.deflate(d.Xc, t, p) @ p, np.zeros(d.M), size=d.unit)


@given(matrices())
def test_on_the_covariance_matrix(d):
    """Iterating on C gives the same loadings, and a doubled stride gives every second one."""
    t, p = eq.nipals_step(d.Xc, d.y)
    t, second = eq.nipals_step(d.Xc, t)
    d.close(rearranged.power_step(d.C, p), second, power=1)
    d.close(rearranged.power_step(rearranged.doubled_stride(d.C), p), eq.nipals_step(d.Xc, t)[1], power=1)


@given(matrices())
def test_deflated_covariance(d):
    """Deflating C equals deflating the data."""
    t, p = eq.nipals_step(d.Xc, d.y)
    d.close(rearranged.deflate_covariance(d.C, p), eq.covariance_matrix(eq.deflate(d.Xc, t, p)), size=d.lam[0])


@given(matrices())
def test_nothing_missing(d):
    """With every cell observed, the step for missing cells is the plain step."""
    for got, want in zip(eq.nipals_step_with_missing(d.Xc, np.ones_like(d.Xc), d.y), eq.nipals_step(d.Xc, d.y)):
        d.close(got, want, power=1)


@given(matrices())
def test_observed_slopes(d):
    """Each slope is the least-squares slope over that row's observed cells."""
    observed, p = d.random.random(d.X.shape) < 0.7, d.random.uniform(0.5, 1, d.N)
    observed[:, 0] = True
    want = [np.linalg.lstsq(p[seen, None], row[seen], rcond=None)[0][0] for row, seen in zip(d.X, observed)]
    d.close(beyond.observed_slopes(d.X * observed, observed, p), want, size=d.unit)


@given(matrices(least_columns=3))
def test_observed_scores(d):
    """A row that lies in the model gets its own scores back, with a cell missing."""
    P, observed = d.P[:, :1], np.ones(d.X.shape, bool)
    observed[::2, np.abs(P).argmin()] = False
    d.close(beyond.observed_scores(d.T[:, :1] @ P.T * observed, observed, P), d.T[:, :1])


@given(matrices())
def test_observed_sums_of_squares(d):
    """With every cell observed, a component explains M - 1 times its eigenvalue."""
    d.close(beyond.observed_sums_of_squares(d.T, np.ones(d.X.shape), d.P), (d.M - 1) * d.lam)
