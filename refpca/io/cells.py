"""What a cell holds: a number, nothing, or a word."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

# Case counts: Na is sodium.
MISSING = frozenset(
    {"", "NA", "na", "N/A", "n/a", "N.A.", "n.a.", "#N/A", "<NA>", "NaN", "nan", "NAN", "NULL", "null", "None"}
    | {"missing", "?", ".", "-", "--", "\N{EN DASH}", "\N{EM DASH}"}
)
SWAP_MARKS = "".join(map(chr, range(128))).translate(str.maketrans(",.", ".,"))

# A number that someone has formatted: 1,234.5 or 12% or $5 or <0.1 or 1.5 mg.
_FORMATTED = re.compile(
    r"[-+<>~≤≥$€£( ]*(?:(?:\d{1,3}(?:[,.'’\s]\d{3})+(?:[.,]\d+)?|\d*[.,]?\d+(?:[eEdD][-+]?\d+)?)\s*[%$€£)*]?"
    r"|\d+[.,]\d+ ?[^\W\d]\D{0,7})"
)


@dataclass
class Spelling:
    """How a file spells its numbers and its missing values."""

    decimal: str = "."
    missing: frozenset[str] = MISSING

    def __post_init__(self) -> None:
        # A code such as -999 is missing however it is written.
        self.codes = {float(cell.replace(",", ".")) for cell in self.missing if re.fullmatch(r"-?\d+[.,]?\d*", cell)}

    def number(self, cell: str) -> float | None:
        """The cell's value: NaN if it is missing, None if it is a word."""
        cell = cell.strip()
        if cell in self.missing:
            return math.nan
        if "_" in cell:  # Python would read the sample name 1_2 as twelve
            return None
        if self.decimal != ".":
            cell = cell.translate(SWAP_MARKS) if self.decimal == "," else cell.replace(",", ".")
        try:
            value = float(cell.replace("\N{MINUS SIGN}", "-"))
        except ValueError:
            return None
        return math.nan if value in self.codes else value

    def is_number(self, cell: str) -> bool:
        value = self.number(cell)
        return value is not None and not math.isnan(value)

    def is_word(self, cell: str) -> bool:
        return self.number(cell) is None

    def is_text(self, column: Iterable[str]) -> bool:
        """Whether a column is one of words, rather than one of numbers with some bad cells."""
        numbers, words = [], []
        filled = [cell for cell in column if cell not in self.missing]
        for cell in filled[:: 1 + len(filled) // 2_000]:
            value = self.number(cell)
            if value is None and not _FORMATTED.fullmatch(cell.strip()):
                words.append(cell)
            elif value is None or not math.isnan(value):
                numbers.append(cell)
        return len(words) > len(numbers) and len(set(words)) > len(set(numbers))


EITHER_MARK = Spelling(decimal=".,")


def is_missing_label(column: np.ndarray) -> np.ndarray:
    """For each row of a label, whether it is NaN or empty text."""
    return np.asarray(column == "" if column.dtype.kind == "U" else column != column)
