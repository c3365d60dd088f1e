import numpy as np
import pytest
from scipy import stats

from refpca.equations import beyond
from tests.equations.drawn import equal, identity


@identity.where(least_columns=3)
def test_observed_share_of_q(N, unit):
    """With equal noise in every cell, Q is in proportion to its degrees of freedom: n - h for n observed cells."""
    h, observed = 1, np.tri(N)[1:]  # rows with 2, 3, ..., N observed cells
    n = observed.sum(axis=1)
    assert equal(beyond.observed_share_of_q(observed, np.full(N, unit**2), h), (n - h) / (N - h))


@identity.where(least_columns=3)
def test_added_scatter_of_q(N):
    """The gaps raise Q's variance, over its squared mean, from that of a χ² with N - h degrees to that with n - h."""
    h, observed = 1, np.tri(N)[1:]  # rows with 2, 3, ..., N observed cells
    dof = observed.sum(axis=1) - h
    scatter = stats.chi2.var(dof) / stats.chi2.mean(dof) ** 2
    assert equal(beyond.added_scatter_of_q(observed, h), scatter - scatter[-1])


def test_equally_rare_q():
    """The percentiles of a χ² with 5 degrees of freedom go to nearly the same percentiles of one with 20."""
    levels = [0.5, 0.95, 0.99]
    Q_5, Q_20 = stats.chi2.ppf(levels, 5) / 5, stats.chi2.ppf(levels, 20) / 20
    assert beyond.equally_rare_q(Q_5, scatter=2 / 5, new_scatter=2 / 20) == pytest.approx(Q_20, rel=0.005)
