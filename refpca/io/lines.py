"""From a path or an open file to numbered lines, and from a line to its cells."""

import csv
import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, Any

Source = str | os.PathLike[str] | IO[str] | IO[bytes]
Line = tuple[int, str]  # its number in the file, and its text

OWN_CORNER = '" ",'  # write_table begins so. In its files, text is quoted and nothing needs guessing.
_OPEN_QUOTE = re.compile(r'(?<![^\s,;|])"[^"]*(?:""[^"]*)*\Z')
_CLOSING_QUOTE = re.compile(r'[^"]*(?:""[^"]*)*"(?![^\s,;|])')


@contextmanager
def opened(source: Source, encoding: str) -> Iterator[IO[str]]:
    """The source as text. A file that the caller opened stays open."""
    with ExitStack() as stack:
        file: Any = getattr(sys.stdin, "buffer", sys.stdin) if source == "-" else source
        if isinstance(file, str | os.PathLike):
            file = stack.enter_context(open(file, "rb"))
        if not hasattr(file, "read"):
            raise ValueError("is not a path or an open file. Arrays and data frames go straight to a model.")
        if isinstance(file.read(0), bytes):
            try:
                file = io.TextIOWrapper(file, encoding, newline="")
            except LookupError:
                raise ValueError(f'`encoding="{encoding}"` is not known. Try `encoding="cp1252"`.') from None
            stack.callback(file.detach)
        yield file


def numbered_lines(file: IO[str], skip: int) -> Iterator[Line]:
    """The lines that hold more than separators and dashes. A line break inside quotes does not end a line."""
    number = 0
    lines = enumerate(file, 1)
    try:
        for number, text in lines:
            if number == 1:
                text = text.removeprefix("\ufeff")
                if "\0" in text:
                    raise ValueError(_not_text(text.encode(errors="replace"), "line 1 holds zero bytes"))
            if number <= skip:
                continue
            if '"' in text and text.count('"') % 2 and _OPEN_QUOTE.search(text):
                text += _rest_of_quote(lines, number)
            if text.lstrip(' \t\r\n,;|-"\x1a\xa0') or (number == 1 and text.startswith(OWN_CORNER)):
                yield number, text
    except UnicodeDecodeError as error:
        line = number + 1 + error.object.count(b"\n", 0, error.start)
        raise ValueError(_not_text(error.object, f"line {line} is not {error.encoding} text")) from None


def _rest_of_quote(lines: Iterator[Line], first: int) -> str:
    parts = []
    for _, text in lines:
        parts.append(text)
        if '"' in text.replace('""', "") and not _CLOSING_QUOTE.match(text):
            break
        if text.count('"') % 2:
            return "".join(parts)
    raise ValueError(f'line {first} opens a quote (") that is never closed. Close it or remove it.')


def _not_text(start: bytes, cause: str) -> str:
    if start.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        return "is a workbook or an archive. Save the sheet as CSV, or pass a data frame to the model."
    likely = "utf-16" if b"\0" in start else "cp1252"
    return f'{cause}. Save it as "CSV UTF-8", or name its encoding, for example `encoding="{likely}"`.'


def cells_of(line: Line, delimiter: str) -> list[str]:
    """The cells of a line. A space as the delimiter stands for any run of spaces and tabs."""
    number, text = line
    if '"' not in text:
        return text.split() if delimiter == " " else text.rstrip("\r\n").split(delimiter)
    if delimiter == " ":
        text = text.replace("\t", " ").strip()
    try:
        return next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        raise ValueError(f"line {number}, {excerpt(text)}, cannot be split into cells. Check its quotes.") from None


def unescaped(cell: str) -> str:
    """Text without the apostrophe that write_table put before it."""
    return cell.removeprefix("'")


def excerpt(text: str) -> str:
    """The start of a line or cell, for a message."""
    text = text.strip()
    return repr(text if len(text) <= 40 else text[:37] + "...")
