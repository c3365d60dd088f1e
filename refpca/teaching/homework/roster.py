"""The students of a class, and a safe file name for each."""

import re
from itertools import count
from pathlib import Path

from ...io.footer import STATISTIC
from ...io.lines import excerpt
from ..exercises import tidy_name
from .records import Record, read_bytes, records

MOST_BYTES, MOST_STUDENTS, LONGEST_NAME = 10_000_000, 20_000, 200
LONGEST_ID = 50  # letters, which at four bytes each still fit in a file name
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)


def read_roster(path: Path, encoding: str) -> list[str]:
    """The names in the column `student`."""
    try:
        return _names(records(read_bytes(path, MOST_BYTES).decode(encoding), ["student"]))
    except (UnicodeDecodeError, LookupError):
        raise ValueError(
            f'The roster {path} is not {encoding} text. Save it as "CSV UTF-8", or name its encoding, for example '
            '`encoding="cp1252"`.'
        ) from None
    except ValueError as error:
        raise ValueError(f"The roster {path} {error}") from None


def _names(rows: list[Record]) -> list[str]:
    if not 0 < len(rows) <= MOST_STUDENTS:
        raise ValueError(f"has {len(rows):,} students. Give from 1 to {MOST_STUDENTS:,}, one a line.")
    names: list[str] = []
    lines: dict[str, int] = {}
    for line, cells, surplus in rows:
        name = tidy_name(cells["student"])
        if surplus:
            raise ValueError(f"has more cells in line {line} than its header. Put a name with a comma in quotes.")
        if not 0 < len(name) <= LONGEST_NAME:
            raise ValueError(f"needs a student's name of 1 to {LONGEST_NAME} letters in line {line}. Correct the line.")
        if STATISTIC.fullmatch(name):
            raise ValueError(
                f"has {excerpt(name)} in line {line}, which looks like a total. "
                "Remove the line or, if it is a student, write their full name."
            )
        if (earlier := lines.setdefault(folded(name), line)) != line:
            raise ValueError(
                f"names {excerpt(name)} in lines {earlier} and {line}; case and spacing do not count. "
                "Remove one line, or tell the two apart, for example with their student numbers."
            )
        names.append(name)
    return names


def folded(name: str) -> str:
    """What is compared of a name. A leading apostrophe is how a CSV file keeps a name from running as a formula."""
    return tidy_name(name).lstrip("'").casefold()


def new_id(name: str, taken: set[str]) -> str:
    """A file name without its suffix, which every system allows. `taken` holds those in use, folded."""
    stem = re.sub(r"\W+", "-", name)[:LONGEST_ID].strip("-") or "student"
    candidates = (stem if n == 1 else f"{stem}-{n}" for n in count(1))
    return next(id_ for id_ in candidates if folded(id_) not in taken and not _WINDOWS_DEVICE.fullmatch(id_))
