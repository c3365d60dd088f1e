"""refpca apply and refpca reconstruct, and the results that fit writes in the same way."""

from argparse import Namespace
from itertools import chain
from typing import Any

import numpy as np

from .. import validation
from .._checks import check_components
from .._names import find_columns, label_text, listing
from ..io.saved import load
from ..io.table import Table, counted
from ..io.writing import write_table
from ..models.coordinates import PrincipalCoordinates
from ..models.pca import PCA
from ..monitoring import Monitor
from ..preprocessing import Step
from . import inputs
from .outputs import Results, labels_beside, results
from .terminal import say


def apply(args: Namespace) -> None:
    with results(args) as out:
        model = _load(args.model)
        table = _read_for(model, args)
        if not isinstance(model, PCA | PrincipalCoordinates | Monitor | Step):
            return write_predictions(model, table, args.response, out, "These rows")
        inputs.refuse_options(args, "response", "needs a model that predicts one.")
        if isinstance(model, Step):
            return out.rows("preprocessed", model.transform, model, table, model.get_feature_names_out())
        write_scores(getattr(model, "pca_", model), args, table, out)
        if isinstance(model, Monitor):
            write_check(model, table, out)


def reconstruct(args: Namespace) -> None:
    with results(args) as out:
        model = _load(args.model)
        pca = getattr(model, "pca_", model)
        if not isinstance(pca, PCA):
            raise ValueError(f"{args.model} holds a {type(model).__name__}, and reconstruct needs a PCA. Fit one.")
        if args.fill:
            inputs.refuse_options(args, "keep remove", "does not go with --fill, which uses every component.")
        table, h = _read_for(pca, args), pca.n_components_
        chosen = {
            name: check_components(chain(*ranges), h, name)
            for name in ("keep", "remove")
            if (ranges := getattr(args, name))
        }
        names, steps = pca.header_.labels, pca.preprocessor_.chain
        columns = [names[n] for n in steps.columns_at("invertible")]
        out.rows(
            "reconstructed", pca.fill if args.fill else lambda X: pca.reconstruct(X, **chosen), pca, table, columns
        )
        gaps = np.isnan(pca.new_rows(table)).sum(axis=1) if args.fill else np.zeros(1)
        out.plot("reconstruction", "reconstruction", pca, table, int(gaps.argmax()), **chosen)
        done = f"Filled {counted(gaps.sum(), 'cell')}" if args.fill else f"Reconstructed {counted(len(table), 'row')}"
        say(f"{done}, in {pca.reconstruction_units_}.")


def _load(path: str) -> Any:
    model = load(path)
    return model.model if isinstance(model, validation.PCAEnsemble | validation.Selection) else model


def _read_for(model: Any, args: Namespace) -> Table:
    table, names = inputs.read(args), _fitted_of(model).header_.names
    if names is None or table.columns is None:
        say("Columns are matched by position, since the table or the model has no names for them.")
    elif names != table.columns:
        used = set(find_columns(names, table.columns, table.source))
        if unused := [name for n, name in enumerate(table.columns) if n not in used]:
            say("Not in the model, and left out:", listing(unused))
    return table


def _fitted_of(model: Any) -> Any:
    return model.model if isinstance(model, validation.RegressionEnsemble | validation.ClassifierEnsemble) else model


def write_scores(model: Any, args: Namespace, table: Table, out: Results) -> None:
    out.rows("scores", model.transform, model, table, model.get_feature_names_out())
    out.plot("scores", "scores", model, table, **inputs.colouring(args, table))


def write_check(monitor: Monitor, table: Table, out: Results, calibration: bool = False) -> None:
    say(check := monitor.check(table, calibration=calibration))
    if check.flagged.any():
        say(
            "Past a limit:",
            listing((table.row_name(m) for m in np.flatnonzero(check.flagged)), 12),
        )
    flags = {"past T2 limit": check.t2_exceeded, "past Q limit": check.q_exceeded}
    out.table("monitor", {"T2": check.t2, "Q": check.q} | flags, table.row_names)
    out.plot("t2-q", "t2_q", check, table.row_names)
    for statistic in ("t2", "q"):
        out.plot(f"{statistic}-chart", "control_chart", check, statistic)
        if len(rows := np.flatnonzero(getattr(check, f"{statistic}_exceeded"))):
            parts = getattr(monitor.pca_, f"{statistic}_contributions")(monitor.new_rows(table)[rows])
            names = monitor.pca_.variable_names_
            write_table(out.folder / f"{statistic}-contributions.csv", parts, names, map(table.row_name, rows))
            worst = int(getattr(check, statistic).argmax())
            out.plot(f"{statistic}-contributions", "contributions", monitor.pca_, table, worst, statistic)


def write_predictions(
    model: Any, table: Table, measured: list[str] | None, out: Results, what: str, prefix: str = ""
) -> None:
    """Predictions beside the table's labels and, where there are `measured` columns, how good they are."""
    predicted, fitted = model.predict(table), _fitted_of(model)
    if fitted.kind == "classifier":
        kind, values = (
            ("probability", model.predict_proba(table))
            if hasattr(model, "predict_proba")
            else ("Q", model.errors(table))
        )
        columns = {f"{kind} {label_text(label)}": column for label, column in zip(fitted.classes_.tolist(), values.T)}
        labels = {"predicted": predicted} | labels_beside(table, ["predicted", *columns])
        out.table(f"{prefix}predictions", columns, table.row_names, labels)
        if measured:
            y = inputs.response(table, measured, as_classes=True)
            say(f"{what}:", confusion := validation.confusion_matrix(y, predicted))
            out.plot(f"{prefix}confusion", "confusion", confusion)
        return
    Y_hat = predicted.reshape(len(table), -1)
    names = fitted.response_names_ or [f"y{k + 1}" for k in range(Y_hat.shape[1])]
    columns = {f"predicted {name}": column for name, column in zip(names, Y_hat.T)}
    if model is not fitted:
        for end, values in zip(("low", "high"), model.prediction_interval(table)):
            columns |= {f"{end} {name}": column for name, column in zip(names, values.reshape(Y_hat.shape).T)}
    out.table(f"{prefix}predictions", columns, table.row_names, labels_beside(table, columns))
    for name in measured or []:
        k = find_columns([name], names, "The model's prediction")[0] if len(names) > 1 else 0
        y, y_hat = inputs.response(table, [name]), Y_hat[:, k]
        scores = f"RMSE {validation.rmse(y, y_hat):.4g}" + (f", R2 {validation.r2(y, y_hat):.4f}" if np.ptp(y) else "")
        say(f"{what} ({len(table):,}), predicted {names[k]} against {name}: {scores}")
        out.plot(f"{prefix}predicted{f'-{k + 1}' * (len(names) > 1)}", "predicted", y, y_hat, label=name)
