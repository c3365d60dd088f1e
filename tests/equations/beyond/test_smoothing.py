from scipy.signal import savgol_filter

from refpca.equations import beyond
from tests.equations.drawn import identity, is_zero


@identity.where(least_columns=5)
def test_savitzky_golay(X):
    """Savitzky-Golay smoothing and derivatives equal SciPy's, at the ends of each row too."""
    window = 5
    for order, derivative in [(0, 0), (2, 0), (2, 1), (3, 2)]:
        H = beyond.savitzky_golay_weights(window, order, derivative)
        assert is_zero(beyond.moving_filter(X, H) - savgol_filter(X, window, order, derivative))


@identity.where(least_columns=5)
def test_transposed_filter(X, N, random):
    """Filtering the rows and then weighting them is the same as filtering the weights: (XF)w = X(Fw)."""
    H, w = random.normal(size=(5, 5)), random.normal(size=N)
    assert is_zero(beyond.moving_filter(X, H) @ w - X @ beyond.transposed_filter(w, H))
