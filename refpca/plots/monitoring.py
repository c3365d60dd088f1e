"""T² and Q against their limits, and the variables behind them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from .._checks import check_choice
from ..equations.notation import Vector
from ..models.pca import PCA
from .arguments import column, index, require, taken
from .marks import thinned
from .style import COLORS, legend, styled, whole_ticks
from .text import Labels
from .variables import variables_of

STATISTICS = {"t2": "T²", "q": "Q"}
LIMIT: dict[str, Any] = {"color": "black", "linestyle": "--", "linewidth": 1.2}


def control_chart(check: Any, statistic: str = "q", *, ax: Axes | None = None) -> Axes:
    """The "q" or "t2" of each row in turn, from `Monitor.check`, against its limit."""
    check_choice(statistic, "statistic", STATISTICS)
    values, limit = getattr(checked(check), statistic), getattr(check, f"{statistic}_limit")
    ax = styled(ax, "Row number", STATISTICS[statistic])
    entries = _points(ax, np.arange(1, len(values) + 1), values, values / limit)
    legend(ax, entries | {"limit": ax.axhline(limit, **LIMIT)})
    ax.set_yscale(_scale(values, limit))
    whole_ticks(ax.xaxis)
    return ax


def t2_q(check: Any, names: Sequence[str] | None = None, *, ax: Axes | None = None) -> Axes:
    """Q against T², with both limits. The five rows furthest past a limit are labelled, by `names` or by number."""
    t2, q = checked(check).t2, check.q
    labels = np.arange(1, len(q) + 1) if names is None else column(names, len(q), "names")
    ax = styled(ax, "T²: distance within the model", "Q: distance from the model")
    excess = np.maximum(t2 / check.t2_limit, q / check.q_limit)
    legend(ax, _points(ax, t2, q, excess) | {"limits": ax.axhline(check.q_limit, **LIMIT)})
    ax.axvline(check.t2_limit, **LIMIT)
    ax.set(xscale=_scale(t2, check.t2_limit), yscale=_scale(q, check.q_limit))
    worst = [m for m in np.argsort(-excess)[:5] if excess[m] > 1]
    Labels(ax, np.column_stack([t2[worst], q[worst]]), labels[worst].tolist(), np.zeros(len(worst)))
    return ax


def contributions(
    pca: PCA, X: Any, row: int = 0, statistic: str = "q", *, axis: Any = None, ax: Axes | None = None
) -> Axes:
    """Each variable's part of the "q" or "t2" of the row of X with this index."""
    check_choice(statistic, "statistic", STATISTICS)
    rows = require(pca, PCA, "a PCA, such as `monitor.pca_`").new_rows(X)
    row = index(row, len(rows), "row")
    parts = getattr(pca, f"{statistic}_contributions")(taken(pca, rows, [row]))[0]
    variables, ax = variables_of(pca, axis, len(parts)), styled(ax)
    variables.draw_largest(ax, parts, f"Contribution to {STATISTICS[statistic]} of row {row + 1:,}")
    return ax


def checked(check: Any) -> Any:
    from ..monitoring import Check

    return require(check, Check, "the result of Monitor.check")


def _points(ax: Axes, x: Vector, y: Vector, excess: Vector) -> dict[str, Any]:
    """Draw the rows, and return their legend. `excess` is each row's statistic over its limit."""
    shown = thinned(ax, len(x), always=np.argsort(excess)[-100:], why=" but with the worst 100")
    size, entries = float(np.clip(80 / np.sqrt(len(shown)), 2, 6)), {}
    for name, past, marker, color in (("within", False, "o", COLORS[0]), ("past a limit", True, "^", COLORS[3])):
        rows = shown[(excess[shown] > 1) == past]
        count = np.count_nonzero((excess > 1) == past)
        ax.plot(x[rows], y[rows], marker, color=color, ms=size + past, mew=0)
        entries[f"{name}: {count:,}"] = Line2D([], [], marker=marker, color=color, linestyle="none")
    return entries


def _scale(values: Vector, limit: float) -> Any:
    """Logarithmic when one gross outlier would flatten the rest."""
    return "log" if values.max() > 20 * limit and values.min() > 0 else "linear"
