"""Principal component analysis, its preprocessing and regression on it, written to be read beside the equations."""

from typing import TYPE_CHECKING

from ._lazy import first_use

if TYPE_CHECKING:
    from . import datasets, equations, plots, preprocessing, teaching, validation
    from .io.reading import read_table
    from .io.saved import load, save
    from .io.table import Table
    from .io.writing import write_table
    from .models.classifier import Classifier
    from .models.coordinates import PrincipalCoordinates
    from .models.kernel_pls import KernelPLS
    from .models.least_squares import LeastSquares
    from .models.network import Network
    from .models.pca import PCA
    from .models.pcr import PCR
    from .models.pls import PLS
    from .models.shape_classifier import ShapeClassifier
    from .monitoring import Monitor
    from .teaching import explain
    from .validation import bootstrap, count_components, cross_validate, select_features, split

__version__ = "0.2.0"

_HOMES = {
    **{name: name for name in ("datasets", "equations", "plots", "preprocessing", "teaching", "validation")},
    "PCA": "models.pca",
    "PrincipalCoordinates": "models.coordinates",
    "LeastSquares": "models.least_squares",
    "PCR": "models.pcr",
    "PLS": "models.pls",
    "KernelPLS": "models.kernel_pls",
    "Network": "models.network",
    "Classifier": "models.classifier",
    "ShapeClassifier": "models.shape_classifier",
    "read_table": "io.reading",
    "write_table": "io.writing",
    "Table": "io.table",
    "load": "io.saved",
    "save": "io.saved",
    "Monitor": "monitoring",
    "explain": "teaching",
    **dict.fromkeys(["bootstrap", "count_components", "cross_validate", "select_features", "split"], "validation"),
}
# Written out, because type checkers do not run the code.
__all__ = [
    "Classifier",
    "KernelPLS",
    "LeastSquares",
    "Monitor",
    "Network",
    "PCA",
    "PCR",
    "PLS",
    "PrincipalCoordinates",
    "ShapeClassifier",
    "Table",
    "bootstrap",
    "count_components",
    "cross_validate",
    "datasets",
    "equations",
    "explain",
    "load",
    "plots",
    "preprocessing",
    "read_table",
    "save",
    "select_features",
    "split",
    "teaching",
    "validation",
    "write_table",
]


def __getattr__(name: str) -> object:
    return first_use(__name__, name, _HOMES)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
