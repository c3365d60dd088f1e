import numpy as np

from refpca import equations as eq
from refpca.equations.nipals import TOLERANCE
from refpca.numerics.centred import Centred
from refpca.numerics.nipals import by_nipals, starting_loadings
from tests.equations.drawn import equal, sensitive_identity
from tests.numerics.precision import precision_of


@sensitive_identity.where(shapes=[(3, 1), (5, 4), (4, 9), (8, 4), (14, 5), (12_000, 6)], cond_up_to=100, examples=6)
def test_iterating_on_fewer_rows_equals_iterating_on_the_data(X, Xc, mean, N, h):
    """From twice as many rows as columns, the stand-in is replaced by its triangular factor."""
    iterations = eq.nipals_iterations(Xc, starting_loadings(N, h), TOLERANCE * N)
    textbook = [state for state in iterations if state.converged]
    found = by_nipals(Centred(X, mean, np.ones(N), near_zero=True), h, precision_of(X))
    assert len(found.lam) == h
    for a, state in enumerate(textbook):
        assert equal(found.lam[a], state.eigenvalue)
        assert np.linalg.norm(found.P[:, a] - state.p) < 1e-11  # either may stop one iteration before the other
