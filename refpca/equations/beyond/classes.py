"""From predicted numbers to predicted classes."""

import numpy as np

from ..notation import Matrix, Vector


def discriminant(means: Matrix, within: Matrix, priors: Vector) -> tuple[Matrix, Vector]:
    r"""Weights and bias that score each class by the Mahalanobis distance to its mean, a row of `means`.

    $$\delta_k(z) = z^\top C_w^{-1} \mu_k - \tfrac{1}{2} \mu_k^\top C_w^{-1} \mu_k + \ln \pi_k$$

    Source: not in the documents.
    """
    W = np.linalg.solve(within, means.T)
    return W, np.log(priors) - (means.T * W).sum(axis=0) / 2


def class_probabilities(delta: Matrix) -> Matrix:
    r"""Turn discriminant scores into probabilities that sum to 1 over the classes.

    $$\Pr(k \mid z) = \frac{e^{\delta_k}}{\sum_j e^{\delta_j}}$$

    Source: not in the documents.
    """
    odds = np.exp(delta - delta.max(axis=-1, keepdims=True))  # the shift cancels, and nothing overflows
    return odds / odds.sum(axis=-1, keepdims=True)
