"""read_table: tables as people save them. docs/tables.md lists what is guessed and what is refused."""

import os
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice

import numpy as np

from refpca.io.cells import MISSING
from refpca.io.columns import INDEX_NAME, choose, names_of, positions, transposed
from refpca.io.layout import Layout, guess_layout, own_layout
from refpca.io.lines import Line, Source, numbered_lines, opened, quoted, without_last
from refpca.io.parsing import Grid, parse
from refpca.io.table import Table, counted

Names = str | Iterable[str]
_STATISTIC = re.compile(
    r"((grand|sub|column) ?)?(totals?|sum|summe|gesamt|mean|average|avg|median|std|st\.? ?dev|standard deviation)\W*",
    re.I,
)


def read_table(
    source: Source,
    *,
    label: Names = (),
    columns: Names | None = None,
    exclude: Names = (),
    indicators: Names = (),
    row_names: str | bool | None = None,
    header: bool | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    missing: str | float | Iterable[str | float] = (),
    skip_rows: int | None = None,
    skip_footer: int | None = None,
    transpose: bool = False,
    encoding: str = "utf-8",
) -> Table:
    """Read a text table or a .npy file from a path, an open file or "-" (standard input).

    An option left at None is guessed. Where the file could mean two things, a ValueError names the option to give.

    label, columns, exclude: columns to keep as labels, to take as the variables (in that order), to leave out.
    indicators: columns of classes to turn into variables of 0 and 1, one for each level but the first.
    row_names: a column's name, True for the first column, or False.
    header: whether the table's first line names its columns. If it does not, they go by x1, x2, ...
    delimiter, decimal: the marks between cells (" " is any run of spaces) and within numbers.
    missing: further spellings of a missing value, such as "n.d." or -999.
    skip_rows, skip_footer: how many lines lie above the table, and how many that are not empty lie below it.
    transpose: samples are stored one a column. `label`, `columns` and `exclude` then name rows of the file.

    >>> import io
    >>> table = read_table(io.StringIO("site;ash;fibre\\nnorth;1,5;20\\nwest;2,5;NA\\n"))
    >>> table.columns, table.row_names, table.values.tolist()
    (['ash', 'fibre'], ['north', 'west'], [[1.5, 20.0], [2.5, nan]])
    """
    delimiter = {"\\t": "\t", "tab": "\t", "space": " "}.get(delimiter or "", delimiter)
    _check_options(delimiter, decimal, header, row_names, skip_rows, skip_footer)
    is_path = isinstance(source, str | os.PathLike)
    name = "standard input" if source == "-" else str(source if is_path else getattr(source, "name", "the input"))
    labels = _several(label) + _several(indicators)
    try:
        if is_path and name.lower().endswith(".npy"):
            grid, notes = Grid(_memory_map(name, _several(missing))), []
            row_names = row_names or False
        else:
            with opened(source, encoding) as file:
                footer: deque[Line] = deque()
                lines = numbered_lines(file, skip_rows or 0)
                lines = without_last(lines, skip_footer, footer) if skip_footer else lines
                head = _head(lines)
                spellings = MISSING | {cell.strip() for cell in _several(missing)}
                layout = (header is not False and own_layout(head, spellings)) or guess_layout(
                    head, spellings, delimiter=delimiter, decimal=decimal, header=header, find_title=skip_rows is None
                )
                _keep_as_text(layout, [] if transpose else labels, row_names, transpose)
                lines = chain(head[layout.start :], lines)
                grid = parse(_before_footer(lines, layout, footer) if skip_footer is None else lines, layout)
            if not grid.lines and not grid.own:
                raise ValueError("has a header but no rows of numbers.")
            if skip_footer is None and not grid.own:
                _refuse_totals(grid, len(footer))
            notes = layout.notes
            if footer:
                notes.append(f"skipped {counted(len(footer), 'footer line')} from {quoted(footer[0][1])}")
        samples = None
        if transpose:
            (grid, samples), row_names = transposed(grid, row_names, notes), False
        table = choose(grid, labels, None if columns is None else _several(columns), _several(exclude), row_names)
    except OSError as error:
        raise ValueError(f"{name}: cannot be read ({error.strerror or error}). Check the path.") from error
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None
    table.source, table.notes, table.row_names = name, notes + table.notes, samples or table.row_names
    return table.with_indicators(_several(indicators))


def _several(names: object) -> list[str]:
    return [str(name) for name in names] if isinstance(names, Iterable) and not isinstance(names, str) else [str(names)]


def _check_options(delimiter: object, decimal: object, header: object, row_names: object, *skips: object) -> None:
    if delimiter is not None and not re.fullmatch(r'[^\w"\r\n.+-]', str(delimiter)):
        raise ValueError(f'The delimiter must be one mark, as in `delimiter=";"`, not {delimiter!r}.')
    if decimal not in (None, ".", ","):
        raise ValueError(f'Pass `decimal="."` or `decimal=","`, not {decimal!r}.')
    if not isinstance(header, bool | None):  # to pandas, header=0 means that there is one
        raise ValueError(f"Pass `header=True` or `header=False`, not {header!r}. `skip_rows=2` skips two lines.")
    if not isinstance(row_names, str | bool | None):
        raise ValueError(f"Pass a column's name, `row_names=True` or `row_names=False`, not {row_names!r}.")
    for count in skips:
        if count is not None and not (isinstance(count, int | np.integer) and count >= 0):
            raise ValueError(f"`skip_rows=2` and `skip_footer=1` take a number of lines, not {count!r}.")


def _memory_map(path: str, missing: list[str]) -> np.ndarray:
    if missing:
        raise ValueError("a .npy file is not changed as it is read. Store its missing values as NaN.")
    try:
        array = np.lib.format.open_memmap(path, mode="r")
    except OSError:
        raise
    except Exception as error:  # a damaged header fails in many ways, which differ between Pythons
        raise ValueError(f"is not a whole .npy file of numbers ({error}). Save it again with numpy.save.") from None
    if array.dtype.kind not in "biuf" or array.ndim not in (1, 2) or not array.size:
        raise ValueError(f"holds {array.dtype} of shape {array.shape}. Save real numbers in rows and columns.")
    return array.reshape(len(array), 1) if array.ndim == 1 else array


def _head(lines: Iterator[Line]) -> list[Line]:
    """Enough lines to pass a long title, and only a few if they are very long."""
    head, size = [], 0
    for line in islice(lines, 300):
        head.append(line)
        size += min(len(line[1]), 5_000)
        if size > 30_000:
            break
    if not head:
        raise ValueError("is empty, or all of it was skipped.")
    return head


def _keep_as_text(layout: Layout, labels: list[str], row_names: str | bool | None, transpose: bool) -> None:
    """Names and labels keep their spelling even where they look like numbers."""
    named = [*labels, row_names] if isinstance(row_names, str) else labels
    layout.text.update(positions(named, names_of(layout.names, layout.width)))
    if row_names is True or transpose:
        layout.text.add(0)
    if row_names is not False:
        layout.text.update(
            n for n, name in enumerate(layout.names or []) if INDEX_NAME.fullmatch(name) and not layout.own
        )


def _before_footer(lines: Iterator[Line], layout: Layout, footer: deque[Line]) -> Iterator[Line]:
    """The lines above the footer, which is left in `footer`."""
    yield from without_last(lines, 20, footer)
    while not all(map(layout.is_footer, reversed(footer))):
        yield footer.popleft()


def _refuse_totals(grid: Grid, footer_lines: int) -> None:
    for row in range(max(1, len(grid.lines) - 5), len(grid.lines)):
        for cells in grid.text.values():
            if _STATISTIC.fullmatch(cells[row]) and cells.count(cells[row]) == 1:
                raise ValueError(
                    f"line {grid.lines[row]}, {cells[row]!r}, looks like a total of the rows above it. "
                    f"Leave it out with `skip_footer={len(grid.lines) - row + footer_lines}`, "
                    f"or keep it with `skip_footer={footer_lines}`."
                )
