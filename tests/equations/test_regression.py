import numpy as np
from hypothesis import given

from refpca import equations as eq
from refpca.numerics import rearranged
from tests.equations.drawn import matrices


@given(matrices())
def test_penrose(d):
    """The pseudo-inverse meets the four Penrose conditions, at any rank."""
    X, G = d.Xc, eq.pseudo_inverse(d.T, d.P)
    d.close(X @ G @ X, X, power=1)
    d.close(G @ X @ G, G, power=1)
    d.close((X @ G).T, X @ G, power=1)
    d.close((G @ X).T, G @ X, power=1)


@given(matrices(tall=True))
def test_normal_equations(d):
    """At full rank, the normal equations give X⁺y."""
    d.close(eq.normal_equations(d.Xc, d.y), eq.pseudo_inverse(d.T, d.P) @ d.y, power=2, size=d.cond / d.unit)


@given(matrices(tall=True))
def test_residual_is_perpendicular(d):
    """The residual is perpendicular to every column."""
    d.close(d.Xc.T @ (d.y - d.Xc @ eq.normal_equations(d.Xc, d.y)), np.zeros(d.N), power=1, size=d.unit)


@given(matrices(tall=True))
def test_condition(d):
    """cond(XᵀX) = cond(X)²."""
    d.close(eq.condition_number(d.lam), np.linalg.cond(d.Xc), power=1)
    d.close(eq.condition_number(d.lam) ** 2, np.linalg.cond(d.Xc.T @ d.Xc), power=2)


@given(matrices())
def test_both_forms_of_pcr(d):
    """The explicit and implicit forms of PCR agree."""
    P, b = d.P[:, : d.h], eq.score_coefficients(d.T[:, : d.h], d.y)
    d.close(eq.explicit_prediction(eq.project(d.new, P), b, 7.0), 7 + d.new @ eq.implicit_coefficients(P, b), power=1)


@given(matrices())
def test_pcr_at_full_rank(d):
    """With as many components as the rank, PCR is least squares."""
    w = eq.implicit_coefficients(d.P, eq.score_coefficients(d.T, d.y))
    d.close(w, np.linalg.lstsq(d.Xc, d.y, rcond=1e-9)[0], power=1, size=d.cond / d.unit)


@given(matrices(tall=True))
def test_nested(d):
    """Each smaller model read off the largest equals its own fit, also with correlated scores."""
    T, Y = d.Xc, d.y[:, None]
    each = rearranged.nested_predictions(T, T.T @ T, eq.score_coefficients(T, Y), np.array([7.0]))
    d.close(each[d.h - 1], 7 + T[:, : d.h] @ eq.score_coefficients(T[:, : d.h], Y), power=2)


@given(matrices())
def test_data_space_equals_pcr(d):
    """Weighing the training responses equals PCR."""
    T, T_new = d.T[:, : d.h], d.new @ d.P[:, : d.h]
    weights = eq.sample_weights(eq.similarities(T_new, eq.similarity_layer(T, d.lam[: d.h])))
    d.close(weights @ (d.y + 7), eq.explicit_prediction(T_new, eq.score_coefficients(T, d.y), 7.0), power=1, size=7)


@given(matrices())
def test_weights_sum_to_one(d):
    """The weights of the training samples sum to 1."""
    S = eq.similarities(d.new @ d.P, eq.similarity_layer(d.T, d.lam))
    d.close(eq.sample_weights(S).sum(axis=1), np.ones(3), power=1)


@given(matrices())
def test_similarity_is_a_projection(d):
    """On the training rows, S is a projection with trace h."""
    S = eq.similarities(d.T[:, : d.h], eq.similarity_layer(d.T[:, : d.h], d.lam[: d.h]))
    d.close(S @ S, S)
    d.close(np.trace(S), d.h)


@given(matrices(tall=True))
def test_unscaled_condition(d):
    """The condition number found through the scaled data is that of the data itself."""
    s = d.random.uniform(0.5, 2, d.N)
    d.close(rearranged.unscaled_condition_number(d.lam, d.P, s), np.linalg.cond(d.Xc * s), power=1)
