import numpy as np

from refpca import equations as eq
from tests.equations.drawn import at_most, equal, equal_but_for_signs, identity, is_zero, sensitive_identity


@sensitive_identity
def test_equals_eigen(Xc, lam, P, N, rank, random):
    """Repeating the step and then deflating finds the eigenvalues and eigenvectors of C, one after another."""
    E = Xc
    for a in range(rank):
        t = E @ random.normal(size=N)
        for _ in range(120):  # each step shrinks the error by the ratio of two eigenvalues, here 0.63 or less
            t, p = eq.nipals_step(E, t)
        assert equal(eq.score_variance(t), lam[a])
        assert equal_but_for_signs(p, P[:, a])
        E = eq.deflate(E, t, p)


@sensitive_identity
def test_whole_algorithm(Xc, lam, P, N, h, random):
    """The whole algorithm converges once for each start, on the next eigenvalue and eigenvector of C."""
    starts = random.normal(size=(h, N))
    found = [state for state in eq.nipals_iterations(Xc, starts) if state.converged]
    assert [state.component for state in found] == list(range(1, h + 1))
    for a, state in enumerate(found):
        assert equal(state.eigenvalue, lam[a])
        assert equal(abs(state.p @ P[:, a]), 1)  # the cosine of the angle between the two


@identity
def test_stops_when_the_loading_stays(Xc, N, random):
    """A component has converged at the first iteration that moves its loading by less than 10⁻¹²."""
    p = random.normal(size=N)
    for iteration, state in enumerate(eq.nipals_iterations(Xc, starts=[p]), start=1):
        assert state.iteration == iteration
        assert state.change == np.linalg.norm(state.p - p)
        assert state.converged == (state.change < 1e-12)
        p = state.p
    assert state.converged


@sensitive_identity
def test_is_the_power_method(Xc, C, y):
    """One step multiplies the loading by C, and divides the result by its length."""
    t, p = eq.nipals_step(Xc, t=y)  # any start will do
    t, next_p = eq.nipals_step(Xc, t)
    assert equal(next_p, C @ p / np.linalg.norm(C @ p))


@identity
def test_never_falls(Xc, y):
    """The sum of squares of the scores, tᵀt, never falls from one iteration to the next."""
    t, p = eq.nipals_step(Xc, t=y)  # any start will do
    for _ in range(10):
        next_t, p = eq.nipals_step(Xc, t)
        assert at_most(t @ t, next_t @ next_t)
        t = next_t


@identity
def test_deflation(Xc, y):
    """After deflation, nothing is left along the loading: Ep = 0."""
    t, p = eq.nipals_step(Xc, t=y)  # it need not have converged
    E = eq.deflate(Xc, t, p)
    assert is_zero(E @ p)
