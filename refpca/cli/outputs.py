"""Writing a command's results."""

from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from .._blocks import is_mapped, slices
from .._checks import refuse_bad_cells
from ..equations.notation import Matrix
from ..io.results import results_folder
from ..io.table import Table
from ..io.writing import write_table
from .inputs import input_files
from .terminal import say


@dataclass
class Results:
    folder: Path
    with_plots: bool

    def table(self, name: str, columns: dict[str, Any], row_names: Any, labels: Any = None) -> None:
        write_table(self.folder / f"{name}.csv", np.column_stack(list(columns.values())), columns, row_names, labels)

    def rows(self, name: str, function: Callable[[Matrix], Matrix], model: Any, table: Table, columns: Any) -> None:
        """function(rows) for each row of the table, beside its name and labels. A mapped file is streamed."""
        X = model.new_rows(table)
        if is_mapped(X):  # while a bad cell can still be named by its place in the file
            refuse_bad_cells(X, allow_missing=model.takes_missing)
        blocks = (function(X[rows]) for rows in (slices(*X.shape) if is_mapped(X) else [slice(None)]))
        write_table(self.folder / f"{name}.csv", blocks, columns, table.row_names, labels_beside(table, columns))

    def plot(self, name: str, kind: str, *args: Any, **options: Any) -> None:
        if self.with_plots:
            from .. import plots  # matplotlib takes longer to import than most fits

            plots.save(self.folder / f"{name}.png", getattr(plots, kind), *args, **options)


def labels_beside(table: Table, columns: Any) -> dict[str, Any]:
    """The table's labels, under names that the result's own columns do not have."""
    return {f"{name} (label)" if name in set(columns) else name: column for name, column in table.labels.items()}


@contextmanager
def results(args: Namespace) -> Iterator[Results]:
    """Files written in this block replace the earlier results together, or not at all."""
    with results_folder(args.out, input_files(args)) as staging:
        yield Results(staging, args.plots)
        names = sorted(file.name for file in staging.iterdir())
    say(f"Wrote to {args.out}:", ", ".join(names))
