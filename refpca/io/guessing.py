"""Working out a file's layout from its first lines and from what the user says."""

import csv
from dataclasses import dataclass

from refpca.io.cells import CODE, Spelling
from refpca.io.layout import Layout, last_filled
from refpca.io.lines import OWN_CORNER, Line, cells_of, excerpt, unescaped
from refpca.io.marks import guess_decimal, guess_delimiter, guess_width, refuse_quoted_lines
from refpca.io.table import counted
from refpca.io.top import ROWS_COMPARED, Top


@dataclass
class Hints:
    """What the user says about the layout: the options of read_table that have these names."""

    delimiter: str | None
    decimal: str | None
    header: bool | None
    missing: list[str]
    skip_rows: int | None
    skip_footer: int | None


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
    needed = max([1] + [last_filled(row) for row in rows[-ROWS_COMPARED:] if len(row) == width])
    layout = Layout(delimiter, Spelling(".,", hints.missing), width, needed)

    title = Top(lines, rows, layout).find_table(hints.header, find_title=hints.skip_rows is None)
    if title:
        layout.notes.append(f"skipped {counted(title, 'title line')} from {excerpt(lines[0][1])}")
    layout.start = title + (layout.names is not None)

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
