"""Reading lessons in the percent cell format, and running them cell by cell.

A cell makes at most one figure, with `plots.panels("name")`, and describes it in a comment:

    # Figure: What it shows. | Its place in the documents

With `# Animation:` instead, the cell's `animation` is saved as a GIF.
"""

import io
import logging
import re
import warnings
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any, NamedTuple

WEEKS = {1: "PCA", 5: "Preprocessing and computing", 10: "Regression", 15: "Spectra, images and processes"}
UNDATED: dict[str, Any] = {"png": {"Software": None}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}


class Figure(NamedTuple):
    name: str
    caption: str
    source: str
    animated: bool


class Cell(NamedTuple):
    kind: str  # "markdown" or "code"
    source: str
    line: int  # of its "# %%" in the file
    figure: Figure | None


class Lesson(NamedTuple):
    path: Path
    title: str
    cells: list[Cell]

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def number(self) -> int:
        return int(self.name[:2])

    @property
    def week(self) -> str:
        """Such as "Week 3: Regression". WEEKS holds each week's first lesson."""
        begun = [topic for first, topic in WEEKS.items() if first <= self.number]
        return f"Week {len(begun)}: {begun[-1]}"

    def figures(self, format: str = "png") -> dict[str, Figure]:
        """The figures by file name."""
        return {self.file_name(cell.figure, format): cell.figure for cell in self.cells if cell.figure}

    def file_name(self, figure: Figure, format: str) -> str:
        return f"{self.number:02}_{figure.name}.{'gif' if figure.animated else format}"


class Output(NamedTuple):
    """What a cell printed or logged, and the files of its figures."""

    text: str
    figures: list[Path]


def lessons() -> list[Lesson]:
    """The course in reading order."""
    return [read(path) for path in sorted(Path(__file__).parent.glob("[0-9][0-9]_*.py"))]


def read(path: Path) -> Lesson:
    text, cells = path.read_text(encoding="utf-8"), []
    for found in re.finditer(r"^# %%( \[markdown\])?\n(.*?)(?=^# %%|\Z)", text, re.M | re.S):
        source, line = found[2].rstrip(), text.count("\n", 0, found.start()) + 1
        if found[1]:
            cells.append(Cell("markdown", re.sub(r"^# ?", "", source, flags=re.M), line, None))
        else:
            cells.append(Cell("code", source, line, _figure(source)))
    return Lesson(path, cells[0].source.splitlines()[0].removeprefix("# "), cells)


def _figure(source: str) -> Figure | None:
    name = re.search(r'plots\.panels\(\s*"(\w+)"', source)
    comment = re.search(r"^# (Figure|Animation): (.+) \| (.+)$", source, re.M)
    return Figure(name[1], comment[2], comment[3], comment[1] == "Animation") if name and comment else None


def run(lesson: Lesson, out: Path, format: str = "png") -> list[Output]:
    """Run a lesson and save its figures in the folder `out`. Gives one Output for each cell, empty for markdown."""
    import matplotlib.pyplot as plt  # reading the lessons does without it

    plt.switch_backend("agg")
    namespace: dict[str, Any] = {"__name__": "__main__"}
    # The same bytes every time: no settings of the user's, and no random identifiers in SVG.
    with plt.style.context(["default", {"svg.hashsalt": "refpca"}]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*non-interactive")  # from plt.show()
        outputs = []
        for cell in lesson.cells:
            plt.close("all")
            text = _execute(cell, lesson.path, namespace) if cell.kind == "code" else ""
            if plt.get_figlabels() != ([cell.figure.name] if cell.figure else []):
                raise ValueError(f"{lesson.path}, line {cell.line}: give the cell one figure and its `# Figure:` line.")
            files = [out / lesson.file_name(cell.figure, format)] if cell.figure else []
            if cell.figure and cell.figure.animated:
                namespace["animation"].save(files[0], writer="pillow", dpi=90)
            elif cell.figure:
                plt.gcf().savefig(files[0], metadata=UNDATED[format])
            outputs.append(Output(text, files))
    return outputs


def _execute(cell: Cell, path: Path, namespace: dict[str, Any]) -> str:
    printed, log = io.StringIO(), logging.getLogger("refpca")
    log.addHandler(handler := logging.StreamHandler(printed))
    try:
        with redirect_stdout(printed):
            exec(compile("\n" * cell.line + cell.source, path, "exec"), namespace)  # tracebacks give true lines
    finally:
        log.removeHandler(handler)
    return printed.getvalue()
