import numpy as np
from scipy import special, stats

from refpca.equations import beyond
from tests.equations.drawn import equal, very_sensitive_identity


@very_sensitive_identity.where(tall=True, cond_up_to=30)
def test_discriminant(X, C):
    """The probabilities are those of Bayes' rule, for normal classes that share one covariance matrix."""
    means, priors = X[:3], np.array([0.2, 0.3, 0.5])
    log_densities = np.column_stack([stats.multivariate_normal.logpdf(X, mean, C) for mean in means])
    by_bayes = special.softmax(np.log(priors) + log_densities, axis=1)

    W, bias = beyond.discriminant(means, C, priors)
    assert equal(beyond.class_probabilities(X @ W + bias), by_bayes)
