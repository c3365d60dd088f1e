"""What the site is made from. `python -m docs` builds it, and fails on a broken link or formula."""

import re
from operator import attrgetter
from pathlib import Path

import pytest

import refpca
import refpca.cli
from docs._site import DOCS, course, equation_index
from refpca.teaching.formulas import formula_of
from refpca.teaching.mistakes import MISTAKES
from tutorials._course import lessons, read

EQUATIONS = equation_index.all_equations()
IDENTITIES = equation_index.identities()
DOCUMENTS = ("Eigenvector Research, *Advanced", "sneer documentation", "Day, *Principal", "*Principal Component Regr")
LESSON = """# %% [markdown]
# # A title
#
# A question?

# %%
from refpca import equations as eq
import numpy as np
print(eq.standard_deviations(np.array([[-2.0], [0.0], [2.0]])))
"""


def text_of(page):
    return (DOCS / page).read_text(encoding="utf-8")


@pytest.mark.parametrize("equation", EQUATIONS, ids=lambda equation: equation.__name__)
def test_an_equation_has_a_formula_a_source_and_an_identity_test(equation):
    assert formula_of(equation).source.startswith(DOCUMENTS)
    assert IDENTITIES[equation.__name__], "Add a test to tests/equations/ whose docstring states the identity."
    assert getattr(refpca.equations, equation.__name__) is equation


def test_the_index_misses_no_function_of_the_folder():
    files = Path(refpca.equations.__file__).parent.glob("*.py")
    defined = [name for file in files for name in re.findall(r"^def (\w+)", file.read_text(encoding="utf-8"), re.M)]
    assert sorted(defined) == sorted(equation.__name__ for equation in EQUATIONS)


def test_a_lesson_becomes_a_page_a_notebook_and_entries_in_the_index(tmp_path):
    (tmp_path / "01_spread.py").write_text(LESSON)
    lesson = read(tmp_path / "01_spread.py")
    uses = course.write_lesson(lesson, tmp_path)
    assert uses == {"standard_deviations": True, "variances": False}
    assert "\n[2.]\n" in (tmp_path / "01_spread.md").read_text(encoding="utf-8")
    assert [cell["cell_type"] for cell in course.notebook(lesson)["cells"]] == ["markdown", "code"]
    page = equation_index.pages([(lesson, uses)])["equations/standard_deviation.md"]
    entries = {entry.partition("\n")[0]: entry for entry in page.split("\n## ")}
    assert "call it:** [1. A title]" in entries["standard_deviations"] and "other functions" in entries["variances"]
    assert "-> Vector:\n    return np.sqrt(variances(Xc))" in entries["standard_deviations"]


def test_the_api_page_covers_the_public_names():
    listed = re.findall(r":: (refpca[\w.]+)", text_of("api.md"))
    for name in set(refpca.__all__) - {"equations"}:
        home = ".".join(getattr(getattr(refpca, name), "__module__", "").split(".")[:2])
        assert f"refpca.{name}" in listed or home in listed


def test_the_teaching_page_shows_what_its_code_prints(capsys):
    page, names = text_of("teaching.md"), {}
    for code in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(code, names)
    printed = capsys.readouterr().out
    for shown in re.findall(r"```text\n(.*?)```", page, re.DOTALL):
        assert shown in printed
    assert all(f"| {mistake} |" in page for mistake in MISTAKES)


def test_the_table_of_the_documents_names_code_and_lessons_that_exist():
    page = text_of("documents.md")
    rows = re.findall(r"^\| (.+) \| (.+) \| (.+) \|$", page, re.MULTILINE)
    taught = set()
    for place, code, links in (row for row in rows if row[1] != "Code"):
        names, files = re.findall(r"`(.+?)`", code), re.findall(r"\[(\d+)\]\((.+?)\)", links)
        assert names and files, place
        for name in names:
            attrgetter(re.sub(r"^eq\.", "equations.", name))(refpca)
        taught |= {(int(number), (DOCS / file).resolve()) for number, file in files}
    assert taught == {(lesson.number, lesson.path.resolve()) for lesson in lessons()}
    assert re.findall(r"\| Eq\. (\d+)", page) == list("123456")
    assert re.findall(r"\| Slide (\d+)", page) == [str(slide) for slide in range(2, 12)]


def test_the_commands_for_analyze_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    commands = re.findall(r"`refpca (\w+ .+?)`", text_of("documents.md"))
    assert commands and [refpca.cli.main([*command.split(), "--no-plots"]) for command in commands] == [0] * len(
        commands
    )
