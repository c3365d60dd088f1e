import numpy as np

from refpca.equations import beyond
from refpca.numerics.centred import Centred
from refpca.numerics.pls import pls_without_deflation
from tests.equations.drawn import equal, equal_but_for_signs, sensitive_identity, very_sensitive_identity
from tests.numerics.precision import precision_of


@very_sensitive_identity.where(cond_up_to=30)
def test_one_response_gives_the_textbooks_components(X, Xc, mean, Y, N, h):
    textbook = beyond.pls_components(Xc, Y, h)
    for data in (Xc, Centred(X, mean, np.ones(N), near_zero=True), Centred(X, mean, np.ones(N), near_zero=False)):
        for found, expected in zip(pls_without_deflation(data, Y, h, precision_of(X)), textbook):
            assert equal(found, expected)


@very_sensitive_identity.where(cond_up_to=30)
def test_several_responses_give_the_textbooks_components(X, Xc, y, h, random):
    Y = np.column_stack([y, random.permutation(y), random.permutation(y)])
    for found, expected in zip(pls_without_deflation(Xc, Y, h, precision_of(X)), beyond.pls_components(Xc, Y, h)):
        assert equal_but_for_signs(found, expected)


@sensitive_identity
def test_ill_conditioned_data_gives_the_textbooks_scores(X, Xc, Y, h):
    assert equal(pls_without_deflation(Xc, Y, h, precision_of(X))[1], beyond.pls_components(Xc, Y, h)[1])


@sensitive_identity.where(least_columns=2)
def test_components_after_the_response_is_used_up_change_no_prediction(X, Xc, T, rank):
    Y = T[:, :1]
    W, T, P, Q = pls_without_deflation(Xc, Y, rank, precision_of(X))
    assert equal(W.T @ W, np.eye(rank))
    assert equal(T @ P.T, Xc)
    assert equal(T @ Q.T, Y)
