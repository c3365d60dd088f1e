"""Random matrices of known conditioning, and the tolerances that follow from it."""

from dataclasses import dataclass

import numpy as np
from hypothesis import strategies as st

EPS = np.finfo(float).eps


@dataclass(repr=False)
class Drawn:
    """X = Xc + mean, where Xc has the singular values sigma and the right singular vectors P by construction."""

    M: int
    N: int
    cond: float
    unit: float
    seed: int

    def __post_init__(self):
        self.random = random = np.random.default_rng(self.seed)
        self.rank = r = min(self.M - 1, self.N)
        U = np.linalg.qr(np.column_stack([np.ones(self.M), random.normal(size=(self.M, r))]))[0][:, 1:]
        self.P = np.linalg.qr(random.normal(size=(self.N, r)))[0]
        sigma = self.unit * self.cond ** -np.linspace(0, 1, r)
        self.T, self.lam = U * sigma, sigma**2 / (self.M - 1)
        self.Xc = self.T @ self.P.T
        self.mean = self.Xc.std(axis=0) * random.normal(size=self.N)
        self.X = self.Xc + self.mean
        self.C = (self.P * self.lam) @ self.P.T
        self.new = self.unit * random.normal(size=(3, self.N))
        y = random.normal(size=self.M)
        self.y = y - y.mean()
        self.h = int(random.integers(1, r + 1))

    def __repr__(self):
        return f"Drawn({self.M}, {self.N}, {self.cond}, {self.unit}, {self.seed})"

    def tolerance(self, power=0):
        """Rounding in a sum of M N terms, magnified by the condition number to this power."""
        return 8 * self.M * self.N * EPS * self.cond**power

    def close(self, got, want, power=0, size=None):
        assert np.shape(got) == np.shape(want)
        size = np.abs(want).max() if size is None else size
        assert np.abs(np.subtract(got, want)).max() <= self.tolerance(power) * size

    def same_directions(self, got, want, power):
        self.close(got * np.sign((got * want).sum(axis=0)), want, power)


@st.composite
def matrices(draw, tall=False, least_columns=1, worst=1e3):
    N = draw(st.integers(least_columns, 7))
    M = draw(st.integers(N + 2 if tall else 3, 14))
    cond = draw(st.floats(4, worst))  # from 4, so that neighbouring eigenvalues are well apart
    return Drawn(M, N, cond, 10.0 ** draw(st.integers(-6, 6)), draw(st.integers(0, 2**32)))
