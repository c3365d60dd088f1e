"""The identities must be able to fail: plant a classic mistake, and see one of them catch it."""

import pytest

from refpca import equations as eq
from tests.equations import (
    test_centering,
    test_covariance,
    test_nipals,
    test_projection,
    test_reconstruction,
    test_standard_deviation,
)
from tests.equations.drawn import Drawn

FAULTS = {
    "covariance divided by M": (
        "covariance_matrix",
        lambda Xc: Xc.T @ Xc / len(Xc),
        test_covariance.test_matrix_of_pairs,
    ),
    "variance divided by M": (
        "variances",
        lambda Xc: (Xc**2).mean(axis=0),
        test_standard_deviation.test_variance_is_exact,
    ),
    "no centring": ("center", lambda X, mean: X, test_centering.test_centred_columns_sum_to_zero),
    "P transposed": ("project", lambda Xc, P: Xc @ P.T, test_projection.test_scores_are_uncorrelated),
    "P not transposed back": ("reconstruct", lambda T, P, mean: T @ P + mean, test_reconstruction.test_exact),
    "no deflation": ("deflate", lambda E, t, p: E, test_nipals.test_equals_eigen),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_fault_is_caught(fault, monkeypatch):
    name, faulty, identity = FAULTS[fault]
    drawn = Drawn(M=12, N=4, cond=10.0, unit=1.0, seed=0)
    identity.on_one_table(drawn)
    monkeypatch.setattr(eq, name, faulty)
    with pytest.raises(AssertionError):
        identity.on_one_table(drawn)
