"""What read_table returns."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from refpca._names import default_names, find_columns, listing


@dataclass(repr=False, eq=False)
class Table:
    """Numbers, one sample a row, with the names and labels that came with them. Models take it as an array."""

    values: np.ndarray
    columns: list[str] | None = None
    row_names: list[str] | None = None
    labels: dict[str, np.ndarray] = field(default_factory=dict)
    source: str = "the table"
    row_names_column: str | None = None
    unnamed_columns: list[str] | None = None  # without a header: x1, x2, ... by position in the file
    notes: list[str] = field(default_factory=list)  # what the reader skipped or guessed

    @property
    def shape(self) -> tuple[int, ...]:
        return self.values.shape

    def __len__(self) -> int:
        return len(self.values)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.array(self.values, dtype) if copy else np.asarray(self.values, dtype)

    def __getitem__(self, name: str) -> np.ndarray:
        """A label, a variable or the row names, by the name of the column."""
        if not isinstance(name, str):
            raise TypeError(f"A Table is indexed by column name, not by {name!r}. Index its .values instead.")
        variables = self.columns or self.unnamed_columns or default_names(self.shape[1])
        others: dict[str, Any] = {self.row_names_column: self.row_names} if self.row_names_column else {}
        others = {key: column for key, column in (others | self.labels).items() if key not in variables}
        names = [*variables, *others]
        [n] = find_columns([name], names, self.source)
        return self.values[:, n] if n < len(variables) else np.asarray(others[names[n]])

    def __repr__(self) -> str:
        return f"<Table: {self._size()}{', labels ' + listing(self.labels) if self.labels else ''}>"

    def row_name(self, m: Any) -> str:
        """The name of the row with index m: its number, counted from 1, if the rows have no names."""
        return self.row_names[m] if self.row_names else str(m + 1)

    def summary(self) -> str:
        """One line that says what was read, so that a wrong guess is seen."""
        parts = [self._size()]
        if self.row_names is not None:
            column = repr(self.row_names_column) if self.row_names_column else "the file"
            parts.append(f"row names from {column}")
        if self.labels:
            parts.append(f"labels {listing(self.labels)}")
        # Counting would read the whole of a memory map.
        if not isinstance(self.values, np.memmap) and (missing := int(np.isnan(self.values).sum())):
            parts.append(counted(missing, "missing cell"))
        return f"{self.source}: " + "; ".join(parts + self.notes)

    def _size(self) -> str:
        return f"{counted(len(self), 'row')}, {counted(self.shape[1], 'variable')}"


def counted(count: int, noun: str) -> str:
    """1 row, 2 rows."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
