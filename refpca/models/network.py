"""PCR in data space, which is also a neural network of three linear layers."""

from dataclasses import dataclass, replace
from typing import Any

from .. import equations as eq
from ..equations.notation import Matrix
from .pcr import PCR
from .regression import Regression


@dataclass(eq=False, repr=False)
class Network(Regression):
    """A PCR `model`, rewritten as a weighted sum of the training responses.

    `layers_` holds three matrices: from preprocessed variables to scores (N, h), to a similarity with each training
    sample (h, M), to the responses (M, K). Their product, plus `bias_`, is the PCR prediction.

    >>> network = Network(PCR(1)).fit([[1], [2], [3]], [10, 20, 60])
    >>> network.sample_weights([[3]]).round(2)
    array([[-0.17,  0.33,  0.83]])
    """

    model: PCR

    def _fit_centred(self, X: Matrix, Yc: Matrix) -> None:
        if not isinstance(self.model, PCR) or not self.model.center:
            raise ValueError(f"Network rewrites a PCR that centres, such as PCR(4), but it was given {self.model!r}.")
        self.pca_ = self.model.fitted_copy(X, Yc, self.header_).pca_
        if self.pca_.n_missing_:
            raise ValueError("With missing cells the scores are not uncorrelated, as Network needs. Fill them first.")
        A = eq.similarity_layer(self.pca_._scores(X), self.pca_.eigenvalues_)
        self.layers_ = [self.pca_.loadings_, A, Yc]  # each row of A sums to 0, so y's mean is left to the bias
        self.bias_ = self.y_mean_

    def similarities(self, X: Any) -> Matrix:
        """The second layer's output: each row's similarity to each training sample, (M_new, M)."""
        return eq.similarities(self.pca_._scores(self.new_rows(X)), self.layers_[1])

    def sample_weights(self, X: Any) -> Matrix:
        """How much each training response counts in each row's prediction, (M_new, M). Rows sum to 1."""
        return eq.sample_weights(self.similarities(X))

    def predict_matrix(self, X: Matrix) -> Matrix:
        return eq.explicit_prediction(self.pca_._scores(X), self.layers_[1] @ self.layers_[2], self.bias_)

    @property
    def n_components_(self) -> int:
        """The width of the first hidden layer."""
        return self.pca_.n_components_

    def with_components(self, h: int) -> Regression:
        return Network(replace(self.model, n_components=h)) if h else super().with_components(0)

    def report(self) -> None:
        self.pca_.report()
