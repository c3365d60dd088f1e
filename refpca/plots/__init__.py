"""Plots. Each takes `ax=None` and returns the axes; none calls `show` or changes matplotlib's global style."""

from .components import component_counts, loadings, scree
from .layers import network
from .monitoring import contributions, control_chart, t2_q
from .predictions import coefficients, confusion, errors, importance, predicted
from .rows import reconstruction, spectra
from .samples import biplot, pharma, scores
from .style import COLORS, panels, save

__all__ = [
    "COLORS",
    "biplot",
    "coefficients",
    "component_counts",
    "confusion",
    "contributions",
    "control_chart",
    "errors",
    "importance",
    "loadings",
    "network",
    "panels",
    "pharma",
    "predicted",
    "reconstruction",
    "save",
    "scores",
    "scree",
    "spectra",
    "t2_q",
]
