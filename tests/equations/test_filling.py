import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose

from refpca.equations import beyond
from refpca.numerics.filling import Completion, fill_rows
from tests.equations.drawn import matrices


def model_and_gaps(d):
    """Loadings, shares and noise, with the noise halfway down to the next eigenvalue; and gaps for d.new."""
    noise = (d.lam[d.h - 1] + np.append(d.lam, 0)[d.h]) / 2
    return d.P[:, : d.h], beyond.signal_shares(d.lam[: d.h], noise), noise, d.random.random(d.new.shape) < 0.5


@given(matrices())
def test_shrinking_every_component_is_one_minus_the_noise_over_the_covariance(d):
    noise = d.lam[-1] / 2
    rebuilt = beyond.shrunk_reconstruction(d.T, d.P, beyond.signal_shares(d.lam, noise))
    d.close(rebuilt, d.Xc - noise * d.Xc @ (d.P / d.lam) @ d.P.T)


@given(matrices(least_columns=2))
def test_rebuilding_a_row_does_not_change_its_settled_gaps(d):
    P, f, _, gaps = model_and_gaps(d)
    x = np.where(gaps[0], 0, d.new[0])
    x[gaps[0]] = beyond.settled_gaps((x @ P)[:, None], P[gaps[0]], f)[:, 0]
    d.close(np.where(gaps[0], beyond.shrunk_reconstruction(x @ P, P, f), x), x, size=d.unit + np.abs(x).max())


@given(matrices(least_columns=2))
def test_filled_rows_are_the_conditional_means_of_a_normal_distribution(d):
    P, f, noise, gaps = model_and_gaps(d)
    C = (P * (d.lam[: d.h] - noise)) @ P.T + noise * np.eye(d.N)
    for x, g, got in zip(d.new, gaps, fill_rows(np.where(gaps, np.nan, d.new), P, f)):
        d.close(got, C[:, ~g] @ np.linalg.solve(C[~g][:, ~g], x[~g]), power=2, size=d.unit + np.abs(got).max())


@pytest.mark.parametrize(("M", "N"), [(30, 8), (8, 30), (70, 50), (50, 70)])
def test_a_stack_of_completions_reaches_the_answers_of_the_plain_iteration(M, N):
    random, noise = np.random.default_rng(0), 1.0
    Z = random.normal(size=(M, 2)) @ random.normal(size=(2, N)) + 0.1 * random.normal(size=(M, N))
    Z[M // 4 :, 0] = np.nan
    gaps = np.isnan(Z) | (random.random((2, M, N)) < 0.1)
    completion = Completion(Z, gaps, most_components=100)
    for _ in range(200):
        completion.settle(noise)
    for g, got in zip(gaps, completion.values()):
        filled = np.where(g, 0, Z)
        for _ in range(1000):
            mean = filled.mean(axis=0)
            U, s, Pt = np.linalg.svd(filled - mean, full_matrices=False)
            rebuilt = beyond.shrunk_reconstruction(U * s, Pt.T, beyond.signal_shares(s**2 / (M - 1), noise))
            filled[g] = (mean + rebuilt)[g]
        assert_allclose(got, filled, atol=1e-6)
