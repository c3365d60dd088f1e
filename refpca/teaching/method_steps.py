"""The steps that NIPALS and PCR add to a worked example."""

from itertools import groupby, islice, takewhile
from typing import Any

import numpy as np

from .. import equations as eq
from .._checks import as_response, column_names
from ..equations import beyond
from ..io.table import counted
from ..models.pcr import PCR
from .document import Block
from .formulas import formula_of
from .grids import MOST_ROWS, ShownMatrix, axis, named
from .pca_steps import UNIT, Example, Section

MOST_FOLLOWED = 3  # components
MOST_ITERATIONS, MOST_CELL_VISITS = 5000, 2 * 10**7


def nipals(e: Example) -> list[Section]:
    """The first components' iterations, as far as they are quick to follow, and then what the fit finds."""
    budget = min(MOST_ITERATIONS, max(4, MOST_CELL_VISITS // e.X.size))
    states = takewhile(lambda state: state.component <= MOST_FOLLOWED, islice(e.model.watch_nipals(e.X), budget))
    n, E = e.variables.shown, e.Xc
    steps: list[Section] = [
        (
            "The iteration",
            [
                "E starts as Xc, and t as a fixed mix of its columns. Repeat until p stops changing:",
                formula_of(beyond.nipals_step_with_missing if e.model.n_missing_ else eq.nipals_step),
                formula_of(eq.score_variance),
                "Then take the component out, and start again for the next:",
                formula_of(eq.deflate),
            ],
        )
    ]
    for a, run in groupby(states, lambda state: state.component):
        history = []
        for last in run:
            history.append([*last.p[n], last.eigenvalue, last.change])
        sign = np.copysign(1, last.p @ e.P[:, a - 1])  # the same run, from the start that ends at the fit's sign
        down = axis(len(history), most=MOST_ROWS)
        values = np.array(history)[down.shown]
        values[:, :-2] *= sign
        size = np.column_stack([np.full((len(values), len(n)), UNIT), values[:, -2], 100 * values[:, -1] + 1e-12])
        across = named(*e.variables.labels, "eigenvalue", "change in p")
        title = "The loading p after each iteration" + (", for some variables" if len(n) < len(e.P) else "")
        blocks: list[Block] = [ShownMatrix(title, values, down, across, size)]
        if not last.converged:
            blocks.append(f"It goes on past iteration {last.iteration:,}. The result below is where it ends.")
        else:
            blocks.append(f"It has converged after {counted(last.iteration, 'iteration')}.")
            E = eq.deflate(E, last.t[e.samples.shown], last.p[n])
            if a < e.h:
                blocks.append(e.by_sample(f"E without PC{a}", E, e.size, f"E without PC{a}"))
        steps.append((f"Component {a}", blocks))
    return [*steps, ("All the components", e.components())]


def regression(e: Example, pcr: PCR, y: Any) -> list[Section]:
    """Explicit and implicit PCR, and the fitted responses."""
    Y = as_response(y, len(e.X)).reshape(len(e.X), -1)
    K = Y.shape[1]
    names = ["y"] if np.ndim(y) == 1 else column_names(y) or [f"y{k + 1}" for k in range(K)]
    responses = axis(K, names)
    k, a, n = responses.shown, e.kept.shown, e.variables.shown
    spread = beyond.rmse(Y, pcr.y_mean_)[k]
    b, w, coef = pcr.score_coefficients_, pcr.scaled_coefficients_, pcr.coefficients_.reshape(-1, K)

    def per_response(title: str, label: str, values: Any, size: Any) -> ShownMatrix:
        return ShownMatrix(title, np.atleast_1d(values)[None, k], named(label), responses, size)

    def weights(title: str, values: Any, rows: Any, shown: Any) -> ShownMatrix:
        values = values[np.ix_(shown, k)]
        return ShownMatrix(
            title, values, rows, responses, np.maximum(np.abs(values), 1e-9 * np.abs(values).max(axis=0))
        )

    explicit: list[Block] = [
        formula_of(eq.score_coefficients),
        *(["Here y is the response less its mean."] if pcr.center else []),
        per_response("Mean response", "mean", pcr.y_mean_, spread),
        weights("Coefficients b, on the scores", b, e.kept, a),
    ]
    implicit: list[Block] = [formula_of(eq.implicit_coefficients), weights("Coefficients w", w, e.variables, n)]
    if e.is_scaled:
        implicit.append(weights("Coefficients in the units of X, which are w / s", coef, e.variables, n))
    implicit.append(per_response("Intercept, in the units of X", "intercept", pcr.intercept_, spread))
    Y_hat = eq.explicit_prediction(e.T, b, pcr.y_mean_)
    error = beyond.rmse(Y, pcr.predict(e.X).reshape(Y.shape))
    fitted: list[Block] = [
        formula_of(eq.explicit_prediction),
        ShownMatrix(
            "Responses and their predictions",
            np.stack([Y[e.samples.shown, 0], Y_hat[:, 0]], axis=1),
            e.samples,
            named(responses.labels[0], "predicted"),
            spread[0],
        ),
        formula_of(beyond.rmse),
        per_response("Error on these training samples", "RMSE", error, np.maximum(error[k], 1e-4 * spread)),
    ]
    return [("Explicit regression", explicit), ("Implicit regression", implicit), ("Predictions", fitted)]
