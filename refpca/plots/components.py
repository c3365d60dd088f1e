"""The components of a PCA: how large they are, what they look like, and how many to keep."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from .._checks import check_components
from ..equations import beyond
from ..models.coordinates import PrincipalCoordinates
from ..models.pca import PCA
from .arguments import require
from .style import COLORS, MARKERS, legend, note, styled, whole_ticks
from .variables import variables_of

MOST_COMPONENTS = 30


def component_label(pca: Any, a: int) -> str:
    """PC1 (72.9%)"""
    share = pca.explained_variance_ratio_[a - 1]
    return f"PC{a} ({share:.1%})" if share >= 0.0005 else f"PC{a} (<0.1%)"


def scree(pca: PCA | PrincipalCoordinates, *, ax: Axes | None = None) -> Axes:
    """Each component's share of the variance, and the running total."""
    shares = 100 * require(pca, PCA | PrincipalCoordinates, "a PCA or PrincipalCoordinates").explained_variance_ratio_
    ax = styled(ax, "Component", "Share of the variance (%)")
    if len(shares) > MOST_COMPONENTS:
        note(ax, f"The first {MOST_COMPONENTS} of {len(shares):,} components")
    shares = shares[:MOST_COMPONENTS]
    a = np.arange(1, len(shares) + 1)
    bars, [total] = ax.bar(a, shares, color=COLORS[0]), ax.plot(a, shares.cumsum(), "o-", color=COLORS[1], ms=5)
    ax.set(xlim=(0.3, len(a) + 0.7), ylim=(0, 104))
    whole_ticks(ax.xaxis)
    legend(ax, {"each": bars, "running total": total})
    return ax


def loadings(
    pca: Any,
    components: Iterable[int] | None = None,
    *,
    axis: Any = None,
    weighted: bool = False,
    confidence: float = 0.95,
    ax: Axes | None = None,
) -> Axes:
    """The loadings of these `components`, by default the first three: bars for named variables, lines for spectra.

    :param pca: a fitted PCA, or its `bootstrap`, which adds intervals of this `confidence`.
    :param axis: the wavelength of each column of X. Column names that are numbers give it too.
    :param weighted: draw p√λ, which shows each component at its size in the data.
    """
    ensemble = pca if hasattr(pca, "loading_interval") else None
    pca = require(ensemble.model if ensemble else pca, PCA, "a PCA or its bootstrap")
    h = pca.n_components_
    chosen = check_components(range(1, min(h, 3) + 1) if components is None else components, h, "components")
    if not chosen:
        raise ValueError("`components` is empty. List at least one, such as [1].")
    chosen = list(dict.fromkeys(chosen))
    P = beyond.unwhiten(pca.loadings_, pca.eigenvalues_) if weighted else pca.loadings_
    variables, ax, bands = variables_of(pca, axis, len(P)), styled(ax), None
    if ensemble:
        if weighted:
            ensemble = replace(ensemble, loadings=beyond.unwhiten(ensemble.loadings, ensemble.eigenvalues[:, None]))
        bands = ensemble.loading_interval(confidence).transpose(2, 0, 1)[np.subtract(chosen, 1)]
        note(ax, f"With {100 * confidence:g}% bootstrap intervals")
    series = {component_label(pca, a): P[:, a - 1] for a in chosen}
    variables.draw(ax, series, "Loading × √eigenvalue" if weighted else "Loading", bands)
    return ax


def component_counts(counts: Any, *, ax: Axes | None = None) -> Axes:
    """The eigenvalues against what each rule of `count_components` asks of them, with the number that it keeps."""
    from ..validation import ComponentCounts

    require(counts, ComponentCounts, "the result of count_components")
    ax = styled(ax, "Component", "Eigenvalue")
    kept = [counts.kaiser, counts.broken_stick, counts.parallel_analysis]
    others = {f"{counts.wanted_share:.0%} of variance": counts.share, "cross-validation": counts.cross_validation}
    a = np.arange(1, min(len(counts.eigenvalues), max(15, max(*kept, *others.values()) + 3)) + 1)
    entries: dict[str, Any] = {"eigenvalues": ax.plot(a, counts.eigenvalues[: len(a)], "o-", color="black", ms=4)[0]}
    for (rule, limit), h, color, marker in zip(counts.thresholds.items(), kept, COLORS, MARKERS[1:]):
        [entries[f"{rule}: {h}"]] = ax.plot(a, limit[: len(a)], color=color, marker=marker, ms=4, markevery=0.1)
    for (rule, h), color, dashes in zip(others.items(), COLORS[3:], ("--", ":")):
        entries[f"{rule}: {h}"] = ax.axvline(h + 0.5, color=color, linestyle=dashes, linewidth=2)
    ax.set_yscale("log")
    whole_ticks(ax.xaxis)
    legend(ax, entries, "Components kept")
    return ax
