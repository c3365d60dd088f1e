"""How well a model predicts, and from which variables."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ..equations import beyond
from ..models.regression import LinearRegression
from .arguments import column, held_out, index, require
from .marks import Marks
from .style import COLORS, GREY, legend, note, styled, whole_ticks
from .text import plain
from .variables import Variables, variables_of


def predicted(
    measured: Any, predicted: Any, *, test: Any = None, label: str | None = None, ax: Axes | None = None
) -> Axes:
    """Predicted against measured values of the one response called `label`, with the RMSE. `test` marks test rows."""
    y = column(measured, None, "measured", numbers=True)
    y_hat, is_test = column(predicted, len(y), "predicted", numbers=True), held_out(test, len(y))
    ax = styled(ax, *(f"{kind} {plain(label or '')}".strip() for kind in ("Measured", "Predicted")))
    parts = {"training ": ~is_test, "test ": is_test} if is_test.any() else {"": ~is_test}
    note(ax, "RMSE: " + ", ".join(f"{k}{beyond.rmse(y[m], y_hat[m]):.3g}" for k, m in parts.items() if m.any()))
    marks = Marks(ax, len(y), None, None, test)
    ends = [min(y.min(), y_hat.min()), max(y.max(), y_hat.max())]
    ax.plot(ends, ends, color=GREY, linewidth=1)
    marks.points(y[marks.shown], y_hat[marks.shown])
    return ax


def errors(result: Any, *, ax: Axes | None = None) -> Axes:
    """The error of `cross_validate` against the number of components, with its standard error and both choices."""
    from ..validation import CrossValidation

    require(result, CrossValidation, "the result of cross_validate")
    ax = styled(ax, "Number of components", f"Cross-validated {result.metric}")
    h, error = result.components, result.error
    entries: dict[str, Any] = {
        "error ± standard error": ax.errorbar(h, error, result.standard_error, color=COLORS[0], marker="o", ms=4),
        "no model": ax.axhline(result.baseline, color=GREY, linestyle="--"),
    }
    choices = {"least": result.best, "within one SE": result.one_standard_error}
    for (name, a), color, marker, size in zip(choices.items(), (COLORS[3], "black"), "os", (11, 15)):
        [entries[f"{name}: {a}"]] = ax.plot(a, error[h == a], marker, color=color, ms=size, mfc="none", mew=1.8)
    ax.set_ylim(bottom=0)
    whole_ticks(ax.xaxis)
    legend(ax, entries)
    return ax


def coefficients(
    model: Any, *, response: int = 0, axis: Any = None, confidence: float = 0.95, ax: Axes | None = None
) -> Axes:
    """A linear model's coefficients for the `response` with this index. A `bootstrap` of one adds intervals."""
    from ..validation import RegressionEnsemble

    ensemble = isinstance(model, RegressionEnsemble)
    full = require(model.model if ensemble else model, LinearRegression, "LeastSquares, PCR, PLS or their bootstrap")
    W = model.coef_.reshape(len(model.coef_), -1)
    k, variables, ax, bands = (
        index(response, W.shape[1], "response"),
        variables_of(full, axis, len(W)),
        styled(ax),
        None,
    )
    if ensemble:
        bands = model.coef_interval(confidence).reshape(1, 2, *W.shape)[..., k]
        note(ax, f"The average model, with {100 * confidence:g}% bootstrap intervals")
    if full.preprocessor_.chain.last_without("linear"):
        note(ax, f"On {full.coef_units_}")
    variables.draw(ax, {"": W[:, k]}, "Coefficient", bands)
    return ax


def importance(
    values: Any,
    names: Sequence[str] | None = None,
    *,
    axis: Any = None,
    label: str = "Importance",
    ax: Axes | None = None,
) -> Axes:
    """One value for each variable, such as its VIP or sensitivity: ranked bars, or a line for spectra."""
    values = column(values, None, "values", numbers=True)
    names = None if names is None else list(map(str, column(names, len(values), "names")))
    variables, ax = Variables(len(values), names, axis), styled(ax)
    variables.draw_largest(ax, values, plain(label, 32))
    return ax


def confusion(confusion: Any, *, ax: Axes | None = None) -> Axes:
    """The counts of a `confusion_matrix`, shaded. Past 20 classes some go unnamed, and a colour bar gives counts."""
    from ..validation import Confusion

    counts = require(confusion, Confusion, "the result of confusion_matrix").counts
    ax, K = styled(ax, "Predicted class", "True class"), len(counts)
    image = ax.imshow(counts, cmap="Blues", vmin=0)
    ticks = range(0, K, -(-K // 20))
    names, size = [plain(name, 16) for name in confusion.names[:: ticks.step]], min(11, 190 / len(ticks))
    slant: Any = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"} if len("".join(names)) > 32 else {}
    ax.set_xticks(ticks, names, fontsize=size, **slant)
    ax.set_yticks(ticks, names, fontsize=size)
    note(ax, f"{np.trace(counts):,} of {counts.sum():,} right ({confusion.accuracy:.1%})")
    if K > 20:
        ax.figure.colorbar(image, cax=ax.inset_axes((1.03, 0, 0.04, 1)), label="Rows")
        return ax
    size = min(13, 300 / (K * max(2, len(str(counts.max())))))
    for i, j in np.argwhere(counts):
        color = "white" if counts[i, j] > 0.6 * counts.max() else "black"
        ax.text(j, i, str(counts[i, j]), ha="center", va="center", color=color, fontsize=size)
    return ax
