"""What a solver is told about its data."""

from refpca._checks import Header
from refpca._scaling import standardise


def precision_of(X):
    return standardise(X, Header(X.shape[1]), "none", center=True)[2]
