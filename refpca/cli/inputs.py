"""From arguments to a table, its responses, and a model's settings."""

import re
import sys
from argparse import Namespace
from collections.abc import Iterable
from dataclasses import fields
from typing import Any

import numpy as np

from .. import preprocessing
from .._names import default_names
from ..datasets import shipped
from ..io.cells import MISSING
from ..io.reading import read_table
from ..io.table import Table
from .terminal import say

_LAYOUT = (
    "row_names",
    "header",
    "delimiter",
    "decimal",
    "missing",
    "skip_rows",
    "skip_footer",
    "transpose",
    "encoding",
)
STEPS: dict[str, Any] = {
    "snv": preprocessing.SNV,
    "unit-length": preprocessing.UnitLength,
    "savgol": preprocessing.SavitzkyGolay,
    "project-out": preprocessing.ProjectOut,
    "outliers": preprocessing.DropOutlierColumns,
    "center": preprocessing.Center,
    "scale": preprocessing.Scale,
}


def read(args: Namespace, source: str | None = None, labels: Iterable[str] = (), aside: bool = False) -> Table:
    """Read the command's table, or another in the same layout, and say what was read (`aside` on standard error)."""
    source, labels = source or args.table, [*args.label, *(getattr(args, "response", None) or []), *labels]
    example = source.removeprefix("example:")
    if example != source:
        if example not in shipped.NAMES:
            raise ValueError(f"There is no {source}. The examples are {', '.join(shipped.NAMES)}.")
        labels += [name for name in shipped.LABELS[example] if name not in [*args.exclude, *(args.columns or [])]]
    path = source if example == source else shipped.path(example)
    table = read_table(path, label=labels, columns=args.columns, exclude=args.exclude, **_layout(args))
    table.source = table.source if example == source else source
    print("Read", table.summary(), file=sys.stderr) if aside else say("Read", table.summary())
    if not getattr(args, "model", None) and np.isnan(table.values[0]).any():
        for n in np.flatnonzero(np.isnan(table.values).all(axis=0)):
            name = (table.columns or table.unnamed_columns or default_names(table.shape[1]))[n]
            raise ValueError(f'{table.source}: column {name!r} is empty. Leave it out with `exclude="{name}"`.')
    return table


def _layout(args: Namespace) -> dict[str, Any]:
    return {name: getattr(args, name) for name in _LAYOUT}


def input_files(args: Namespace) -> list[str]:
    """Every file that the command may read, so that none is overwritten."""
    blanks = [_step_parts(text)[1][0] for text in getattr(args, "step", None) or [] if text.startswith("project-out:")]
    return [name for name in (args.table, getattr(args, "model", None), getattr(args, "test", None), *blanks) if name]


def response(table: Table, names: list[str], as_classes: bool | None = False) -> Any:
    """One column of numbers or classes, or a matrix of several numeric ones."""
    columns = [table[name] for name in names]
    for name, column in zip(names, columns):
        if column.dtype.kind != "U":
            odd = np.isnan(column)
        elif not as_classes and _matches(r"\W?[\d.,]+([eE][-+]?\d+)? ?\W?", column).mean() > 0.5:
            odd = ~_matches(
                r"[-+]?[\d.,]+([eE][-+]?\d+)?", column
            )  # a remark or a % must not turn numbers into classes
        else:
            odd = np.isin(column, [""] if as_classes else list(MISSING - {"-", "None"}))
        for m in np.flatnonzero(odd):
            raise ValueError(
                f"{table.source}: the response {name!r} is missing or not a number in row {m + 1} "
                f"({str(column[m])!r}). Correct the cell or drop that row."
            )
        if column.dtype.kind == "U" and len(names) > 1:
            raise ValueError(f"The response {name!r} holds classes. Predict it on its own.")
    return columns[0] if len(columns) == 1 else np.column_stack(columns)


def _matches(pattern: str, column: Any) -> Any:
    return np.array([bool(re.fullmatch(pattern, cell)) for cell in column])


def colouring(args: Namespace, table: Table) -> dict[str, Any]:
    """What colours the scores: the first --label, or else the first label that is not just a name for each row."""
    useful = [
        name
        for name, column in table.labels.items()
        if column.dtype.kind != "U" or len(set(column)) <= min(20, len(table) // 2)
    ]
    return next(({"color": table[name], "label": name} for name in [*args.label, *useful]), {})


def settings(args: Namespace) -> dict[str, Any]:
    """The model settings that were given, under their names in Python."""
    given = {name: getattr(args, name, None) for name in ("scale", "solver", "whiten", "kernel", "width", "degree")}
    given["n_components"] = getattr(args, "components", None)
    given["center"] = False if args.no_center else None
    given["steps"] = [_step(text, args) for text in args.step] if getattr(args, "step", None) else None
    return {name: value for name, value in given.items() if value is not None}


def build(kind: Any, args: Namespace, what: str) -> Any:
    """A model with the given settings. One that it does not have is refused, never ignored."""
    given = settings(args)
    for name in given.keys() - {field.name for field in fields(kind)}:
        flag = {"steps": "--step", "center": "--no-center"}.get(name, f"`{name}`")
        raise ValueError(f"{flag} does not apply to {what}. Leave it out.")
    return kind(**given)


def refuse_options(args: Namespace, names: str, reason: str) -> None:
    for name in names.split():
        if getattr(args, name) is not None:
            raise ValueError(f"--{name.replace('_', '-')} {reason}")


def _step_parts(text: str) -> tuple[str, list[str]]:
    name, _, rest = text.partition(":")
    return name, rest.split(",") if rest else [""] * text.endswith(":")


def _step(text: str, args: Namespace) -> preprocessing.Step:
    name, words = _step_parts(text)
    if name not in STEPS:
        raise ValueError(f"There is no step {name!r}. Choose from {', '.join(STEPS)}.")
    values: list[Any] = [int(w) if w.isdecimal() else float(w) if re.fullmatch(r"\d*\.\d+", w) else w for w in words]
    if name == "project-out" and words:
        values[0] = read_table(words[0], **_layout(args))
        say("Read", values[0].summary())
    try:
        return STEPS[name](*values)
    except TypeError:
        wanted = ",".join(field.name.upper() for field in fields(STEPS[name]))
        raise ValueError(f"Write the step {text!r} as {name}{':' * bool(wanted)}{wanted}.") from None
