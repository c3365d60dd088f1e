"""Each lesson as two Jupyter notebooks: one to hand out, and one with the answers."""

import json
from pathlib import Path

from ._course import CAPTION, Lesson

INSTALL = """**Before you start, install refpca.** It needs Python 3.10 or later. It is not on PyPI, so you need
either a clone of its repository or a wheel file, which your lecturer can give you. Run one of these two lines in a new
cell, with your own path. Then restart the kernel.

```text
%pip install "path/to/the/refpca/folder"
%pip install "path/to/the/wheel/file.whl"
```

You do this only once on each computer. It also installs NumPy and matplotlib, and the data of every lesson."""


def write_notebooks(lesson: Lesson, out: Path) -> tuple[Path, Path]:
    """Write NAME.ipynb, which has no answers, and NAME_answers.ipynb. Their cells have not been run."""
    files = out / f"{lesson.name}.ipynb", out / f"{lesson.name}_answers.ipynb"
    for file, answers in zip(files, [False, True]):
        file.write_text(_notebook(lesson, answers), encoding="utf-8", newline="\n")
    return files


def _notebook(lesson: Lesson, answers: bool) -> str:
    sources = [("markdown", INSTALL)]
    for cell in lesson.cells:
        if answers or not cell.is_answer:
            sources.append((cell.kind, CAPTION.sub(r"# \1: \2\n", cell.source)))
    cells = []
    for number, (kind, source) in enumerate(sources):
        not_run: dict[str, object] = {"execution_count": None, "outputs": []} if kind == "code" else {}
        cells.append({"cell_type": kind, "id": str(number), "metadata": {}, "source": source, **not_run})
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return json.dumps(
        {"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}, indent=1
    )
