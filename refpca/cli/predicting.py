"""refpca fit --response: split, cross-validate, select, fit and bootstrap a regression or a classifier."""

import os
import re
from argparse import Namespace
from dataclasses import replace
from typing import Any

import numpy as np

from .. import validation
from .._checks import refuse_bad_cells
from .._names import label_text
from ..equations.notation import Vector
from ..io.saved import save
from ..io.table import Table
from ..models.classifier import Classifier, ShapeClassifier
from ..models.kernel_pls import KernelPLS
from ..models.least_squares import LeastSquares
from ..models.pca import PCA
from ..models.pcr import PCR
from ..models.pls import PLS
from ..validation.resampling import fit_at_most
from . import inputs
from .applying import write_predictions
from .outputs import Results, results
from .terminal import progress, say

METHODS = {"ols": LeastSquares, "pcr": PCR, "pls": PLS, "kernel-pls": KernelPLS, "shape": PCA}
MOST_TRIED = 20  # components, when cross-validation chooses and no number is given


def fit_regression(args: Namespace) -> None:
    with results(args) as out:
        train, test = _training_and_test(args)
        y, groups = inputs.response(train, args.response, args.classes), _groups(args, train)
        model = _model(args, y)
        resampling = {"groups": groups, "random_state": args.seed}
        undecided = args.components is None and args.method != "ols"
        if undecided or args.cv is not None or args.choose:
            model = _cross_validated(args, model, train, y, undecided, resampling, out)
        if args.select:
            selection = validation.select_features(
                model, train, y, ranking=args.select, folds=args.cv or 5, progress=progress("Selecting"), **resampling
            )
            say(selection)
            model = selection.model
        say("Fitted", model.fit(train, y).describe())
        if isinstance(args.components, float):
            say("Components kept:", model.n_components_)
        model.response_names_ = args.response
        final = model
        if args.bootstrap is not None:
            final = validation.bootstrap(
                model, train, y, n_resamples=args.bootstrap, progress=progress("Bootstrap"), **resampling
            )
            final.model.response_names_ = args.response
            say(final)
        save(final, out.folder / "model.npz")
        write_predictions(final, train, args.response, out, "Training rows")
        if test is not None:
            write_predictions(final, test, args.response, out, "Test rows", "test-")
        if getattr(model, "has_coefficients", False):
            _write_coefficients(model, final, train, out)
        if args.method not in ("ols", "shape") and y.ndim == 1:
            held_out = () if test is None else (test, inputs.response(test, args.response, args.classes))
            out.plot("scores", "pharma", model, train, y, *held_out, label=args.response[0])


def _model(args: Namespace, y: Any) -> Any:
    method = args.method or "pls"
    inputs.refuse_options(args, "whiten", "does not change a prediction. Leave it out.")
    model = inputs.build(METHODS[method], args, f"--method {method}")
    if args.kernel != "polynomial":
        inputs.refuse_options(args, "degree", "needs --kernel polynomial.")
    if args.kernel == "linear":
        inputs.refuse_options(args, "width", "does not change a linear kernel. Leave it out.")
    if _has_classes(args, y):
        inputs.refuse_options(args, "select", "ranks variables for a numeric response, not for classes. Leave it out.")
    if method == "shape":
        inputs.refuse_options(args, "bootstrap", "does not apply to --method shape. Leave it out.")
        if args.components is None:
            raise ValueError("--method shape needs --components H, the number for each class.")
        return ShapeClassifier(model)
    return Classifier(model) if _has_classes(args, y) else model


def _has_classes(args: Namespace, y: Any) -> bool:
    return bool(args.classes) or args.method == "shape" or y.dtype.kind == "U"


def _training_and_test(args: Namespace) -> tuple[Table, Table | None]:
    in_file = args.test is not None and os.path.isfile(args.test)
    name, by_label, value = ("" if in_file else args.test or "").partition("=")
    table = inputs.read(args, labels=[*[name] * bool(by_label), *[args.groups] * bool(args.groups)])
    y = inputs.response(table, args.response, args.classes)
    if args.test is None or in_file:
        return table, inputs.read(args, args.test) if in_file else None
    if by_label:
        held_out = np.array([label_text(cell).casefold() == value.strip().casefold() for cell in table[name].tolist()])
        if held_out.all() or not held_out.any():
            raise ValueError(f"{held_out.sum()} of {len(table)} rows have {args.test}. Both sides need some rows.")
        train, test = np.flatnonzero(~held_out), np.flatnonzero(held_out)
    elif re.fullmatch(r"\d*\.?\d+", args.test):
        classes = y if _has_classes(args, y) else None
        train, test = validation.split(
            table, float(args.test), classes=classes, groups=_groups(args, table), random_state=args.seed
        )
    else:
        raise ValueError(f"--test {args.test} is not a share such as 0.25, a label such as split=test, or a file.")
    refuse_bad_cells(table.values, table.columns, allow_missing=args.solver == "nipals")  # by its row in the file
    return _some_rows(table, train), _some_rows(table, test)


def _some_rows(table: Table, rows: Vector) -> Table:
    names = [table.row_name(m) for m in rows]
    labels = {name: column[rows] for name, column in table.labels.items()}
    return replace(table, values=table.values[rows], row_names=names, labels=labels)


def _groups(args: Namespace, table: Table) -> Any:
    if args.groups:
        inputs.refuse_options(args, "group_repeats", "and --groups each set the groups. Give one of them.")
        return table[args.groups]
    return validation.repeated_rows(table) if args.group_repeats else None


def _cross_validated(
    args: Namespace, model: Any, train: Table, y: Any, undecided: bool, resampling: dict[str, Any], out: Results
) -> Any:
    """Report the errors, and return the model with the number of components to use."""
    if undecided:
        model = fit_at_most(model, min(MOST_TRIED, max(1, int(0.8 * len(train)) - 1)), *model.checked(train, y))
        if model.n_components_ == 0:
            raise ValueError("No variable varies, so there is nothing to predict from. Give rows that differ.")
    found = validation.cross_validate(
        model, train, y, folds=args.cv, progress=progress("Cross-validation"), **resampling
    )
    say(found)
    if resampling["groups"] is None and (repeats := len(train) - len(set(validation.repeated_rows(train)))):
        say(f"Rows that repeat an earlier one: {repeats}. They flatter these errors, unless you give --group-repeats.")
    out.table("cross-validation", {found.metric: found.error, "standard error": found.standard_error}, found.components)
    out.plot("cross-validation", "errors", found)
    rule = args.choose or ("one-se" if undecided else None)
    return model.with_components(found.best if rule == "best" else found.one_standard_error) if rule else model


def _write_coefficients(model: Any, final: Any, train: Table, out: Results) -> None:
    """One row for each variable, then the intercept."""
    chain, names = model.preprocessor_.chain, model.header_.labels
    if chain.last_without("linear"):
        say(f"The coefficients are in {model.coef_units_}.")
    kinds = {"": np.append(final.coefficients_, [final.intercept_], axis=0)}
    if final is not model:
        for end, values in zip((" low", " high"), final.coef_interval()):
            kinds[end] = np.append(values, [np.nan * final.intercept_], axis=0)
    columns = {
        name + end: values.reshape(len(values), -1)[:, k]
        for k, name in enumerate(model.response_names_)
        for end, values in kinds.items()
    }
    out.table("coefficients", columns, [*(names[n] for n in chain.columns_at("linear")), "(intercept)"])
    out.plot("coefficients", "coefficients", final)
    ranks = {"sensitivity": validation.sensitivity(model, train)}
    out.table("importance", ranks | ({"VIP": validation.vip(model)} if isinstance(model, PLS) else {}), names)
