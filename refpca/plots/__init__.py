"""Plots. Each takes `ax=None` and returns the axes; none calls `show` or changes matplotlib's global style."""

from .circle import correlation_circle
from .components import component_counts, loadings, scree
from .frame import panels
from .influence import coefficients, importance
from .layers import network
from .monitoring import contributions, control_chart, t2_q
from .predictions import confusion, errors, predicted, residuals
from .rows import reconstruction, spectra
from .samples import biplot, pharma, scores
from .saving import save
from .style import COLORS

__all__ = [
    "COLORS",
    "biplot",
    "coefficients",
    "component_counts",
    "confusion",
    "contributions",
    "control_chart",
    "correlation_circle",
    "errors",
    "importance",
    "loadings",
    "network",
    "panels",
    "pharma",
    "predicted",
    "reconstruction",
    "residuals",
    "save",
    "scores",
    "scree",
    "spectra",
    "t2_q",
]
