"""Predicting classes by regression, as in the Lecture's iris scripts."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .._checks import Data
from ..equations import beyond
from ..equations.notation import Matrix, Vector
from .class_model import ClassModel
from .discriminants import fit_discriminants
from .pls import PLS
from .regression import Regression
from .score_model import ScoreModel


@dataclass(eq=False, repr=False)
class Classifier(ClassModel, ScoreModel):
    """Classes from any regression `model`, such as PCR(3) or PLS(2).

    The model predicts a 0 or 1 for each class. A row goes to the class whose predictions its own are nearest to,
    in Mahalanobis distance; taking the largest would miss a class that lies between two others.

    >>> from refpca import PLS
    >>> Classifier(PLS(1)).fit([[1], [2], [5], [6], [9], [10]], list("aabbcc")).predict([[5.5]]).tolist()
    ['b']
    """

    model: Regression
    _fewest_rows = 1

    def _fit(self, X: Matrix, y: Vector) -> None:
        if not isinstance(self.model, Regression):
            raise ValueError(f"Classifier needs a regression, such as PLS(2), but it was given {self.model!r}.")
        self.classes_, codes = np.unique(y, return_inverse=True)
        Y = np.eye(len(self.classes_))[codes]
        self.model_ = self.model.fitted_copy(X, Y, self.header_)
        self.derive()
        self.discriminants_ = fit_discriminants(self.model_, X, Y)

    def predict_proba(self, X: Data) -> Matrix:
        """Each row's probability of each class, if the predictions of every class scatter normally and alike."""
        rows = self.new_rows(X)
        W, bias = self.discriminants_[-1]
        return beyond.class_probabilities(self.model_.predict_matrix(rows) @ W + bias)

    def predict(self, X: Data) -> Vector:
        """The predicted class of each row, one of `classes_`."""
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def predict_each(self, X: Data) -> Matrix:
        """The predicted classes with 1, 2, ..., h components, from this one fit: (h, M)."""
        rows = self.new_rows(X)
        each = zip(self.model_.predict_each(rows), self.discriminants_)
        return self.classes_[np.array([(Z @ W + bias).argmax(axis=1) for Z, (W, bias) in each])]

    def derive(self) -> None:
        self._take_components_of(self.model_)

    @property
    def n_components_(self) -> int:
        """How many components the regression used."""
        return self.model_.n_components_

    @property
    def component_names_(self) -> list[str]:
        """The regression's names for its components."""
        return self.model_.component_names_

    @property
    def coefficients_(self) -> Matrix:
        """The coefficients that predict each class's 0 or 1: (N, number of classes)."""
        return self.model_.coefficients_

    @property
    def coef_(self) -> Matrix:
        """The same, in scikit-learn's shape: one row a class."""
        return self.model_.coef_

    @property
    def intercept_(self) -> Vector:
        """The intercept of each class."""
        return self.model_.intercept_

    @property
    def vip_(self) -> Vector:
        """Each variable's importance in telling the classes apart, if the regression is a PLS."""
        if not isinstance(self.model_, PLS):
            raise AttributeError(f"VIP is defined for PLS, not {type(self.model_).__name__}.")
        return self.model_.vip_

    def t2_contributions(self, X: Data) -> Matrix:
        """Each variable's part of each row's T²."""
        return self.model_.t2_contributions(self.new_rows(X))

    def _scores(self, X: Matrix) -> Matrix:
        return self.model_.scores(X)

    def scorer(self) -> Callable[[Matrix], Matrix]:
        return self.model_.scorer()

    @property
    def takes_missing(self) -> bool:
        return self.model.takes_missing

    def with_components(self, h: int) -> "Classifier":
        return Classifier(self.model.with_components(h))

    def report(self) -> None:
        self.model_.report()
