"""What lies below a table: lines of words, and rows of totals."""

import re
from collections.abc import Iterator

from refpca.io.layout import Layout
from refpca.io.lines import Batch, Line, batch_of
from refpca.io.raw import RawTable

LONGEST_FOOTER = 20  # lines
MOST_TOTALS = 5  # rows
STATISTIC = re.compile(
    r"((grand|sub|column) ?)?(totals?|sum|summe|gesamt|mean|average|avg|median|std|st\.? ?dev|standard deviation)\W*",
    re.IGNORECASE,
)


def without_last(batches: Iterator[Batch], count: int, footer: list[Line]) -> Iterator[Batch]:
    """All but the last `count` lines, which are put in `footer`."""
    numbers: list[int] = []
    texts: list[str] = []
    for batch in batches:
        numbers, texts = numbers + batch.numbers, texts + batch.texts
        end = max(0, len(texts) - count)
        yield Batch(numbers[:end], texts[:end])
        numbers, texts = numbers[end:], texts[end:]
    footer.extend(zip(numbers, texts))


def without_footer(batches: Iterator[Batch], layout: Layout, footer: list[Line]) -> Iterator[Batch]:
    """The rows of the table. The lines of words below them are put in `footer`."""
    last: list[Line] = []
    yield from without_last(batches, LONGEST_FOOTER, last)
    while last and layout.is_footer(last[-1]):
        footer.insert(0, last.pop())
    yield batch_of(last)


def refuse_totals(raw: RawTable, footer_lines: int) -> None:
    M = len(raw.lines)
    for m in range(max(1, M - MOST_TOTALS), M):
        for cells in raw.text.values():
            if STATISTIC.fullmatch(cells[m]) and cells.count(cells[m]) == 1:
                raise ValueError(
                    f"line {raw.lines[m]}, {cells[m]!r}, looks like a total of the rows above it. "
                    f"Leave it out with `skip_footer={M - m + footer_lines}`, "
                    f"or keep it with `skip_footer={footer_lines}`."
                )
