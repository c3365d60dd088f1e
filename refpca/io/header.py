"""Telling a header from a first sample."""

import re
from collections.abc import Sequence

import numpy as np

from refpca.io.cells import Spelling

COLUMNS_JUDGED = 200
STEP_TOLERANCE = 0.15  # by which the steps of an axis may differ, from rounding or from the optics


def is_header(row: list[str], below: list[list[str]], spelling: Spelling) -> bool | None:
    """Whether `row` names the columns of the rows `below`. None when it could as well be a sample."""
    if not below:
        return not any(map(spelling.is_number, row))
    if len(row) > COLUMNS_JUDGED:  # the first columns, and any names at the end, such as a response's
        last = range(max(COLUMNS_JUDGED, len(row) - COLUMNS_JUDGED), len(row))
        judged = [*range(COLUMNS_JUDGED), *(n for n in last if spelling.is_word(row[n]))]
        row, *below = ([cells[n] for n in judged] for cells in [row, *below])
    columns = list(zip(*below))
    pairs = [(cell, column, spelling.is_text(column)) for cell, column in zip(row, columns)]
    words = sum(_is_name(cell, column, spelling) for cell, column, text in pairs if not text)
    numeric = [(cell, column) for cell, column, text in pairs if not text and spelling.is_number(cell)]
    if words > len(numeric) or not numeric:
        return words > 0

    # Numbers over numbers: wavelengths, years or 0, 1, 2 if they run in order and are unlike the data.
    top = np.array([spelling.number(cell) for cell, _ in numeric], dtype=float)
    data = np.array([[spelling.number(cell) for cell in column] for _, column in numeric], dtype=float).T
    with np.errstate(all="ignore"):
        known = np.isfinite(data)
        size = np.abs(top)
        apart = known.any() and (((size > 5 * abs(data)) | ~known).all() or ((5 * size < abs(data)) | ~known).all())
        whole = (top % 1 == 0).all() and 2 * (data[known] % 1 != 0).sum() > known.sum()
        ordered, even = is_ordered(top), is_even(top) and not is_even(data[0])
        close = ordered and (top % 1 == 0).all() and _is_narrow(top) and not all(map(_is_narrow, data))  # 2019, 2020
    unlike = apart or whole
    # A name over names: empty, or without the digits that s1, s2 or dates all have.
    unnamed = not row[0].strip() and all(map(str.strip, columns[0])) and (pairs[0][2] or is_counter(columns[0]))
    named = any(text and _has_digit(*column) and not _has_digit(cell) and cell for cell, column, text in pairs)
    named = named or row[0].strip().casefold() in {"sample", "name", "id"} - {columns[0][0].strip().casefold()}

    if (unnamed and pairs[0][2]) or (ordered and (unnamed or (words or named) and (unlike or even))):
        return True
    if even and unlike and len(top) >= 5:
        return True
    counts = len(top) > 2 and (top == np.arange(len(top))).all()
    doubt = len(top) > 1 and (apart or close or (whole and ordered) or (even and len(top) > 3))
    return None if words or named or unnamed or counts or doubt else False


def is_ordered(numbers: np.ndarray) -> bool:
    """Strictly rising or falling."""
    return len(numbers) > 1 and bool((numbers[1:] > numbers[:-1]).all() or (numbers[1:] < numbers[:-1]).all())


def is_even(numbers: np.ndarray) -> bool:
    """In order, with steps of much the same size, as an instrument's axis is."""
    if len(numbers) < 3 or not is_ordered(numbers):
        return False
    steps = np.abs(np.diff(numbers))
    return bool((abs(np.diff(steps)) <= STEP_TOLERANCE * steps[1:]).all())


def is_counter(column: Sequence[str]) -> bool:
    """0, 1, 2, ... or 1, 2, 3, ..."""
    return any(all(cell.strip() == str(n) for n, cell in enumerate(column, first)) for first in (0, 1))


def _is_name(cell: str, column: Sequence[str], spelling: Spelling) -> bool:
    """A word, unless it is a number in the same dress as those below it, such as 1,410.5 or 12%."""
    return spelling.is_word(cell) and not (spelling.is_formatted(cell) and any(map(spelling.is_formatted, column)))


def _is_narrow(numbers: np.ndarray) -> bool:
    return bool(10 * np.ptp(numbers) < abs(numbers).min())


def _has_digit(*cells: str) -> bool:
    return all(re.search(r"\d", cell) for cell in cells)
