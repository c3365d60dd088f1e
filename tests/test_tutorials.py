"""Every lesson runs, says what it prints, and has its figures committed."""

import ast
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tutorials._course import lessons, read, run
from tutorials._gallery import gallery

ROOT = Path(__file__).parent.parent
COURSE = lessons()
each_lesson = pytest.mark.parametrize("lesson", COURSE, ids=lambda lesson: lesson.name)
DECIMAL = r"\d+\.\d+"


@each_lesson
def test_a_lesson_makes_its_figures_and_quotes_its_own_numbers(lesson, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    outputs = run(lesson, tmp_path)
    assert sorted(file.name for file in tmp_path.iterdir()) == sorted(lesson.figures())
    for file in tmp_path.glob("*.png"):
        with Image.open(file) as image:
            pixels = np.asarray(image.convert("L"))
        assert all(edge.min() == 255 for edge in (pixels[0], pixels[-1], pixels.T[0], pixels.T[-1])), f"{file} is cut"

    prose = " ".join(cell.source for cell in lesson.cells if cell.kind == "markdown")
    given = re.search(r"## Exercises(.*)## Answers", prose, re.S)[1]
    code = " ".join(cell.source for cell in lesson.cells if cell.kind == "code")
    known = np.array(re.findall(DECIMAL, " ".join([given, code, *(output.text for output in outputs)])), dtype=float)
    for quoted in re.findall(DECIMAL, prose):
        assert abs(known - float(quoted)).min() <= 0.5001 * 10.0 ** -len(quoted.split(".")[1]), quoted


@each_lesson
def test_a_lesson_asks_first_answers_last_and_runs_outside_the_checkout(lesson):
    source = lesson.path.read_text(encoding="utf-8")
    assert lesson.cells[0].source.split("\n\n")[1].endswith("?")
    exercises, answers = source.split("# ## Exercises")[1].split("# ## Answers")
    assert re.findall(r"^# (\d)\. ", exercises, re.M) == re.findall(r"^# (\d)\. ", answers, re.M) != []
    nodes = list(ast.walk(ast.parse(source)))
    modules = [node.module or "." for node in nodes if isinstance(node, ast.ImportFrom)]
    modules += [name.name for node in nodes if isinstance(node, ast.Import) for name in node.names]
    assert {name.split(".")[0] for name in modules} <= {"refpca", "numpy", "matplotlib", *sys.stdlib_module_names}
    assert "__file__" not in source


def test_the_committed_figures_are_those_of_the_lessons():
    made = [file for lesson in COURSE for file in lesson.figures()]
    assert sorted(file.name for file in (ROOT / "figures").glob("[!.]*")) == sorted([*made, "README.md"])
    assert (ROOT / "figures/README.md").read_text(encoding="utf-8") == gallery(COURSE)


SMALL = """# %% [markdown]
# # Small

# %%
from refpca import plots

# Figure: A line. | Slides 1
plots.panels("line").plot([1, 3, 2])
print("drawn")
"""


def test_a_figure_without_a_caption_is_refused(tmp_path):
    (path := tmp_path / "01_small.py").write_text(SMALL.replace("# Figure", "# A"))
    with pytest.raises(ValueError, match="line 4: give the cell one figure"):
        run(read(path), tmp_path)


@pytest.mark.parametrize("format", ["png", "svg", "pdf"])
def test_a_second_run_gives_the_same_bytes(format, tmp_path, monkeypatch):
    (path := tmp_path / "01_small.py").write_text(SMALL)
    found = []
    for date in ("0", "1000000000"):
        monkeypatch.setenv("SOURCE_DATE_EPOCH", date)
        found.append(run(read(path), tmp_path, format)[1].figures[0].read_bytes())
    assert found[0] == found[1] and format.encode() in found[0][:200].lower()


def test_the_command_removes_stale_figures_and_a_failed_run_loses_nothing(tmp_path):
    shutil.copytree(ROOT / "tutorials", tmp_path / "tutorials", ignore=shutil.ignore_patterns("[0-9]*"))
    (tmp_path / "tutorials/01_small.py").write_text(SMALL)
    (tmp_path / "tutorials/02_broken.py").write_text(SMALL + "1 / 0\n")
    (figures := tmp_path / "figures").mkdir()
    for name in ("01_line.png", "09_stale.png"):
        (figures / name).write_text("old")

    def command(*arguments):
        call = [sys.executable, "-m", "tutorials", *arguments]
        return subprocess.run(call, cwd=tmp_path, capture_output=True, text=True)

    failed = command()
    assert failed.returncode and '02_broken.py", line 10' in failed.stderr
    assert {file.name: file.read_text() for file in figures.iterdir()} == {"01_line.png": "old", "09_stale.png": "old"}
    assert "Choose from 01_small, 02_broken" in command("large").stderr
    assert "--out slides" in command("--format", "svg").stderr

    assert "drawn" in command("small", "--format", "svg", "--out", "slides").stdout
    assert [file.name for file in (tmp_path / "slides").iterdir()] == ["01_line.svg"]
    (tmp_path / "tutorials/02_broken.py").unlink()
    assert command().returncode == 0
    assert sorted(file.name for file in figures.iterdir()) == ["01_line.png", "README.md"]
    assert (figures / "01_line.png").read_bytes().startswith(b"\x89PNG")
