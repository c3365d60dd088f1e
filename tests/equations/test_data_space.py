import numpy as np

from refpca import equations as eq
from tests.equations.drawn import equal, identity, sensitive_identity


@identity
def test_data_space_equals_pcr(Xc_new, T_h, P_h, lam_h, y):
    """A weighted sum of the training responses predicts the same as PCR."""
    y_mean = 0.5
    T_new = Xc_new @ P_h
    S = eq.similarities(T_new, eq.similarity_layer(T_h, lam_h))
    by_pcr = eq.explicit_prediction(T_new, eq.score_coefficients(T_h, y), y_mean)
    assert equal(eq.sample_weights(S) @ (y + y_mean), by_pcr)


@sensitive_identity
def test_three_linear_layers(T_h, P_h, lam_h, y):
    """A network with the three layers P, A and y multiplies its input by the coefficients of PCR: P A y = w."""
    A = eq.similarity_layer(T_h, lam_h)
    w = eq.implicit_coefficients(P_h, eq.score_coefficients(T_h, y))
    assert equal(P_h @ A @ y, w)


@sensitive_identity
def test_weights_sum_to_one(Xc_new, T, P, lam):
    """In each prediction, the weights of the training samples sum to 1."""
    S = eq.similarities(Xc_new @ P, eq.similarity_layer(T, lam))
    assert equal(eq.sample_weights(S).sum(axis=1), np.ones(len(Xc_new)))


@identity
def test_similarity_is_a_projection(T_h, lam_h, h):
    """On the training rows, S is a projection on h directions: SS = S, and its trace is h."""
    S = eq.similarities(T_h, eq.similarity_layer(T_h, lam_h))
    assert equal(S @ S, S)
    assert equal(np.trace(S), h)
