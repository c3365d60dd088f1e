"""What all models and steps share: settings, fitting, matching new data, and scikit-learn's protocol."""

import dataclasses
import logging
import sys
from collections.abc import Callable, Iterable
from typing import Any, ClassVar, TypeVar

import numpy as np

from ._checks import (
    Header,
    Names,
    RankError,
    as_array,
    as_matrix,
    check_choice,
    column_names,
    has_missing,
    refuse_empty_columns,
)
from ._display import Displayed, Summary
from ._names import find_columns
from .equations.notation import Matrix, Vector

log = logging.getLogger("refpca")
Progress = Callable[[Any], Iterable[Any]] | None  # wraps a sized iterable, as tqdm does
E = TypeVar("E", bound="Estimator")


class NotFittedError(ValueError, AttributeError):
    """A model was used before `fit`."""


class Estimator(Displayed):
    """Subclasses are dataclasses of their settings. What `_fit` learns goes in attributes that end in "_"."""

    __dataclass_fields__: ClassVar[dict[str, Any]]
    kind: ClassVar[str | None] = None  # "regressor" or "classifier", for scikit-learn
    _fewest_rows: ClassVar[int] = 2

    def fit(self: E, X: Any, y: Any = None) -> E:
        """Learn from X, one sample a row. If this fails, an earlier fit stays whole."""
        fitted = self.fitted_copy(*self.checked(X, y))
        for name in vars(self).keys() - vars(fitted).keys():
            if name.endswith("_"):
                delattr(self, name)
        vars(self).update(vars(fitted))
        self.report()
        return self

    def checked(self, X: Any, y: Any = None) -> tuple[Matrix, Any, Header]:
        """Training input through the gate: the arguments of `fitted_copy`."""
        names = column_names(X)
        matrix = as_matrix(X, names=names)
        if self.takes_missing and has_missing(matrix):
            refuse_empty_columns(~np.isnan(matrix), names)
        return matrix, self._check_target(y, len(matrix)), Header(matrix.shape[1], names)

    def fitted_copy(self: E, X: Matrix, y: Any = None, header: Header | None = None) -> E:
        """A fitted copy, from input that has passed the gate. It logs nothing, so folds use it too."""
        if len(X) < self._fewest_rows:
            raise RankError("X has only one row (1 sample), so nothing varies. Give at least 2 rows.")
        copy = type(self)(**{name: getattr(self, name) for name in self.__dataclass_fields__})
        copy.n_features_in_ = X.shape[1]
        if header is not None and header.names is not None:
            copy.feature_names_in_ = np.array(header.names, dtype=object)
        copy._fit(X, y)
        return copy

    def _fit(self, X: Matrix, y: Any) -> None:
        raise NotImplementedError

    def _check_target(self, y: Any, M: int) -> Any:
        return None

    def report(self) -> None:
        """Log what the user should know about the fit."""

    n_features_in_: int
    feature_names_in_: Vector

    @property
    def header_(self) -> Header:
        """The columns of the training table."""
        names = self.feature_names_in_.tolist() if hasattr(self, "feature_names_in_") else None
        return Header(self.n_features_in_, names)

    @property
    def takes_missing(self) -> bool:
        return False

    def require_fit(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call fit first.")

    def new_rows(self, X: Any) -> Matrix:
        """New data with its columns in the order of the fit. A vector is one row."""
        self.require_fit()
        return matched_rows(X, self.header_.names, self.n_features_in_, type(self).__name__)

    def describe(self) -> str:
        """The call that would make this estimator, with its size and the settings that are not the defaults."""
        shown = {field: _brief(getattr(self, field.name)) for field in dataclasses.fields(self)}
        settings = [
            f"{field.name}={text}"
            for field, text in shown.items()
            if text != _brief(field.default) or (field.name == "n_components" and text != "None")
        ]
        return f"{type(self).__name__}({', '.join(settings)})"

    def _summary(self) -> Summary:
        return self._fit_summary() if self.__sklearn_is_fitted__() else Summary(self.describe())

    def _fit_summary(self) -> Summary:
        return Summary(self.describe())

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The settings, and with `deep` those of an inner model as `model__name`."""
        settings = {name: getattr(self, name) for name in self.__dataclass_fields__}
        for name, value in list(settings.items()):
            if deep and isinstance(value, Estimator):
                settings |= {f"{name}__{key}": inner for key, inner in value.get_params().items()}
        return settings

    def set_params(self: E, **settings: Any) -> E:
        """Change settings, for the next `fit`."""
        for key in sorted(settings):
            name, _, inner = key.partition("__")
            check_choice(name, "setting", self.__dataclass_fields__)
            if inner:
                getattr(self, name).set_params(**{inner: settings[key]})
            else:
                setattr(self, name, settings[key])
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "n_features_in_")

    def __sklearn_tags__(self) -> Any:
        from sklearn import utils  # only scikit-learn calls this method

        return utils.Tags(
            estimator_type=self.kind,
            target_tags=utils.TargetTags(required=bool(self.kind), multi_output=self.kind == "regressor"),
            input_tags=utils.InputTags(allow_nan=self.takes_missing),
            transformer_tags=utils.TransformerTags() if isinstance(self, Transformer) else None,
            regressor_tags=utils.RegressorTags() if self.kind == "regressor" else None,
            classifier_tags=utils.ClassifierTags() if self.kind == "classifier" else None,
        )


class Transformer(Estimator):
    """An estimator that turns rows into other rows."""

    def transform(self, X: Any) -> Any:
        """Apply what was learned to any rows. Named columns are matched by name."""
        result = self._transform(self.new_rows(X))
        container = self._container()
        if container == "default":
            return result
        library, names = __import__(container), list(self.get_feature_names_out())
        if container == "polars":
            return library.DataFrame(result, schema=names, orient="row")
        return library.DataFrame(result, columns=names, index=X.index if isinstance(X, library.DataFrame) else None)

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        """`fit`, then `transform` the same rows."""
        return self.fit(X, y).transform(X)

    def get_feature_names_out(self, input_features: Any = None) -> Vector:
        """Names for the columns that `transform` returns."""
        self.require_fit()
        names = list(input_features) if input_features is not None else self.header_.labels
        if len(names) != self.n_features_in_:
            raise ValueError(f"input_features should have length equal to {self.n_features_in_}, not {len(names)}.")
        return np.array(self._names_out(names), dtype=object)

    def set_output(self: E, *, transform: str | None = None) -> E:
        """Make `transform` return a "pandas" or "polars" data frame, or by "default" an array."""
        if transform is not None:
            check_choice(transform, "transform", ("default", "pandas", "polars"))
            vars(self)["_sklearn_output_config"] = {"transform": transform}  # the name that clone carries over
        return self

    def _container(self) -> str:
        sklearn = sys.modules.get("sklearn")
        chosen = vars(self).get("_sklearn_output_config", {}).get("transform")
        return chosen or (sklearn.get_config()["transform_output"] if sklearn else "default")

    def _transform(self, X: Matrix) -> Matrix:
        raise NotImplementedError

    def _names_out(self, names: list[str]) -> list[str]:
        return names


def matched_rows(X: Any, names: Names, width: int, model: str, what: str = "X") -> Matrix:
    """X as a matrix of `width` columns, picked by name when both it and the model have names."""
    given, array = column_names(X), as_array(X, what)
    if array.ndim == 1:
        is_column = width == 1 and (given is None or names is None or names[0] not in given)
        array, given = (array[:, None], None) if is_column else (array[None, :], given)
    if names is not None and given is not None and given != names and array.ndim == 2:
        array = array[:, find_columns(names, given, "The new data" if what == "X" else what)]
    matrix = as_matrix(array, what, names if array.shape[-1:] == (width,) else None)
    if matrix.shape[1] != width:
        raise ValueError(
            f"{what} has {matrix.shape[1]} features, but {model} is expecting {width} features as input. "
            "Give the same columns as the fit had, with one sample a row."
        )
    return matrix


def _brief(value: Any) -> str:
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, Estimator):
        return value.describe()
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_brief, value))}]" if len(value) <= 6 else f"<{len(value)} values>"
    return f"<{' x '.join(map(str, value.shape))} values>" if getattr(value, "shape", ()) else repr(value)
