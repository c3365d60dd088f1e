"""Replacing a file in one step."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a temporary path beside `path`, with the same suffix. It becomes `path` only if the block succeeds."""
    target = Path(path)
    if target.is_dir():
        raise ValueError(f"{target} is a folder. Give the name of a file.")
    if not target.parent.is_dir():
        raise ValueError(f"Cannot write {target}: there is no folder {target.parent}. Make it first.")
    temporary = target.with_name(f".refpca-{uuid4().hex}{target.suffix}")
    try:
        yield temporary
        os.replace(temporary, target)
    finally:
        temporary.unlink(missing_ok=True)
