import numpy as np
from scipy import special, stats
from sklearn import covariance
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from refpca.equations import beyond
from tests.equations.drawn import equal, identity, is_zero, very_sensitive_identity


@very_sensitive_identity.where(tall=True, cond_up_to=30)
def test_discriminant(X, C):
    """The probabilities are those of Bayes' rule, for normal classes that share one covariance matrix."""
    means, priors = X[:3], np.array([0.2, 0.3, 0.5])
    log_densities = np.column_stack([stats.multivariate_normal.logpdf(X, mean, C) for mean in means])
    by_bayes = special.softmax(np.log(priors) + log_densities, axis=1)

    W, bias = beyond.discriminant(means, C, priors)
    assert equal(beyond.class_probabilities(X @ W + bias), by_bayes)


@identity.where(shapes=[(9, 1), (20, 3)])
def test_class_means_and_scatter(X, M):
    """The class means and the covariance within the classes are those of scikit-learn's discriminant analysis."""
    classes = np.arange(M) % 3
    Y = np.eye(3)[classes]  # a 1 in the column of each row's class
    peer = LinearDiscriminantAnalysis(store_covariance=True).fit(X, classes)
    assert is_zero(beyond.class_means(X, Y) - peer.means_)
    assert equal(beyond.within_covariance(X, Y, peer.means_), peer.covariance_)


@identity
def test_shrunk_means(unit):
    """Without noise, the held-out means are kept. With much noise, the nearest multiple of the fit's means is."""
    fitted, held_out = unit * np.array([[-2, 0], [2, 0]]), unit * np.array([[-1, 0.3], [1, -0.3]])
    counts = np.array([5, 5])
    assert equal(beyond.shrunk_means(held_out, fitted, counts, noise=0), held_out)
    assert equal(beyond.shrunk_means(held_out, fitted, counts, noise=9 * unit**2), fitted / 2)


@identity
def test_shrunk_covariance(C, N):
    """With twice as many degrees of freedom as variables, this is scikit-learn's shrunk covariance with weight 1/4."""
    assert equal(beyond.shrunk_covariance(C, dof=2 * N), covariance.shrunk_covariance(C, 1 / 4))
