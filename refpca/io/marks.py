"""Guessing the delimiter and the decimal mark from the first lines of a file."""

import re
from collections import Counter

from refpca.io.cells import EITHER_MARK
from refpca.io.lines import Line, quoted, split

_UNSPLIT = re.compile(r"\d[,;\t]|[,;\t] *[-.\d]|(?:^| )[-\d.][-+\d.eE]* +[-\d.]+$")  # numbers left in one cell
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")


def guess_delimiter(lines: list[Line]) -> str:
    """The first of tab, semicolon, comma, bar and space that frees the numbers about as well as any."""
    probe = [line for line in lines if re.search(r"\d", line[1])][-9:]  # below any title
    scores = {mark: sum(_score(line, mark) for line in probe) for mark in "\t;,| "}
    best = max(scores.values())
    if not best:
        return max(",;\t", key=lines[-1][1].count)
    delimiter = next(mark for mark, score in scores.items() if 2 * score > best)
    if delimiter == "," and scores[" "] >= scores[","] > 5 * len(probe):
        raise ValueError(
            f"in line {probe[-1][0]}, {quoted(probe[-1][1])}, commas may separate cells or mark decimals. "
            'Say which with `delimiter=","` or `delimiter=" "`.'
        )
    if delimiter == "\t":  # are tabs repeated to line the columns up?
        rows = [row for line in lines if len(row := line[1].rstrip("\r\n").split("\t")) > 1]
        filled = [len(row) - row.count("") for row in rows]
        aligned = len(set(filled)) == 1 and len({len(row) for row in rows}) > 1
        if aligned and any("" in row[:count] for row, count in zip(rows, filled)):
            return " "
    return delimiter


def _score(line: Line, delimiter: str) -> int:
    try:
        cells = split(line, delimiter)
    except ValueError:
        return 0
    words = [cell for cell in cells if cell.endswith(",") or not EITHER_MARK.is_number(cell)]
    if len(words) == len(cells) or (len(cells) == 1 and "," in line[1] and '"' not in line[1]):
        return 0
    return 1 if any(_UNSPLIT.search(word) for word in words) else 10


def guess_width(rows: list[list[str]]) -> int:
    """The length of the rows that hold most of the numbers."""
    votes = Counter({len(rows[-1]): 0})
    for row in rows[-30:]:
        votes[len(row)] += sum(map(EITHER_MARK.is_number, row))
    return max(votes, key=lambda width: (votes[width], width))


def guess_decimal(rows: dict[int, list[str]], delimiter: str) -> str:
    """The mark that most numbers use. 1,234 alone does not settle it, unless the mark is usual with the delimiter."""
    numbers = [(n, cell.strip()) for n, row in rows.items() for cell in row if EITHER_MARK.is_number(cell)]
    marked = {mark: [(n, cell) for n, cell in numbers if mark in cell] for mark in ".,"}
    certain = {mark: sum(not _THOUSANDS.fullmatch(cell) for _, cell in marked[mark]) for mark in marked}
    usual, unusual = ",." if delimiter == ";" else ".,"
    if any(certain.values()):
        return max(certain, key=certain.__getitem__)
    if marked[unusual]:
        line, cell = marked[unusual][0]
        raise ValueError(
            f'in line {line}, {cell!r} may have decimals or thousands. For decimals pass `decimal="{unusual}"`; '
            "otherwise save the file without thousands separators."
        )
    return usual if marked[usual] else "."
