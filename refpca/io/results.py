"""A folder that holds the whole results of each command's last run, and never loses anything else."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from refpca.io.manifest import MANIFEST, PROGRAM, Record, digest_of, is_as_recorded, read_manifest, write_manifest
from refpca.io.staging import BACKUP, locked, move, remove_empty, staging_folder


@contextmanager
def results_folder(
    path: str | os.PathLike[str], inputs: Iterable[str | os.PathLike[str]] = (), command: str = PROGRAM
) -> Iterator[Path]:
    """Yield an empty folder to write in. If the block succeeds, its files replace the command's last ones in `path`.

    Only unchanged files of the same `command` are ever replaced or removed, and never one of `inputs`, among which
    "-" is standard input.
    """
    folder = Path(path)
    sources = _identities([inputs] if isinstance(inputs, str | os.PathLike) else inputs)
    _refuse_file_in_the_way(folder)
    made = [place for place in (folder, *folder.parents) if not place.exists()]
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with staging_folder(folder) as staging:
            with locked(folder):
                _earlier_results(folder, command, sources)  # refuse before the work is done
            yield staging
            with locked(folder):
                _publish(staging, folder, command, sources)
    finally:
        remove_empty(made)


def _publish(staging: Path, folder: Path, command: str, inputs: list[os.stat_result]) -> None:
    earlier = _earlier_results(folder, command, inputs)
    others = {name: record for name, record in read_manifest(folder, command).items() if record.command != command}
    new = sorted(file.relative_to(staging).as_posix() for file in staging.rglob("*") if file.is_file())
    for name in new:
        _refuse_file_in_the_way((folder / name).parent)
        if name not in earlier and os.path.lexists(folder / name):
            _refuse_input(folder / name, inputs)
            origin = f"is a result of {others[name].command!r}" if name in others else "is not from an earlier run"
            raise ValueError(f"{folder / name} {origin}, and would be overwritten. Choose another folder, or move it.")
    write_manifest(staging, others | {name: Record(command, digest_of(staging / name)) for name in new})
    leaving = [*earlier, MANIFEST] if (folder / MANIFEST).exists() else []
    _exchange(folder, leaving, staging, [MANIFEST, *new])
    remove_empty({folder / parent for name in earlier for parent in Path(name).parents[:-1]})


def _exchange(folder: Path, leaving: list[str], staging: Path, arriving: list[str]) -> None:
    """All the old files leave before any new one arrives, so that not even a killed run leaves a mix."""
    backup = Path(tempfile.mkdtemp(prefix=BACKUP, dir=folder))
    moves = [(folder / name, backup / name) for name in leaving]
    moves += [(staging / name, folder / name) for name in arriving]
    begun = []
    try:
        for source, target in moves:
            begun.append((source, target))
            move(source, target)
    except BaseException:
        for source, target in reversed(begun):
            if not os.path.lexists(source):
                move(target, source)
        remove_empty([backup, *backup.rglob("*")])
        raise
    shutil.rmtree(backup, ignore_errors=True)


def _earlier_results(folder: Path, command: str, inputs: list[os.stat_result]) -> list[str]:
    """The files of the command's last run that are still there, once it is certain that they may go."""
    earlier = []
    for name, record in read_manifest(folder, command).items():
        if record.command == command and os.path.lexists(file := folder / name):
            _refuse_input(file, inputs)
            if not is_as_recorded(file, record):
                raise ValueError(
                    f"{file} was changed after an earlier run wrote it, and would be lost. "
                    "Move, rename or delete it, or choose another folder."
                )
            earlier.append(name)
    return earlier


def _identities(inputs: Iterable[str | os.PathLike[str]]) -> list[os.stat_result]:
    """What tells each input file under any name, and also when the shell made it standard input."""
    found = []
    for source in inputs:
        with suppress(OSError, ValueError, AttributeError):  # no such file, or standard input is closed or absent
            found.append(os.stat(sys.stdin.fileno() if source == "-" else source))
    return found


def _refuse_input(file: Path, inputs: list[os.stat_result]) -> None:
    if file.exists() and any(os.path.samestat(source, file.stat()) for source in inputs):
        raise ValueError(f"{file} is an input, and the results would replace it. Choose another folder.")


def _refuse_file_in_the_way(folder: Path) -> None:
    if any(place.exists() and not place.is_dir() for place in (folder, *folder.parents)):
        raise ValueError(f"Cannot make the folder {folder}: a file is in the way. Choose another folder.")
