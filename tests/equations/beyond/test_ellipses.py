import numpy as np

from refpca.equations import beyond
from tests.equations.drawn import equal, very_sensitive_identity


@very_sensitive_identity.where(shapes=[(5, 2), (12, 2)])
def test_ellipse(mean, C):
    """Every point of the ellipse has T² equal to the limit, and opposite angles give opposite points."""
    limit, angles = 6.0, np.arange(8) * np.pi / 4
    from_centre = beyond.ellipse(mean, C, limit, angles) - mean
    for t in from_centre:
        assert equal(t @ np.linalg.inv(C) @ t, limit)
    assert equal(from_centre[:4], -from_centre[4:])
