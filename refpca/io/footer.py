"""What lies below a table: lines of words, and rows of totals."""

import re
from collections.abc import Iterator
from itertools import chain, dropwhile, islice, tee
from operator import itemgetter

from refpca.io.layout import Layout
from refpca.io.lines import Line
from refpca.io.raw import RawTable

LONGEST_FOOTER = 20  # lines
MOST_TOTALS = 5  # rows
_STATISTIC = re.compile(
    r"((grand|sub|column) ?)?(totals?|sum|summe|gesamt|mean|average|avg|median|std|st\.? ?dev|standard deviation)\W*",
    re.IGNORECASE,
)


def split_off_last(lines: Iterator[Line], count: int) -> tuple[Iterator[Line], Iterator[Line]]:
    """All but the last `count` lines, and then those lines. Use up the first before the second.

    No Python code runs for a line, which matters in a long file.
    """
    ahead, behind = tee(lines)
    return map(itemgetter(1), zip(islice(ahead, count, None), behind)), behind


def split_off_footer(lines: Iterator[Line], layout: Layout) -> tuple[Iterator[Line], Iterator[Line]]:
    """The rows of the table, and then the lines of words below them. Use up the first before the second."""
    body, last_lines = split_off_last(lines, LONGEST_FOOTER)
    footer: list[Line] = []

    def last_rows() -> Iterator[Line]:
        last = list(last_lines)
        rows = list(dropwhile(layout.is_footer, reversed(last)))
        footer.extend(last[len(rows) :])
        yield from reversed(rows)

    return chain(body, last_rows()), iter(footer)


def refuse_totals(raw: RawTable, footer_lines: int) -> None:
    M = len(raw.lines)
    for m in range(max(1, M - MOST_TOTALS), M):
        for cells in raw.text.values():
            if _STATISTIC.fullmatch(cells[m]) and cells.count(cells[m]) == 1:
                raise ValueError(
                    f"line {raw.lines[m]}, {cells[m]!r}, looks like a total of the rows above it. "
                    f"Leave it out with `skip_footer={M - m + footer_lines}`, "
                    f"or keep it with `skip_footer={footer_lines}`."
                )
