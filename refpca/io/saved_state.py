"""A model as plain data: a JSON tree and the arrays that it names. docs/saved-models.md describes both."""

from typing import Any

import numpy as np

from .. import preprocessing, validation
from .._checks import as_matrix, column_names
from ..equations.notation import Matrix
from ..models.classifier import Classifier, ShapeClassifier
from ..models.coordinates import PrincipalCoordinates
from ..models.kernel_pls import KernelPLS
from ..models.least_squares import LeastSquares
from ..models.network import Network
from ..models.pca import PCA
from ..models.pcr import PCR
from ..models.pls import PLS
from ..models.regression import MeanResponse
from ..monitoring import Monitor
from ..preprocessing.preprocessor import Preprocessor
from ..preprocessing.step import Chain
from .table import Table

MODELS = (
    *(PCA, PrincipalCoordinates, Monitor, LeastSquares, PCR, PLS, KernelPLS, Network, Classifier, ShapeClassifier),
    *(validation.RegressionEnsemble, validation.ClassifierEnsemble, validation.PCAEnsemble, validation.Selection),
    *(getattr(preprocessing, name) for name in preprocessing.__all__ if name not in ("Step", "scale")),
)
# The only classes that loading can build.
CLASSES = {kind.__name__: kind for kind in (*MODELS, MeanResponse, Preprocessor, Chain)}


def to_tree(value: Any, arrays: dict[str, Matrix], place: str = "model") -> Any:
    """`value` as JSON data. Its arrays go into `arrays`, each under its place in the model."""
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, list | tuple | range):
        items = [to_tree(item, arrays, f"{place}.{i}") for i, item in enumerate(value)]
        return {"tuple": items} if isinstance(value, tuple) else items
    if isinstance(value, dict):
        return {"dict": {name: to_tree(item, arrays, f"{place}.{name}") for name, item in value.items()}}
    if type(value) in CLASSES.values():
        return {"class": type(value).__name__, "state": to_tree(vars(value), arrays, place)["dict"]}
    if hasattr(value, "columns") and hasattr(value, "__array__"):  # blanks, given as a table or a data frame
        return {"table": to_tree(as_matrix(value), arrays, place), "columns": column_names(value)}
    if not hasattr(value, "__array__"):
        raise ValueError(f"{place} is a {type(value).__name__}, which is not one of refpca's own and cannot be saved.")
    array = np.asarray(value)
    if array.dtype == object:
        return {"objects": to_tree(array.tolist(), arrays, place)}
    arrays[place] = array
    return {"array": place}


def from_tree(tree: Any, arrays: dict[str, Matrix]) -> Any:
    """The inverse of `to_tree`. It calls no constructor and nothing that the tree names."""
    match tree:
        case list():
            return [from_tree(item, arrays) for item in tree]
        case {"tuple": list(items)}:
            return tuple(from_tree(items, arrays))
        case {"dict": dict(items)}:
            return {name: from_tree(item, arrays) for name, item in items.items()}
        case {"class": str(name), "state": state} if name in CLASSES:
            built = object.__new__(CLASSES[name])
            vars(built).update(from_tree({"dict": state}, arrays))
            return built
        case {"table": values, "columns": columns}:
            return Table(from_tree(values, arrays), columns)
        case {"objects": list(items)}:
            return np.array(items, dtype=object)
        case {"array": str(place)}:
            return arrays[place]
        case dict():
            raise ValueError(f"it holds something that refpca does not build: {str(tree)[:60]}")
    return tree
