"""Real data sets with their credit, and seeded simulators. Each returns a `Table` that any model takes as X."""

from .shipped import NAMES, Dataset, digits, fluorescence, iris, load, longley, path, smith, tecator, wine
from .simulated import Spectra, four_peaks, process

__all__ = [
    "NAMES",
    "Dataset",
    "Spectra",
    "digits",
    "fluorescence",
    "four_peaks",
    "iris",
    "load",
    "longley",
    "path",
    "process",
    "smith",
    "tecator",
    "wine",
]
