"""The record, in a results folder, of which command wrote each file and of what the file held."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

MANIFEST = ".refpca-results.json"
PROGRAM = "a Python program"  # the command of a caller that names none

# A manifest of release 0.1.0 names no command. The first of these files that it lists tells which one wrote it.
_COMMAND_OF = {
    "model.npz": "fit",
    "thresholds.csv": "components",
    "reconstructed.csv": "reconstruct",
    "scores.csv": "apply",
    "predictions.csv": "apply",
    "preprocessed.csv": "apply",
}


class Record(NamedTuple):
    command: str
    digest: str


def read_manifest(folder: Path, command: str = PROGRAM) -> dict[str, Record]:
    """The record of each file, by its path from `folder`, as `command` is to understand them."""
    manifest = folder / MANIFEST
    if not manifest.exists():
        return {}
    try:
        entries = dict(json.loads(manifest.read_bytes()))
        unnamed = next((_COMMAND_OF[name] for name in _COMMAND_OF if name in entries and command != PROGRAM), PROGRAM)
        return {
            name: Record(unnamed, entry) if isinstance(entry, str) else Record(*entry)
            for name, entry in entries.items()
            if _lies_inside(folder, name)
        }
    except (ValueError, TypeError):
        raise ValueError(
            f"{manifest} is damaged. Delete it and the earlier results, or choose another folder."
        ) from None


def write_manifest(folder: Path, records: Mapping[str, Record]) -> None:
    (folder / MANIFEST).write_text(json.dumps(records, indent=1), encoding="utf-8")


def is_as_recorded(file: Path, record: Record) -> bool:
    return file.is_file() and not file.is_symlink() and digest_of(file) == record.digest


def digest_of(file: Path) -> str:
    digest = hashlib.sha256()
    with file.open("rb") as stream:
        while mebibyte := stream.read(2**20):
            digest.update(mebibyte)
    return digest.hexdigest()


def _lies_inside(folder: Path, name: str) -> bool:
    """A manifest must not lead to a file outside its folder, by `..`, by a full path or through a link."""
    path = Path(name)
    return not path.anchor and (folder / path.parent).resolve() == folder.resolve() / path.parent
