"""Small CSV files with named columns of text, such as a roster or an answer form."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..._names import listing

DELIMITERS = "\t;,|"  # tab is first, so that in a file of one column a comma is part of the name
MOST_TITLE_LINES = 30  # above the header
WORKBOOKS = (b"PK\3\4", b"\xd0\xcf\x11\xe0")  # how .xlsx, .ods and .xls files begin


class Record(NamedTuple):
    """One row. `cells` goes by lower-case column name, and `surplus` holds the cells past the header's end."""

    line: int
    cells: dict[str, str]
    surplus: list[str]


def csv_encoding(text: str) -> str:
    """Excel shows letters beyond ASCII rightly only after a byte order mark. Other files are spared it."""
    return "utf-8" if text.isascii() else "utf-8-sig"


def read_bytes(path: Path, most: int) -> bytes:
    if not path.is_file():
        raise ValueError("is not a file. Check its name.")
    if path.stat().st_size > most:
        raise ValueError(f"is larger than the limit of {most:,} bytes. Check that it is the right file.")
    content = path.read_bytes()
    if content.startswith(WORKBOOKS):
        raise ValueError('is a workbook or an archive. Save the sheet as "CSV UTF-8".')
    return content


def records(text: str, needed: Sequence[str]) -> list[Record]:
    """The rows that hold anything, below the first line that names all the `needed` columns."""
    if "\0" in text:
        raise ValueError('is not UTF-8 text. Save it as "CSV UTF-8".')
    lines = list(io.StringIO(text.removeprefix("\ufeff"), newline=""))
    try:
        start, delimiter, header = _header(lines, needed)
        reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True)
        rows = [(start + reader.line_num, [cell.strip() for cell in row]) for row in reader]
    except csv.Error as error:
        raise ValueError(f"cannot be split into cells ({error}). Save it as CSV again.") from None
    if rows and any("\n" in cell or "\r" in cell for cell in rows[-1][1]) and text.count('"') % 2:
        line = rows[-2][0] + 1 if len(rows) > 1 else start + 1
        raise ValueError(f'opens a quote (") in line {line} that is never closed. Close it or remove it.')
    return [
        Record(line, dict.fromkeys(header, "") | dict(zip(header, row)), list(filter(None, row[len(header) :])))
        for line, row in rows
        if any(row) and [cell.casefold() for cell in row] != header
    ]


def _header(lines: list[str], needed: Sequence[str]) -> tuple[int, str, list[str]]:
    """The header's line number, its delimiter and its names."""
    for number, line in enumerate(lines[: MOST_TITLE_LINES + 1], 1):
        for delimiter in DELIMITERS:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            names = [cell.strip().casefold() for cell in cells]
            if set(needed) <= set(names):
                if doubled := [name for name in needed if names.count(name) > 1]:
                    raise ValueError(f"has two columns named {listing(doubled)}. Rename or remove one.")
                return number, delimiter, names
    raise ValueError(f"has no header with the column {listing(needed)}. Name the columns in its first line.")
