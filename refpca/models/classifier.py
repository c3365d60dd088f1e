"""Predicting classes: by regression, as in the Lecture's iris scripts, or by the shape of each class."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .. import equations as eq
from .._checks import RankError, as_labels, check_same_kind, refuse_bad_cells, too_many_components
from .._estimator import Estimator, log
from .._names import listing
from ..equations import beyond
from ..equations.notation import Matrix, Vector
from ..preprocessing.preprocessor import calibrate
from .pca import PCA
from .preprocessed import Preprocessed
from .regression import MeanResponse, Regression


class ClassModel(Estimator):
    kind = "classifier"
    classes_: Vector

    def predict(self, X: Any) -> Vector:
        """The predicted class of each row, one of `classes_`."""
        raise NotImplementedError

    def predict_each(self, X: Any) -> Matrix:
        """`predict`, as the one row of a matrix."""
        return self.predict(X)[None]

    def score(self, X: Any, y: Any) -> float:
        """The share of rows whose class is predicted rightly."""
        predicted = self.predict(X)
        check_same_kind(true := as_labels(y, len(predicted)), predicted)
        return float(np.mean(predicted == true))

    def _check_target(self, y: Any, M: int) -> Vector:
        labels = as_labels(y, M)
        if labels.dtype.kind == "f" and not (np.isfinite(labels) & (labels == labels.round())).all():
            raise ValueError("Unknown label type: y is continuous, not a set of classes. Use a regression.")
        classes, counts = np.unique(labels, return_counts=True)
        if len(classes) < 2:
            raise ValueError("y holds only one class, so there is nothing to tell apart. Give rows of two or more.")
        if len(classes) > max(20, M / 2):
            raise ValueError(f"y has {len(classes):,} classes in {M:,} rows. Give classes, not names or amounts.")
        if (counts == 1).any():
            log.warning("Only one row has the class %s. Is it mistyped?", listing(classes[counts == 1].tolist()))
        return labels


@dataclass(eq=False, repr=False)
class Classifier(ClassModel):
    """Classes from any regression `model`, such as PCR(3) or PLS(2).

    The model predicts a 0 or 1 for each class. A row goes to the class whose training predictions its own are
    nearest to, in Mahalanobis distance; taking the largest would miss a class that lies between two others.

    >>> from refpca import PLS
    >>> Classifier(PLS(1)).fit([[1], [2], [5], [6], [9], [10]], list("aabbcc")).predict([[5.5]]).tolist()
    ['b']
    """

    model: Regression
    _fewest_rows = 1

    def _fit(self, X: Matrix, y: Vector) -> None:
        if not isinstance(self.model, Regression):
            raise ValueError(f"Classifier needs a regression, such as PLS(2), but it was given {self.model!r}.")
        self.classes_, codes, counts = np.unique(y, return_inverse=True, return_counts=True)
        Y = np.eye(len(counts))[codes]
        self.model_ = self.model.fitted_copy(X, Y, self.header_)
        self.discriminants_ = []
        for Z in self.model_._predict_each(X):
            means = Y.T @ Z / counts[:, None]
            # The predictions sum to 1 and may fit perfectly, so the covariance needs a small floor to be inverted.
            within = eq.covariance_matrix(Z - means[codes]) if len(Z) > 1 else 0
            self.discriminants_.append(beyond.discriminant(means, within + 1e-8 * np.eye(len(counts)), counts / len(y)))

    def predict_proba(self, X: Any) -> Matrix:
        """Each row's probability of each class, if predictions scatter normally as they did in training."""
        rows = self.new_rows(X)
        W, bias = self.discriminants_[-1]
        return beyond.class_probabilities(self.model_.predict_matrix(rows) @ W + bias)

    def predict(self, X: Any) -> Vector:
        """The predicted class of each row, one of `classes_`."""
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def predict_each(self, X: Any) -> Matrix:
        """The predicted classes with 1, 2, ..., h components, from this one fit: (h, M)."""
        rows = self.new_rows(X)
        each = zip(self.model_._predict_each(rows), self.discriminants_)
        return self.classes_[np.array([(Z @ W + bias).argmax(axis=1) for Z, (W, bias) in each])]

    @property
    def n_components_(self) -> int:
        """How many components the regression used."""
        return self.model_.n_components_  # type: ignore[attr-defined]

    @property
    def takes_missing(self) -> bool:
        return self.model.takes_missing

    def with_components(self, h: int) -> "Classifier":
        return Classifier(self.model.with_components(h))

    def report(self) -> None:
        self.model_.report()


@dataclass(eq=False, repr=False)
class ShapeClassifier(Preprocessed, ClassModel):
    """One PCA for each class, in `models_`. A row goes to the class that reconstructs it best.

    The `model`'s steps and scale are calibrated once, on all classes, so that the errors are in the same units. A
    class with too few rows uses the components that it holds, and with none its model is just its one point.
    """

    model: PCA

    def _fit(self, X: Matrix, y: Vector) -> None:
        pca = self.model
        if not isinstance(pca, PCA) or pca.n_components is None:
            raise ValueError(f"ShapeClassifier needs a PCA of a few components, such as PCA(10), not {pca!r}.")
        self.preprocessor_, _ = calibrate(
            X, self.header_.names, pca.steps, pca.scale, pca.center, allow_missing=self.takes_missing
        )
        Xc, bare = self.preprocessor_.apply(X), replace(pca, steps=(), scale="none")
        self.classes_ = np.unique(y)
        self.models_ = [_shape_of(Xc.rows(y == label), bare) for label in self.classes_]
        if self.n_components_ < (fewest := pca.n_components if isinstance(pca.n_components, int) else 1):
            raise too_many_components(fewest, self.n_components_)
        if self.n_components_ >= self.preprocessor_.used.sum():
            raise ValueError("With a component for each of the feature(s), every class fits every row. Ask for fewer.")

    def errors(self, X: Any) -> Matrix:
        """Each row's Q under each class's model: (M, number of classes)."""
        rows = self.new_rows(X)
        refuse_bad_cells(rows, self.header_.names, allow_missing=self.takes_missing)
        Xc = self.preprocessor_.apply(rows).rows()
        return np.column_stack(
            [
                m.q(Xc) if isinstance(m, PCA) else beyond.q_statistic(np.nan_to_num(eq.center(Xc, m)))
                for m in self.models_
            ]
        )

    def predict(self, X: Any) -> Vector:
        """The predicted class of each row, one of `classes_`."""
        best = self.errors(X).argmin(axis=1)
        return self.classes_[best]

    @property
    def n_components_(self) -> int:
        """The most components that a class uses."""
        return max(self._sizes)

    @property
    def _sizes(self) -> list[int]:
        return [getattr(model, "n_components_", 0) for model in self.models_]

    def report(self) -> None:
        super().report()
        if isinstance(self.model.n_components, int) and (short := np.less(self._sizes, self.n_components_)).any():
            log.warning(
                "The rows of class %s hold fewer components, and use those.", listing(self.classes_[short].tolist())
            )

    @property
    def takes_missing(self) -> bool:
        return self.model.takes_missing

    def with_components(self, h: int) -> Estimator:
        return ShapeClassifier(self.model.with_components(h)) if h else Classifier(MeanResponse())


def _shape_of(rows: Matrix, pca: PCA) -> PCA | Vector:
    try:
        return pca.fitted_copy(rows)
    except RankError as error:
        return pca.with_components(error.rank).fitted_copy(rows) if error.rank else rows[0]
