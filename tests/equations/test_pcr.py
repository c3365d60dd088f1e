from refpca import equations as eq
from tests.equations.drawn import equal, least_squares, sensitive_identity


@sensitive_identity
def test_one_score_at_a_time(T_h, y):
    """The scores are perpendicular, so each coefficient is the slope of y on that score alone: b = tᵀy / tᵀt."""
    assert equal(eq.score_coefficients(T_h, y), [t @ y / (t @ t) for t in T_h.T])


@sensitive_identity
def test_both_forms_of_pcr(Xc_new, T_h, P_h, y):
    """Explicit PCR, which goes through the scores, and implicit PCR, which does not, predict the same."""
    y_mean = 7.0
    b = eq.score_coefficients(T_h, y)
    explicit = eq.explicit_prediction(eq.project(Xc_new, P_h), b, y_mean)
    implicit = y_mean + Xc_new @ eq.implicit_coefficients(P_h, b)
    assert equal(explicit, implicit)


@sensitive_identity
def test_pcr_at_full_rank(Xc, T, P, y):
    """With as many components as the rank of the data, PCR is least squares."""
    w = eq.implicit_coefficients(P, eq.score_coefficients(T, y))
    assert equal(w, least_squares(Xc, y))
