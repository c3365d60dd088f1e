"""Each lesson as a page with its output, and as a notebook."""

import json
import re
import sys
from itertools import groupby
from pathlib import Path
from types import FrameType
from typing import Any

from refpca import equations
from tutorials._course import Lesson, Output, run

Uses = dict[str, bool]  # the equations that ran, and whether the lesson itself called each


def write_lesson(lesson: Lesson, folder: Path) -> Uses:
    outputs, uses = traced_run(lesson, folder)
    (folder / f"{lesson.name}.md").write_text(page(lesson, outputs), encoding="utf-8")
    (folder / f"{lesson.name}.ipynb").write_text(json.dumps(notebook(lesson), indent=1), encoding="utf-8")
    return uses


def traced_run(lesson: Lesson, folder: Path) -> tuple[list[Output], Uses]:
    uses: Uses = {}
    home = str(Path(equations.__file__).parent)

    def on_call(frame: FrameType, event: str, argument: Any) -> None:
        if frame.f_code.co_filename.startswith(home) and frame.f_back:
            name = frame.f_code.co_name
            uses[name] = uses.get(name) or frame.f_back.f_code.co_filename == str(lesson.path)

    earlier = sys.gettrace()
    sys.settrace(on_call)
    try:
        return run(lesson, folder), uses
    finally:
        sys.settrace(earlier)


def page(lesson: Lesson, outputs: list[Output]) -> str:
    parts = [
        f"# {lesson.number}. {lesson.title}",
        f"{lesson.week} · [Download the notebook]({lesson.name}.ipynb)",
        lesson.cells[0].source.partition("\n")[2],
    ]
    for cell, output in zip(lesson.cells[1:], outputs[1:]):
        code = re.sub(r"^# (Figure|Animation): .*\n", "", cell.source, flags=re.MULTILINE)  # it becomes the caption
        parts.append(cell.source if cell.kind == "markdown" else f"````python\n{code}\n````")
        if output.text:
            parts.append(f"````{{code-block}} text\n:class: output\n\n{output.text.rstrip()}\n````")
        if cell.figure:
            caption, source = cell.figure.caption, cell.figure.source
            parts.append(f":::{{figure}} {output.figures[0].name}\n:alt: {caption}\n\n{caption} *({source})*\n:::")
    return "\n\n".join(parts) + "\n"


def notebook(lesson: Lesson) -> dict[str, Any]:
    """The lesson's cells, not yet run. They need refpca installed, and nothing from the checkout."""
    cells = []
    for number, cell in enumerate(lesson.cells):
        unrun = {"execution_count": None, "outputs": []} if cell.kind == "code" else {}
        cells.append({"cell_type": cell.kind, "id": str(number), "metadata": {}, "source": cell.source, **unrun})
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return {"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}


def overview(course: list[Lesson]) -> str:
    parts = ["# The course", "Each lesson opens with a question and ends with exercises. Each is also a notebook."]
    for week, members in groupby(course, lambda lesson: lesson.week):
        names = "".join(f"lessons/{lesson.name}\n" for lesson in members)
        parts += [f"## {week}", f"```{{toctree}}\n:maxdepth: 1\n\n{names}```"]
    return "\n\n".join(parts) + "\n"
