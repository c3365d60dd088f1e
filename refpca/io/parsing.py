"""Turning the rows of a table into numbers, a block at a time, so that the text is never all in memory."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from refpca.io.cells import SWAP_MARKS, Spelling
from refpca.io.layout import Layout
from refpca.io.lines import Line, split

BLOCK_CELLS = 50_000


@dataclass
class Grid:
    """Every column of a file, before any is chosen."""

    numbers: np.ndarray  # arbitrary in the columns of `text`
    names: list[str] | None = None
    text: dict[int, list[str]] = field(default_factory=dict)
    faults: dict[int, tuple[int, str]] = field(default_factory=dict)  # a numeric column's first bad line and cell
    lines: list[int] = field(default_factory=list)
    spelling: Spelling = field(default_factory=Spelling)
    own: bool = False


def parse(lines: Iterator[Line], layout: Layout) -> Grid:
    grid = Grid(np.empty((0, layout.width)), layout.names, {n: [] for n in layout.text})
    grid.spelling, grid.own = layout.spelling, layout.own
    blocks = [grid.numbers]
    while block := list(islice(lines, 1 + BLOCK_CELLS // layout.width)):
        try:
            numbers, text = _with_numpy(block, layout)
        except ValueError:
            numbers, text = _by_row(block, layout, grid.faults)
        blocks.append(numbers)
        grid.lines += [number for number, _ in block]
        for n, cells in text.items():
            grid.text[n] += cells if layout.own else map(str.strip, cells)
    grid.numbers = np.concatenate(blocks)
    for code in layout.spelling.codes:
        grid.numbers[grid.numbers == code] = np.nan
    return grid


def _swapped(texts: Iterable[str], layout: Layout) -> list[str]:
    """Decimal commas as points. Swapping, unlike replacing, can be undone in names, and refuses 1.234 among 1,5."""
    return [text.translate(SWAP_MARKS) for text in texts] if layout.spelling.decimal == "," else list(texts)


def _with_numpy(block: list[Line], layout: Layout) -> tuple[np.ndarray, dict[int, list[str]]]:
    """The quick way, for a block without missing or bad cells."""
    text: dict[int, list[str]] = {n: [] for n in layout.text}
    delimiter, *lines = _swapped([layout.delimiter, *(line for _, line in block)], layout)
    if any('"' in line and f'{delimiter} "' in line or line.startswith(' "') for line in lines):
        raise ValueError("NumPy does not see a quote that follows a space")

    def collector(cells: list[str]) -> Callable[[str], float]:
        def collect(cell: str) -> float:
            cells.append(cell)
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


def _by_row(
    block: list[Line], layout: Layout, faults: dict[int, tuple[int, str]]
) -> tuple[np.ndarray, dict[int, list[str]]]:
    """The thorough way. A bad cell is only noted, since its column may not be wanted."""
    text: dict[int, list[str]] = {n: [] for n in layout.text}
    delimiter, *lines = _swapped([layout.delimiter, *(line for _, line in block)], layout)
    as_nan = dict.fromkeys(
        _swapped((pad + cell for cell in layout.spelling.missing for pad in ("", " ")), layout), "nan"
    )
    values: list[float | None] = []
    for (number, original), line in zip(block, lines):
        row = split((number, line), delimiter)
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
                    faults.setdefault(n, (number, cell))
    numbers = np.array(values, dtype=float).reshape(len(block), layout.width)
    return numbers, {n: _swapped(cells, layout) for n, cells in text.items()}
