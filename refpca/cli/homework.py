"""refpca homework and refpca mark."""

import glob
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from .._names import listing
from ..io.results import results_folder
from ..io.table import counted
from ..teaching.grids import one_line
from ..teaching.homework import Homework, grade, set_homework, write_results
from .terminal import say

MOST_NOTES_SHOWN = 30


def homework(args: Namespace) -> None:
    out = Path(args.out)
    changes = set_homework(Path(args.roster), args.kind, out, args.format, args.encoding)
    say(f"Set a problem for {counted(len(changes.added), 'student')}.")
    if changes.kept:
        say(f"Kept the problem that was set earlier for {counted(len(changes.kept), 'student')}.")
    if changes.dropped:
        say(f"Not on this roster, but kept in case they hand in: {listing(changes.dropped)}.")
    say(f"Give each student their own sheet and form from {out / 'students'}. Keep the rest of {out} to yourself.")


def mark(args: Namespace) -> None:
    homework = Homework.load(Path(args.homework))
    paths = list({path.absolute(): path for name in args.forms for path in _files(name)}.values())
    with results_folder(args.out, paths, command="mark") as staging:
        grading = grade(homework, paths)
        write_results(grading, staging)
    for note in grading.notes[:MOST_NOTES_SHOWN]:
        say(one_line(note))
    if len(grading.notes) > MOST_NOTES_SHOWN:
        say(f"All {len(grading.notes):,} notes are in {Path(args.out, 'notes.txt')}.")
    say(f"Marked {len(grading.marks):,} of {counted(len(homework.students), 'student')}.")
    say(f"Wrote to {args.out}: gradebook.csv, notes.txt, and a file for each marked student in feedback")


def _files(name: str) -> Iterator[Path]:
    """A file, the files in a folder, or those that match a pattern, which the Windows shell does not expand."""
    matches = [name] if Path(name).exists() else sorted(glob.glob(name))
    if not matches:
        raise ValueError(f"There is no file or folder {name}. Check its name.")
    for path in map(Path, matches):
        inside = (file for file in sorted(path.rglob("[!.]*")) if file.is_file())
        yield from inside if path.is_dir() else [path]
