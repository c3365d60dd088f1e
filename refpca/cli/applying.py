"""refpca apply and refpca reconstruct."""

from argparse import Namespace
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import TypeAlias

import numpy as np

from .._blocks import map_rows
from .._checks import Header
from .._indicators import is_missing_label
from .._names import find_columns, listing
from .._settings import check_components
from ..io.saved import load
from ..io.table import Table, counted
from ..models.classifier import Classifier
from ..models.coordinates import PrincipalCoordinates
from ..models.pca import PCA
from ..models.regression import Regression
from ..monitoring import Check, Monitor
from ..monitoring.check import with_stand_ins
from ..preprocessing import Step
from ..validation import PCAEnsemble, Selection
from . import inputs
from .checking import write_check
from .describing import write_scores
from .messages import about
from .outputs import Results, results
from .predictions import Predictor, compare_amounts, compare_classes, response_names, single_model, write_predictions
from .terminal import say

Saved: TypeAlias = PCA | PrincipalCoordinates | Step | Predictor


def apply(args: Namespace) -> None:
    with results(args) as out:
        model, monitor = _load(args.model)
        if isinstance(model, Predictor):
            table = _read_for(single_model(model).header_, args)
        else:
            inputs.refuse_options(args, "response", "needs a model that predicts one.")
            table = _read_for(model.header_, args)
        with about(table, args):
            check = None if monitor is None else write_check(monitor, table, out)
            if check is not None and check.unusable.all():
                raise ValueError(f"{table.source}: the model's steps cannot take any of its rows. Check the file.")
            if isinstance(model, Step):
                out.rows("preprocessed", model.transform, model, table, model.get_feature_names_out())
            elif isinstance(model, PCA | PrincipalCoordinates):
                write_scores(model, _usable_rows(table, check), out)
            else:
                _predict(model, table, check, out)


def _usable_rows(table: Table, check: Check | None) -> Table:
    return table[~check.unusable] if check is not None and check.unusable.any() else table


def _predict(model: Predictor, table: Table, check: Check | None, out: Results) -> None:
    """Every row gets a prediction. Those that have a measured value of a --response are compared with it."""
    rows, usable = table, np.ones(len(table), dtype=bool) if check is None else ~check.unusable
    if not usable.all():  # such a row is far past the limits, so the prediction of its stand-in is never written
        rows = replace(table, values=with_stand_ins(table.values, usable))
    predicted = write_predictions("predictions", model, rows, out, check)[usable]
    table, single = _usable_rows(table, check), single_model(model)
    for name in out.args.response or []:
        measured = table.without_missing(name)
        if len(measured) < len(table):
            say(f"For the comparison, {measured.notes[-1]}.")
        y_hat = predicted[~is_missing_label(table[name])]
        with about(measured, out.args):
            y = inputs.response(measured, [name], as_classes=single.kind == "classifier")
            if not isinstance(single, Regression):
                compare_classes("These rows", y, y_hat, out, training=None)
            elif y.dtype.kind == "U":
                raise ValueError(f"The model predicts numbers, but {name!r} holds classes. Choose another --response.")
            elif len(names := response_names(single)) > 1:
                [k] = find_columns([name], names, "The model's prediction")
                compare_amounts("These rows", measured, name, y_hat[:, k], out, suffix=f"-{k + 1}")
            else:
                what = "These rows" if names == [name] else f"These rows, by the model of {names[0]}"
                compare_amounts(what, measured, name, y_hat.ravel(), out)


def reconstruct(args: Namespace) -> None:
    with results(args) as out:
        pca = _load(args.model)[0]
        if not isinstance(pca, PCA):
            raise ValueError(f"{args.model} holds a {type(pca).__name__}, and reconstruct needs a PCA. Fit one.")
        if args.fill:
            inputs.refuse_options(args, "keep remove", "does not go with --fill, which uses every component.")
        table, h = _read_for(pca.header_, args), pca.n_components_
        keep = check_components(chain(*args.keep), h, "keep") if args.keep else None
        remove = check_components(chain(*args.remove or []), h, "remove")
        columns = [pca.header_.variable_names[n] for n in pca.preprocessor_.chain.columns_at("invertible")]
        if args.fill:
            out.rows("reconstructed", pca.fill, pca, table, columns)
            gaps = map_rows(lambda rows: np.isnan(rows).sum(axis=1), pca.new_rows(table))
            shown, done = int(gaps.argmax()), f"Filled {counted(int(gaps.sum()), 'cell')}"
        else:
            out.rows("reconstructed", partial(pca.reconstruct, keep=keep, remove=remove), pca, table, columns)
            shown, done = 0, f"Reconstructed {counted(len(table), 'row')}"
        out.plot("reconstruction", "reconstruction", pca, table, shown, keep=keep, remove=remove)
        say(f"{done}, in {pca.reconstruction_units_}.")


def _load(path: str) -> tuple[Saved, Monitor | None]:
    """The model in a file and, if the file holds limits for it, its monitor."""
    saved = load(path)
    if isinstance(saved, Monitor):
        assert isinstance(saved.model_, PCA | Regression | Classifier)
        return saved.model_, saved
    return (saved.model if isinstance(saved, PCAEnsemble | Selection) else saved), None


def _read_for(header: Header, args: Namespace) -> Table:
    table = inputs.read(args, like=header)
    if header.names is None or table.columns is None:
        say("Columns are matched by position, since the table or the model has no names for them.")
    elif header.names != table.columns:
        used = set(find_columns(header.names, table.columns, table.source))
        if unused := [name for n, name in enumerate(table.columns) if n not in used]:
            say("Not in the model, and left out:", listing(unused))
    return table
