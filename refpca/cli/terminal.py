"""Talking to the terminal: messages in the words of the command line, and progress."""

import logging
import os
import re
import sys
from collections.abc import Iterator
from typing import Any

from .._estimator import Progress

_RENAMED = {
    "n_components": "components",
    "folds": "cv",
    "n_resamples": "bootstrap",
    "random_state": "seed",
    "confidence": "monitor",
    "ranking": "select",
}
_SAME = (
    "method scale center solver whiten keep remove test groups width degree kernel share q_method max_components label "
    "columns exclude row_names header delimiter decimal missing skip_rows skip_footer transpose encoding"
)
_FLAGS = _RENAMED | {name: name.replace("_", "-") for name in _SAME.split()}


def in_flags(message: str) -> str:
    """The library names its options as Python does; here they become flags.

    >>> in_flags('Pass `header=False`, `encoding="cp1252"` or fewer `n_components`.')
    'Pass --no-header, --encoding cp1252 or fewer --components.'
    """

    def flag(match: re.Match[str]) -> str:
        name, value = _FLAGS.get(match[1]), match[2]
        if name is None:
            return match[0]
        if value in (None, "True", "False"):
            return f"--no-{name}" if value == "False" else f"--{name}"
        value = re.sub(r"^\[(.*)\]$", r"\1", value)
        return f"--{name} " + re.sub(r"""^["']([\w.-]+)["']$""", r"\1", value)

    return re.sub(r"`(\w+)(?:=([^`]+))?`", flag, message)


def say(*parts: object) -> None:
    """Print, also where the terminal cannot show every character of a name."""
    encoding = sys.stdout.encoding or "utf-8"
    try:
        print(" ".join(map(str, parts)).encode(encoding, "backslashreplace").decode(encoding), flush=True)
    except BrokenPipeError:  # as after `| head`: nobody reads on, but the files are still wanted
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


class Notices(logging.Handler):
    """Shows each thing that the library logs, once."""

    def __init__(self, level: int) -> None:
        super().__init__(level)
        self.shown: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if (message := record.getMessage()) not in self.shown:
            self.shown.add(message)
            say(in_flags(message))


def progress(what: str) -> Progress:
    """A counter that overwrites itself, if someone is watching."""

    def count(items: Any) -> Iterator[Any]:
        try:
            for done, item in enumerate(items):
                print(f"\r{what}: {done} of {len(items)}", end="", file=sys.stderr, flush=True)
                yield item
        finally:
            print("\r\033[K", end="", file=sys.stderr, flush=True)

    return count if sys.stderr.isatty() else None
