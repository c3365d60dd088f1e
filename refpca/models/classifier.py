"""Predicting classes: by regression, as in the Lecture's iris scripts, or by the shape of each class."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from .. import equations as eq
from .._checks import Data, refuse_bad_cells
from .._estimator import Estimator
from .._names import listing
from .._notices import warn
from .._settings import RankError, is_whole, too_many_components
from .._targets import as_labels, check_same_kind, refuse_reordered_rows
from ..equations import beyond
from ..equations.notation import Matrix, Vector
from ..preprocessing.step import Step
from .discriminants import fit_discriminants
from .pca import PCA
from .pls import PLS
from .preprocessor import fills_missing, preprocess
from .refitting import refit
from .regression import MeanResponse, Regression
from .score_model import ScoreModel

C = TypeVar("C", bound="ClassModel")
FEW_CLASSES = 20  # so many are believed even if most of them have one row


class ClassModel(Estimator):
    kind = "classifier"
    classes_: Vector

    def fit(self: C, X: Data, y: Data | None = None) -> C:
        """Learn to predict the classes y from X. If this fails, an earlier fit stays whole."""
        super().fit(X, y)
        classes, counts = np.unique(np.asarray(y).astype(str), return_counts=True)
        if (counts == 1).any():
            warn("Only one row has the class %s. Is it mistyped?", listing(classes[counts == 1].tolist()))
        return self

    @property
    def n_components_(self) -> int:
        """How many components were used."""
        raise NotImplementedError

    def predict(self, X: Data) -> Vector:
        """The predicted class of each row, one of `classes_`."""
        raise NotImplementedError

    def predict_each(self, X: Data) -> Matrix:
        """`predict`, as the one row of a matrix."""
        return self.predict(X)[None]

    def score(self, X: Data, y: Data) -> float:
        """The share of rows whose class is predicted rightly."""
        refuse_reordered_rows(X, y)
        predicted = self.predict(X)
        check_same_kind(true := as_labels(y, len(predicted)), predicted)
        return float(np.mean(predicted == true))

    def _check_target(self, y: Data | None, M: int) -> Vector:
        labels = as_labels(y, M)
        if labels.dtype.kind == "f" and not (np.isfinite(labels) & (labels == labels.round())).all():
            raise ValueError("Unknown label type: y is continuous, not a set of classes. Use a regression.")
        classes = np.unique(labels)
        if len(classes) < 2:
            raise ValueError("y holds only one class, so there is nothing to tell apart. Give rows of two or more.")
        if len(classes) > max(FEW_CLASSES, M / 2):
            raise ValueError(f"y has {len(classes):,} classes in {M:,} rows. Give classes, not names or amounts.")
        return labels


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


@dataclass(eq=False, repr=False)
class ShapeClassifier(ClassModel):
    """One PCA for each class, in `models_`. A row goes to the class that reconstructs it best.

    The `model`'s steps and scale are calibrated once, on all classes, so that the errors are in the same units. A
    class with too few rows uses the components that it holds, and with none its model is just its mean.
    """

    model: PCA

    def _fit(self, X: Matrix, y: Vector) -> None:
        pca = self.model
        if not isinstance(pca, PCA) or pca.n_components is None:
            raise ValueError(f"ShapeClassifier needs a PCA of a few components, such as PCA(10), not {pca!r}.")
        skips_missing = pca.takes_missing and not fills_missing(pca.steps)
        self.preprocessor_ = preprocess(X, self.header_, pca.steps, pca.scale, pca.center, skips_missing)[0]
        Xc, bare = self.preprocessor_.apply(X), replace(pca, steps=(), scale="none")
        self.classes_ = np.unique(y)
        self.models_ = [_shape_of(Xc[y == label], bare) for label in self.classes_]
        if self.n_components_ < (fewest := pca.n_components if is_whole(pca.n_components) else 1):
            raise too_many_components(fewest, self.n_components_)
        if self.n_components_ >= self.preprocessor_.used.sum():
            raise ValueError("With a component for each of the feature(s), every class fits every row. Ask for fewer.")

    def errors(self, X: Data) -> Matrix:
        """Each row's Q under each class's model: (M, number of classes)."""
        rows = self.new_rows(X)
        refuse_bad_cells(rows, self.header_.names, allow_missing=self.takes_missing)
        Xc = self.preprocessor_.apply(rows)
        return np.column_stack([_q_under(shape, Xc) for shape in self.models_])

    def predict(self, X: Data) -> Vector:
        """The predicted class of each row, one of `classes_`."""
        best = self.errors(X).argmin(axis=1)
        return self.classes_[best]

    @property
    def n_components_(self) -> int:
        """The most components that a class uses."""
        return max(self._sizes)

    @property
    def steps_(self) -> list[Step]:
        """The fitted copies of the model's steps."""
        return self.preprocessor_.chain.steps

    @property
    def mean_(self) -> Vector:
        """What is subtracted from each row after the steps."""
        return self.preprocessor_.scaling.origin

    @property
    def scale_(self) -> Vector:
        """What each column is then divided by."""
        return self.preprocessor_.scaling.divisor

    @property
    def _sizes(self) -> list[int]:
        return [getattr(model, "n_components_", 0) for model in self.models_]

    def report(self) -> None:
        self.preprocessor_.report()
        if is_whole(self.model.n_components) and (short := np.less(self._sizes, self.n_components_)).any():
            warn("The rows of class %s hold fewer components, and use those.", listing(self.classes_[short].tolist()))

    @property
    def takes_missing(self) -> bool:
        return self.model.takes_missing

    def with_components(self, h: int) -> Estimator:
        return ShapeClassifier(self.model.with_components(h)) if h else Classifier(MeanResponse())


def _shape_of(rows: Matrix, pca: PCA) -> PCA | Vector:
    try:
        return refit(pca, rows)[0]
    except RankError:  # the class holds no component, so its mean is all that there is to it
        with np.errstate(invalid="ignore"):
            return np.nansum(rows, axis=0) / np.sum(~np.isnan(rows), axis=0)


def _q_under(shape: PCA | Vector, Xc: Matrix) -> Vector:
    return shape.q(Xc) if isinstance(shape, PCA) else beyond.q_statistic(np.nan_to_num(eq.center(Xc, shape)))
