"""Sorting the columns of a file into variables, labels and row names."""

import re
from collections.abc import Sequence

import numpy as np

from refpca._names import default_names, find_columns, listing
from refpca.io.cells import EITHER_MARK
from refpca.io.header import is_counter, is_even, is_ordered
from refpca.io.layout import unescaped
from refpca.io.lines import quoted
from refpca.io.parsing import Grid
from refpca.io.table import Table

INDEX_NAME = re.compile(r"|Unnamed: 0(\.\d+)*")  # what pandas calls an index, once and twice saved
_CODE = re.compile(r"0\d+|\d{16,}")  # digits that a float would not give back


def names_of(header: list[str] | None, width: int) -> list[str]:
    """A column without a name goes by its position."""
    return [name or default for name, default in zip(header or [""] * width, default_names(width))]


def positions(wanted: Sequence[str], names: list[str]) -> list[int]:
    return find_columns(wanted, names, "the table") if wanted else []


def row_names_position(grid: Grid, row_names: str | bool | None, taken: Sequence[int] = ()) -> int | None:
    """The column that the user names; otherwise the first, if it has no name or holds distinct words."""
    if isinstance(row_names, str):
        return positions([row_names], names_of(grid.names, grid.numbers.shape[1]))[0]
    if row_names is not None:
        return 0 if row_names else None
    first = next((n for n in range(grid.numbers.shape[1]) if not _is_blank(grid, n)), 0)
    cells = grid.text.get(first)
    if first in taken or cells is None:
        return None
    unnamed = grid.names is not None and INDEX_NAME.fullmatch(grid.names[first])
    return first if unnamed or (len(set(cells)) == len(cells) and grid.spelling.is_text(cells)) else None


def choose(
    grid: Grid,
    label: Sequence[str],
    columns: Sequence[str] | None,
    exclude: Sequence[str],
    row_names: str | bool | None,
) -> Table:
    width = grid.numbers.shape[1]
    names = grid.names if grid.own and grid.names else names_of(grid.names, width)
    labelled, excluded = set(positions(label, names)), set(positions(exclude, names))
    chosen = positions(columns or [], names)
    index = row_names_position(grid, row_names, [*chosen, *excluded])
    unused = {n for n in grid.text if _is_blank(grid, n)} | excluded | {index}
    labelled |= {n for n in grid.text if n not in unused and n not in chosen and _is_label(grid, n)}
    if columns is None:
        chosen = [n for n in range(width) if n not in unused]
    chosen = [n for n in chosen if n not in excluded and n not in labelled]
    if not chosen:
        raise ValueError(
            'has no column of numbers left to read. Check the options, and the marks: `delimiter=";"`, `decimal=","`.'
        )

    table = Table(_variables(grid, chosen, names))
    table.columns = [names[n] for n in chosen] if grid.names else None
    table.unnamed_columns = None if grid.names else [names[n] for n in chosen]
    if (
        len(grid.lines) > 4
        and not grid.own
        and np.array_equal(table.values[:, 0], np.arange(len(table)) + (table.values[0, 0] == 1))
    ):
        table.notes.append(f"variable {names[chosen[0]]!r} only counts the rows")
    for n in sorted(labelled):
        table.labels[names[n] if names[n] not in table.labels else f"{names[n]} (column {n + 1})"] = _label(grid, n)
    if index is not None:
        table.row_names = _words(grid, index)
        table.row_names_column = names[index] if not grid.names or grid.names[index] else None
    return table


def transposed(grid: Grid, row_names: str | bool | None, notes: list[str]) -> tuple[Grid, list[str] | None]:
    """A grid with a row for each numeric column, and those columns' names. The first column may name the variables."""
    index = row_names_position(grid, row_names)
    names = names_of(grid.names, grid.numbers.shape[1])
    if index is None and row_names is None and not _is_label(grid, 0) and not _is_blank(grid, 0):
        first = _variables(grid, [0], names, turning=True)[:, 0]
        if is_even(first) and len(first) > 3:
            index = 0
        elif is_ordered(first):
            raise ValueError(
                f"its first column, {names[0]!r}, could be wavelengths or a sample. "
                "Say which with `row_names=True` or `row_names=False`."
            )
    words = {n for n in grid.text if n != index and _is_label(grid, n)}
    samples = [n for n in range(len(names)) if n != index and n not in words and not _is_blank(grid, n)]
    notes.append("transposed" + (f", without the text columns {listing(names[n] for n in words)}" if words else ""))
    text = _take_text_rows(grid, samples)
    numbers = _variables(grid, samples, names, turning=True).T
    turned = Grid(numbers, None if index is None else _words(grid, index), text, spelling=grid.spelling)
    return turned, [names[n] for n in samples] if grid.names else None


def _take_text_rows(grid: Grid, samples: list[int]) -> dict[int, list[str]]:
    """The rows that hold words, such as each sample's class. They become missing values in `grid`."""
    if not all(n in grid.text for n in samples):
        return {}
    rows = enumerate(zip(*(grid.text[n] for n in samples)))
    text = {m: list(row) for m, row in rows if grid.spelling.is_text(row)}
    for n in samples:
        for m in text:
            grid.text[n][m] = ""
    return text


def _is_blank(grid: Grid, n: int) -> bool:
    """No name and no content: the trace of a spare separator."""
    return n in grid.text and not grid.own and not (grid.names and grid.names[n]) and not any(grid.text[n])


def _is_label(grid: Grid, n: int) -> bool:
    if n not in grid.text:
        return False
    is_index = grid.names is not None and INDEX_NAME.fullmatch(name := grid.names[n])
    return grid.own or bool(is_index and (name or is_counter(grid.text[n]))) or grid.spelling.is_text(grid.text[n])


def _words(grid: Grid, n: int) -> list[str]:
    if n not in grid.text:
        return [str(value) for value in grid.numbers[:, n]]
    return list(map(unescaped, grid.text[n])) if grid.own else grid.text[n]


def _label(grid: Grid, n: int) -> np.ndarray:
    if n not in grid.text:
        return np.array(grid.numbers[:, n], dtype=float)
    if any(grid.spelling.is_word(cell) or _CODE.fullmatch(cell) for cell in grid.text[n]):
        return np.array(_words(grid, n), dtype=str)
    return np.array([grid.spelling.number(cell) for cell in grid.text[n]], dtype=float)


def _variables(grid: Grid, chosen: list[int], names: list[str], turning: bool = False) -> np.ndarray:
    for n in chosen:
        fault = grid.faults.get(n)
        if n in grid.text:
            numbers = [grid.spelling.number(cell) for cell in grid.text[n]]
            if None in numbers and not grid.lines:  # a row of words, in a transposed table
                raise ValueError(f"{names[n]!r} holds words, so it cannot be a variable. Leave it out of `columns`.")
            fault = next(((grid.lines[m], grid.text[n][m]) for m, value in enumerate(numbers) if value is None), None)
            grid.numbers[:, n] = np.array(numbers, dtype=float)
        if fault:
            other = f' If the column is not a variable, pass `label="{names[n]}"` or `exclude="{names[n]}"`.'
            other = ("" if turning else other) + ("" if n else " If it names the rows, pass `row_names=True`.")
            raise ValueError(_bad_cell(grid, names[n], *fault) + other)
    return grid.numbers if chosen == list(range(len(names))) else np.asarray(grid.numbers).take(chosen, axis=1)


def _bad_cell(grid: Grid, name: str, line: int, cell: str) -> str:
    if EITHER_MARK.is_number(cell):
        mark = "," if "," in cell else "."
        remedy = f'Use one decimal mark and no thousands separators; if the mark is {mark!r}, pass `decimal="{mark}"`'
    elif line == grid.lines[-1]:
        remedy = "Correct it, or pass `skip_footer=1` if the line is a footer"
    else:
        remedy = f'Write a plain number, or pass `missing="{cell.strip()[:40]}"` if it stands for a missing value'
    if line == grid.lines[0]:
        remedy += f". If the table starts lower down, pass `skip_rows={line}` or more"
    return f"line {line} has {quoted(cell)} in column {name!r}, which is not a number. {remedy}."
