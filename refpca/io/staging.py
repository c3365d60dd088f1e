"""The hidden folders in which a run prepares its results, and the clearing of those that a killed run left."""

import os
import shutil
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from refpca.io.manifest import MANIFEST, is_as_recorded, read_manifest

STAGING, BACKUP = ".refpca-new-", ".refpca-earlier-"  # how the names of the hidden folders begin
ONE_DAY = 24 * 60 * 60  # seconds


@contextmanager
def staging_folder(folder: Path) -> Iterator[Path]:
    """An empty hidden folder in `folder`. It is locked while this run lives, so that no other run clears it."""
    with ExitStack() as stack:
        with locked(folder):
            _clear_killed_runs(folder)
            staging = Path(tempfile.mkdtemp(prefix=STAGING, dir=folder))
            stack.enter_context(locked(staging))
            stack.callback(shutil.rmtree, staging, ignore_errors=True)
        yield staging


@contextmanager
def locked(folder: Path, wait: bool = True) -> Iterator[bool]:
    """Keep other runs out of `folder`, and yield False if the system has no locks for it.

    The system lifts the lock however the process ends. Without `wait`, a lock in use raises BlockingIOError.
    """
    if sys.platform in ("win32", "emscripten"):
        yield False
        return
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
            has_locks = True
        except BlockingIOError:
            raise
        except OSError:  # some network drives
            has_locks = False
        yield has_locks
    finally:
        os.close(descriptor)


def move(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    os.replace(source, target)


def remove_empty(folders: Iterable[Path]) -> None:
    """Remove those of the `folders` that hold nothing, innermost first."""
    for folder in sorted(folders, reverse=True):
        with suppress(OSError):
            folder.rmdir()


def _clear_killed_runs(folder: Path) -> None:
    """If a run was killed while it moved files, first make whole the results that the manifest lists."""
    for backup in _hidden_folders(folder, BACKUP):
        if (backup / MANIFEST).exists() and not (folder / MANIFEST).exists():
            move(backup / MANIFEST, folder / MANIFEST)
        _bring_back(backup, folder)
        remove_empty([backup, *backup.rglob("*")])  # earlier results that cannot go back are never deleted
    for staging in _hidden_folders(folder, STAGING):
        # A live run holds its lock, and another user's folder cannot be opened: both are an OSError.
        with suppress(OSError), locked(staging, wait=False) as has_locks:
            if has_locks or time.time() - staging.stat().st_mtime > ONE_DAY:
                _bring_back(staging, folder)
                shutil.rmtree(staging)


def _hidden_folders(folder: Path, prefix: str) -> list[Path]:
    return [place for place in folder.glob(f"{prefix}*") if not place.is_symlink() and os.access(place, os.R_OK)]


def _bring_back(hidden: Path, folder: Path) -> None:
    for name, record in read_manifest(folder).items():
        if not os.path.lexists(folder / name) and is_as_recorded(hidden / name, record):
            move(hidden / name, folder / name)
