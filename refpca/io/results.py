"""A folder that holds the whole results of one run, and never loses anything else."""

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

MANIFEST = ".refpca-results.json"  # the name and SHA-256 of each file that the last run wrote


@contextmanager
def results_folder(path: str | os.PathLike[str], inputs: Iterable[str | os.PathLike[str]] = ()) -> Iterator[Path]:
    """Yield an empty folder to write files in. If the block succeeds, they replace the earlier results in `path`.

    Only unchanged files of an earlier run are ever replaced or removed, and never one of `inputs`.
    """
    folder = Path(path)
    sources = [Path(source) for source in ([inputs] if isinstance(inputs, str | os.PathLike) else inputs)]
    if any(place.exists() and not place.is_dir() for place in (folder, *folder.parents)):
        raise ValueError(f"Cannot make the folder {folder}: a file is in the way. Choose another folder.")
    _earlier_results(folder, sources)  # refuse before the work is done
    made = [place for place in (folder, *folder.parents) if not place.exists()]
    folder.mkdir(parents=True, exist_ok=True)
    staging = Path(tempfile.mkdtemp(prefix=".refpca-new-", dir=folder))
    try:
        yield staging
        _publish(staging, folder, sources)
    finally:
        shutil.rmtree(staging, ignore_errors=True)
        with suppress(OSError):  # rmdir removes only a folder that was left empty
            for place in made:
                place.rmdir()


def _publish(staging: Path, folder: Path, inputs: list[Path]) -> None:
    earlier = _earlier_results(folder, inputs)
    new = sorted(file.name for file in staging.iterdir())
    for name in new:
        if name not in earlier and os.path.lexists(folder / name):
            _refuse_input(folder / name, inputs)
            raise ValueError(
                f"{folder / name} is not from an earlier run, and would be overwritten. "
                "Move it, or choose another folder."
            )
    (staging / MANIFEST).write_text(json.dumps({name: _digest(staging / name) for name in new}, indent=1))
    if (folder / MANIFEST).exists():
        earlier.append(MANIFEST)

    # All the old files leave before any new one arrives, so that not even a killed run leaves a mix.
    backup = Path(tempfile.mkdtemp(prefix=".refpca-earlier-", dir=folder))
    moves = [(folder / name, backup / name) for name in earlier]
    moves += [(staging / name, folder / name) for name in [MANIFEST, *new]]
    begun = []
    try:
        for move in moves:
            begun.append(move)
            os.replace(*move)
    except BaseException:
        for source, target in reversed(begun):
            if not os.path.lexists(source):
                os.replace(target, source)
        backup.rmdir()  # not reached if putting back fails, so the earlier results survive in it
        raise
    shutil.rmtree(backup, ignore_errors=True)


def _earlier_results(folder: Path, inputs: list[Path]) -> list[str]:
    """The files of the last run that are still there, once it is certain that they may go."""
    manifest = folder / MANIFEST
    if not manifest.exists():
        return []
    try:
        digests = dict(json.loads(manifest.read_bytes()))
    except (ValueError, TypeError):
        raise ValueError(
            f"{manifest} is damaged. Delete it and the earlier results, or choose another folder."
        ) from None
    # Names come from the folder's own listing, so a manifest cannot point outside it.
    files = [file for file in sorted(folder.iterdir()) if file.name in digests]
    for file in files:
        _refuse_input(file, inputs)
        if file.is_symlink() or not file.is_file() or _digest(file) != digests[file.name]:
            raise ValueError(
                f"{file} was changed after an earlier run wrote it, and would be lost. "
                "Move, rename or delete it, or choose another folder."
            )
    return [file.name for file in files]


def _refuse_input(file: Path, inputs: list[Path]) -> None:
    if file.exists() and any(source.exists() and source.samefile(file) for source in inputs):
        raise ValueError(f"{file} is an input, and the results would replace it. Choose another folder.")


def _digest(file: Path) -> str:
    digest = hashlib.sha256()
    with file.open("rb") as stream:
        while block := stream.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()
