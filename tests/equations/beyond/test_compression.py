from refpca.equations import beyond
from tests.equations.drawn import identity


@identity
def test_stored_numbers(M, N, h, T_h, P_h, mean):
    """A reconstruction needs the scores, the loadings and the mean, and nothing else."""
    assert beyond.stored_numbers(M, N, h) == T_h.size + P_h.size + mean.size
