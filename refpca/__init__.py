"""Principal component analysis, its preprocessing and regression on it, written to be read beside the equations."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from . import equations, preprocessing
from .models.classifier import Classifier, ShapeClassifier
from .models.coordinates import PrincipalCoordinates
from .models.kernel_pls import KernelPLS
from .models.least_squares import LeastSquares
from .models.network import Network
from .models.pca import PCA
from .models.pcr import PCR
from .models.pls import PLS

if TYPE_CHECKING:
    from . import datasets, plots, teaching, validation
    from .io.reading import read_table
    from .io.saved import load, save
    from .io.table import Table
    from .io.writing import write_table
    from .monitoring import Monitor
    from .teaching import explain
    from .validation import bootstrap, count_components, cross_validate, select_features, split

__version__ = "0.1.0"

# Imported on first use, so that a fit loads neither matplotlib nor the file formats.
_PACKAGES = ("datasets", "plots", "teaching", "validation")
_HOMES = {
    "read_table": "io.reading",
    "write_table": "io.writing",
    "Table": "io.table",
    "load": "io.saved",
    "save": "io.saved",
    "Monitor": "monitoring",
    "explain": "teaching",
    **dict.fromkeys(["bootstrap", "count_components", "cross_validate", "select_features", "split"], "validation"),
}
__all__ = [
    "PCA",
    "PCR",
    "PLS",
    "Classifier",
    "KernelPLS",
    "LeastSquares",
    "Monitor",
    "Network",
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


def __getattr__(name: str) -> Any:
    if name in _PACKAGES:
        return import_module(f".{name}", __name__)
    if name in _HOMES:
        return getattr(import_module(f".{_HOMES[name]}", __name__), name)
    raise AttributeError(f"module 'refpca' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
