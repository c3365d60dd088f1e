"""Turning the rows of a table into numbers, a batch at a time, so that the text is never all in memory."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from refpca.io.cells import SWAP_MARKS
from refpca.io.layout import Layout
from refpca.io.lines import Batch, Line, cells_of
from refpca.io.raw import RawTable

EMPTY = "+nAn"  # stands in for an empty cell: NumPy reads it as NaN, and nobody types it


def parse(batches: Iterator[Batch], layout: Layout) -> RawTable:
    raw = RawTable(np.empty((0, layout.width)), layout.names, {n: [] for n in layout.text})
    raw.spelling, raw.own, raw.notes = layout.spelling, layout.own, layout.notes
    blocks, mark_empty = [raw.numbers], False
    for batch in batches:
        if not batch.texts:
            continue
        try:
            numbers, text = _with_numpy(batch.texts, layout, mark_empty)
        except ValueError:
            mark_empty = True  # marking takes time, so it starts only once a batch has failed
            numbers, text = _by_row(batch.lines(), layout, raw.bad_cells)
        blocks.append(numbers)
        raw.lines += batch.numbers
        for n, cells in text.items():
            raw.text[n] += cells if layout.own else map(str.strip, cells)
    raw.numbers = np.concatenate(blocks)
    for value in layout.spelling.missing_numbers:
        raw.numbers[raw.numbers == value] = np.nan
    return raw


def _swapped(texts: Iterable[str], layout: Layout) -> list[str]:
    """Decimal commas as points. Swapping, unlike replacing, can be undone in names, and refuses 1.234 among 1,5."""
    return [text.translate(SWAP_MARKS) for text in texts] if layout.spelling.decimal == "," else list(texts)


def _with_numpy(block: Sequence[str], layout: Layout, mark_empty: bool) -> tuple[np.ndarray, dict[int, list[str]]]:
    """The quick way, for a block with no bad cell, in which any missing cell is empty."""
    text: dict[int, list[str]] = {n: [] for n in layout.text}
    delimiter, *lines = _swapped([layout.delimiter, *block], layout)
    whole = delimiter.join(["", *lines])
    if '"' in whole and f'{delimiter} "' in whole:
        raise ValueError("NumPy does not see a quote that follows a space")
    is_marked = mark_empty and delimiter != " " and '"' not in whole and EMPTY not in whole
    if is_marked:
        lines = [_with_empty_cells_marked(line, delimiter) for line in lines]

    def collector(cells: list[str]) -> Callable[[str], float]:
        def collect(cell: str) -> float:
            cells.append("" if cell == EMPTY and is_marked else cell)
            return 0.0

        return collect

    numbers = np.loadtxt(
        lines,
        delimiter=None if delimiter == " " else delimiter,
        converters={n: collector(cells) for n, cells in text.items()},
        quotechar='"',
        comments=None,
        encoding=None,
        ndmin=2,
    )
    if numbers.shape != (len(block), layout.width):
        raise ValueError("the block has another shape than the table")
    return numbers, {n: _swapped(cells, layout) for n, cells in text.items()}


def _with_empty_cells_marked(line: str, delimiter: str) -> str:
    line, empty, marked = delimiter + line.rstrip("\r\n") + delimiter, 2 * delimiter, delimiter + EMPTY + delimiter
    if empty in line:
        line = line.replace(empty, marked).replace(empty, marked)  # twice, since neighbours share a delimiter
    return line[1:-1]


def _by_row(
    block: list[Line], layout: Layout, bad_cells: dict[int, tuple[int, str]]
) -> tuple[np.ndarray, dict[int, list[str]]]:
    """The thorough way. A bad cell is only noted, since its column may not be wanted."""
    text: dict[int, list[str]] = {n: [] for n in layout.text}
    delimiter, *lines = _swapped([layout.delimiter, *(line for _, line in block)], layout)
    as_nan = dict.fromkeys(
        _swapped((pad + cell for cell in layout.spelling.missing for pad in ("", " ")), layout), "nan"
    )
    values: list[float | None] = []
    for (number, original), line in zip(block, lines):
        row = cells_of((number, line), delimiter)
        if len(row) != layout.width:
            if not layout.fits(row):
                raise layout.misfit((number, original), "if it is the last, leave it out with `skip_footer=1`")
            row = layout.padded(row)
        for n, cells in text.items():
            cells.append(row[n])
            row[n] = ""
        try:
            if "_" in line and "_" in "".join(row):
                raise ValueError("Python would read 1_2 as twelve")
            values += list(map(float, map(as_nan.get, row, row)))
        except ValueError:
            for n, cell in enumerate(_swapped(row, layout)):
                values.append(layout.spelling.number(cell))
                if values[-1] is None:
                    bad_cells.setdefault(n, (number, cell))
    numbers = np.array(values, dtype=float).reshape(len(block), layout.width)
    return numbers, {n: _swapped(cells, layout) for n, cells in text.items()}
