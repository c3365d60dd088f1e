import numpy as np

from refpca.equations import beyond
from refpca.numerics.correlations import correlations_over_observed_cells
from tests.equations.drawn import equal, identity


@identity.where(shapes=[(3, 1), (9, 4), (4, 9), (25, 3000)], examples=8)
def test_complete_variables_of_any_size_give_the_equation(X, T, N, random):
    sizes = 2.0 ** random.choice([-700, 0, 700], N)
    assert equal(correlations_over_observed_cells(X * sizes, T), beyond.correlations(X, T))


@identity.where(shapes=[(12, 1), (12, 4), (3000, 25)], examples=8)
def test_each_variable_uses_its_own_observed_rows(X, T, random):
    gaps = random.random(X.shape) < 0.2
    gaps[:6] = False
    expected = np.vstack([beyond.correlations(x[~missing, None], T[~missing]) for x, missing in zip(X.T, gaps.T)])
    assert equal(correlations_over_observed_cells(np.where(gaps, np.nan, X), T), expected)


@identity
def test_a_variable_with_no_spread_has_correlation_zero(T, M, unit):
    one_cell = np.where(np.arange(M) == 0, unit, np.nan)
    Z = np.column_stack([np.full(M, 0.1 * unit), np.zeros(M), one_cell, np.full(M, np.nan)])
    assert not correlations_over_observed_cells(Z, T).any()
