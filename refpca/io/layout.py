"""How the table lies in a file: its marks, its width, where it starts and what its columns are called."""

import re
from dataclasses import dataclass, field

from refpca.io.cells import EITHER_MARK, Spelling
from refpca.io.lines import Line, cells_of, excerpt
from refpca.io.table import counted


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
    own: bool = False  # from write_table
    notes: list[str] = field(default_factory=list)

    def fits(self, row: list[str]) -> bool:
        return len(row) >= self.needed and not "".join(row[self.width :]).strip()

    def lacks_corner(self, row: list[str]) -> bool:
        """One cell short, as R writes the header over row names."""
        return last_filled(row) == self.needed - 1 and len(row) < self.width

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


def last_filled(row: list[str]) -> int:
    """The length of a row without the empty cells at its end."""
    return next((n for n in range(len(row), 0, -1) if row[n - 1].strip()), 0)
