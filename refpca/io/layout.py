"""Finding the table in a file: where it starts and ends, and what its columns are called."""

import csv
import re
from dataclasses import dataclass, field
from itertools import takewhile

from refpca.io.cells import CODE, EITHER_MARK, Spelling
from refpca.io.header import is_counter, is_header
from refpca.io.lines import OWN_CORNER, Line, cells_of, excerpt, unescaped
from refpca.io.marks import guess_decimal, guess_delimiter, guess_width, refuse_quoted_lines
from refpca.io.table import counted

ROWS_COMPARED = 30  # with a line that may be a header
_PROSE = re.compile(r".*[:=]|the|by|of|from|with|for|and|on|at|is|are")  # as in "Operator: Kim" or "made by Kim"


@dataclass
class Hints:
    """What the user says about the layout: the options of read_table that have these names."""

    delimiter: str | None
    decimal: str | None
    header: bool | None
    missing: list[str]
    skip_rows: int | None
    skip_footer: int | None


@dataclass
class Layout:
    delimiter: str
    spelling: Spelling
    width: int
    needed: int  # cells that a row must have: the width, less trailing separators
    start: int = 0  # how many lines lie above the first sample
    names: list[str] | None = None
    text: set[int] = field(default_factory=set)  # columns that are not plainly numbers
    starts_with_text: bool = False
    own: bool = False
    notes: list[str] = field(default_factory=list)

    def fits(self, row: list[str]) -> bool:
        return len(row) >= self.needed and not "".join(row[self.width :]).strip()

    def lacks_corner(self, row: list[str]) -> bool:
        """One cell short, as R writes the header over row names."""
        return _last_filled(row) == self.needed - 1 and len(row) < self.width

    def padded(self, row: list[str]) -> list[str]:
        return row[: self.width] + [""] * (self.width - len(row))

    def misfit(self, line: Line, remedy: str) -> ValueError:
        cells = counted(len(cells_of(line, self.delimiter)), "cell")
        return ValueError(
            f"line {line[0]}, {excerpt(line[1])}, has {cells} where the table has {self.needed}. Correct the line, "
            f'or {remedy}. If cells are not separated by {self.delimiter!r}, say by what, as in `delimiter=";"`.'
        )

    def is_footer(self, line: Line) -> bool:
        """Words that do not fill a row, such as '--- end ---' or 'Source: our lab,,,'."""
        row = cells_of(line, self.delimiter)
        if self.own or self.needed == 1 or any(map(EITHER_MARK.is_number, row)) or not self.spelling.is_word(row[0]):
            return False
        is_name = self.starts_with_text and (self.needed == 2 or re.fullmatch(r"\w[\w.-]*", row[0].strip()))
        return not self.fits(row) or not (is_name or "".join(row[1:]).strip())


def own_layout(lines: list[Line], hints: Hints) -> Layout | None:
    """The layout of a file from write_table, or None for any other file."""
    if hints.header is False or not lines[0][1].startswith(OWN_CORNER):
        return None
    names = ["", *map(unescaped, cells_of(lines[0], ",")[1:])]
    try:
        first = next(csv.reader([text for _, text in lines[1:2]], quoting=csv.QUOTE_NONNUMERIC), [])
    except (ValueError, csv.Error):
        return None
    text = {n for n, cell in enumerate(first) if isinstance(cell, str)}
    return Layout(",", Spelling(".", hints.missing), len(names), len(names), 1, names, text | {0}, own=True)


def guess_layout(lines: list[Line], hints: Hints) -> Layout:
    """Work out from the first `lines` whatever the hints leave open."""
    refuse_quoted_lines(lines)
    delimiter = hints.delimiter or guess_delimiter(lines)
    rows = [cells_of(line, delimiter) for line in lines]
    width = guess_width(rows[-ROWS_COMPARED:])
    needed = max([1] + [_last_filled(row) for row in rows[-ROWS_COMPARED:] if len(row) == width])
    layout = Layout(delimiter, Spelling(".,", hints.missing), width, needed)

    top = _find_top(lines, rows, layout, hints)
    _skip_title(lines, rows, layout, top)
    layout.start = top + (layout.names is not None)

    body = {line[0]: row for line, row in list(zip(lines, rows))[layout.start :] if layout.fits(row)}
    spelling = layout.spelling = Spelling(hints.decimal or guess_decimal(body, delimiter), hints.missing)
    for n, column in enumerate(zip(*map(layout.padded, body.values()))):
        values = spelling.numbers(column)
        is_empty = all(value != value for value in values)  # all NaN, so later rows must tell its kind
        has_code = n == 0 and any(map(CODE.fullmatch, column))  # 007 may become a row's name
        if None in values or is_empty or has_code:
            layout.text.add(n)
    layout.starts_with_text = spelling.is_text(row[0] for row in body.values())
    return layout


def _find_top(lines: list[Line], rows: list[list[str]], layout: Layout, hints: Hints) -> int:
    """How many lines lie above the table. If it has a header, that becomes the layout's names."""
    find_title = hints.skip_rows is None
    if hints.header is not False and (top := _take_commented_names(lines, rows, layout, hints.header)) is not None:
        return top
    top = _first_full_row(lines, rows, layout) if find_title else 0
    top, has_header = _settle_header(lines, rows, layout, top, hints.header, find_title)
    if has_header:
        _take_names(lines, rows, layout, top, sure=hints.header is True)
        return top
    return _first_sample(lines, rows, layout, top) if find_title else top


def _take_commented_names(lines: list[Line], rows: list[list[str]], layout: Layout, header: bool | None) -> int | None:
    """Take names from the last comment above the numbers, where numpy.savetxt puts them. Return its place, or None."""
    top = len(list(takewhile(lambda line: line[1].startswith("# "), lines))) - 1
    below = _below(rows, layout, top)
    if top < 0 or not below or not layout.fits(rows[top + 1]) or is_header(below[0], below[1:], layout.spelling):
        return None
    number, text = lines[top]
    for delimiter in layout.delimiter.strip(" ") + ",;\t ":  # savetxt writes the header as it was typed
        names = [name.strip() for name in cells_of((number, text.removeprefix("# ")), delimiter)]
        is_remark = any(map(_PROSE.fullmatch, names))
        if len(names) == layout.needed and (header or (not is_remark and is_header(names, below, layout.spelling))):
            layout.names = layout.padded(names)
            layout.notes.append(f"names from the comment in line {number}")
            return top
    return None


def _skip_title(lines: list[Line], rows: list[list[str]], layout: Layout, top: int) -> None:
    for (number, text), row in zip(lines[:top], rows):
        if 2 * sum(map(EITHER_MARK.is_number, row)) > max(2, len(row) - row.count("")) and not text.startswith("#"):
            raise ValueError(
                f"line {number}, {excerpt(text)}, holds numbers, but the table seems to start at line {lines[top][0]}. "
                f"Correct it, or pass `skip_rows={lines[top][0] - 1}` to leave out all that lies above."
            )
    if top:
        layout.notes.append(f"skipped {counted(top, 'title line')} from {excerpt(lines[0][1])}")


def _last_filled(row: list[str]) -> int:
    return next((n for n in range(len(row), 0, -1) if row[n - 1].strip()), 0)


def _first_full_row(lines: list[Line], rows: list[list[str]], layout: Layout, begin: int = 0) -> int:
    """The first row that fills most of the table's width. What lies above it may be a title."""
    for n in range(begin, len(rows)):
        row = rows[n]
        filled = 1 + sum(bool(cell.strip()) for cell in row[1:])
        over_numbers = any(EITHER_MARK.is_number(cell) for below in rows[n + 1 : n + 2] for cell in below)
        comment = lines[n][1].startswith("# ") and (layout.delimiter == " " or len(row) != layout.width)
        if layout.fits(row) and 2 * filled > layout.needed and not comment:
            return n
        if layout.lacks_corner(row) and filled == layout.needed - 1 and over_numbers and not comment:
            return n
    return begin


def _below(rows: list[list[str]], layout: Layout, top: int) -> list[list[str]]:
    return [layout.padded(row) for row in rows[top + 1 : top + 1 + ROWS_COMPARED] if layout.fits(row)]


def _settle_header(
    lines: list[Line], rows: list[list[str]], layout: Layout, top: int, header: bool | None, find_title: bool
) -> tuple[int, bool]:
    """Where the table starts, and whether with a header."""

    def verdict(n: int) -> bool | None:
        corner = [""] if layout.lacks_corner(rows[n]) else []
        return is_header(layout.padded(corner + rows[n]), _below(rows, layout, n), layout.spelling)

    if header is not None:
        return top, header
    found = verdict(top)
    while (second := _first_full_row(lines, rows, layout, top + 1)) < len(rows) - 1:
        number, again = lines[second][0], verdict(second)
        set_apart = _has_gap(lines, top, second) and not _has_gap(lines, second, second + 1)
        if find_title and again and set_apart:
            top, found = second, again
            continue
        like_title = set_apart or layout.delimiter == " " or layout.lacks_corner(rows[top])
        if found and (again or (again is None and like_title)):
            raise ValueError(
                f"lines {lines[top][0]} and {number} ({excerpt(lines[second][1])}) both look like headers. Delete a "
                f"row of units, or pass `skip_rows={number - 1}` to take the names from line {number}, "
                "or `header=True` if that line is a sample."
            )
        break
    number, text = lines[top]
    if not found and not layout.fits(rows[top]) and not text.startswith('"'):
        raise layout.misfit(lines[top], f"pass `skip_rows={number}` for a title, or `header=True` for names")
    if found is None or not (found or layout.fits(rows[top])):
        columns = zip(rows[top], zip(*_below(rows, layout, top)))
        odd = [cell for cell, below in columns if EITHER_MARK.is_word(cell) and not layout.spelling.is_text(below)]
        cause = f", in which {excerpt(odd[0])} is not a number" if odd else ""
        raise ValueError(
            f"line {number}, {excerpt(text)}, could be column names or the first sample{cause}. "
            f"Say which with `header=True` or `header=False`, or leave it out with `skip_rows={number}`."
        )
    return top, found


def _has_gap(lines: list[Line], upper: int, lower: int) -> bool:
    """Whether an empty line lies between two lines, as it often does under a title."""
    return lines[lower][0] - lines[upper][0] > sum(1 + text.count("\n", 0, -1) for _, text in lines[upper:lower])


def _take_names(lines: list[Line], rows: list[list[str]], layout: Layout, top: int, sure: bool) -> None:
    names = [name.strip() for name in rows[top]]
    names[0] = names[0].removeprefix("# ")
    number, text = lines[top]
    if layout.lacks_corner(names):
        first = tuple(row[0] for row in _below(rows, layout, top))
        like_r = all(line.startswith('"') for _, line in lines[top : top + 2])
        words = len(names) > 1 and not any(map(EITHER_MARK.is_number, names))
        over_names = words and (layout.spelling.is_text(first) or is_counter(first))
        if not (sure or like_r or (over_names and first and not _has_gap(lines, top, top + 1))):
            remedy = f"pass `header=True` if the first column is row names, or `skip_rows={number}` for a title"
            raise layout.misfit(lines[top], remedy)
        names.insert(0, "")
    if not layout.fits(names):
        raise layout.misfit(lines[top], f"pass `skip_rows={number}` to leave it out")
    if any(map(EITHER_MARK.is_number, names)) and not sure:
        layout.notes.append(f"line {number} taken as the header")
    layout.names = layout.padded(names)
    layout.needed = max(layout.needed, _last_filled(layout.names))


def _first_sample(lines: list[Line], rows: list[list[str]], layout: Layout, top: int) -> int:
    """With no header to end a title, a sparse or broken line above the first full one may belong to the table."""
    while top and not lines[top - 1][1].startswith("#"):
        row = rows[top - 1]
        numbers = sum(map(EITHER_MARK.is_number, row))
        if not numbers and (_last_filled(row) < 2 or layout.delimiter == " "):
            break
        if layout.delimiter == " " and 2 * numbers < len(row):
            break
        if not layout.fits(row):
            raise layout.misfit(lines[top - 1], f"pass `skip_rows={lines[top - 1][0]}` to leave it out")
        top -= 1
    return top
