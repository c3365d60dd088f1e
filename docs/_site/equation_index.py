"""The equation index, from the docstrings, the tests and a trace of the lessons."""

import ast
import inspect
import re
from collections import defaultdict
from collections.abc import Callable
from itertools import groupby
from typing import Any

from refpca import equations
from refpca.teaching.formulas import formula_of
from tutorials._course import Lesson

from . import ROOT
from .course import Uses

Equation = Callable[..., Any]
# The modules in reading order. Any other follows them.
ORDER = (
    "mean centering standard_deviation scaling smoothing covariance eigen projection reconstruction nipals whitening "
    "least_squares pcr data_space pls kernels classes importance errors distances control_limits"
)
INTRODUCTION = """# Equation index

Each formula is written once, in the docstring of the function that computes it. These pages put the formula beside
that code, with its place in [the documents](../documents.md), the identities that the tests check, and the lessons in
which it runs. A source that ends in "rearranged" is a faster or safer form of a textbook formula.
"""


def all_equations() -> list[Equation]:
    """Every function in the folder, exported or not, in the order of ORDER and then of its file."""
    order = ORDER.split()
    modules = dict(inspect.getmembers(equations, inspect.ismodule))
    return [
        function
        for name in sorted(modules, key=lambda name: [*order, name].index(name))
        for function in vars(modules[name]).values()
        if inspect.isfunction(function) and function.__module__ == modules[name].__name__
    ]


def identities() -> dict[str, list[str]]:
    """For each equation, the docstrings of the tests that use `eq.<its name>`, themselves or in a helper."""
    found = defaultdict(list)
    for file in sorted((ROOT / "tests/equations").glob("test_*.py")):
        tree = ast.parse(file.read_text(encoding="utf-8"))
        functions = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}
        for name, test in functions.items():
            if name.startswith("test_") and (says := ast.get_docstring(test)):
                helpers = [functions[n.id] for n in ast.walk(test) if isinstance(n, ast.Name) and n.id in functions]
                for used in set(re.findall(r"\beq\.(\w+)", "\n".join(map(ast.unparse, [test, *helpers])))):
                    found[used].append(" ".join(says.split()))
    return found


def pages(traces: list[tuple[Lesson, Uses]]) -> dict[str, str]:
    """The index, and a page for each module, by file name."""
    tested, written, rows = identities(), {}, []
    for module, members in groupby(all_equations(), inspect.getmodule):
        name, functions = module.__name__.rpartition(".")[2], list(members)
        entries = [_entry(function, tested[function.__name__], traces) for function in functions]
        written[f"equations/{name}.md"] = "\n\n".join([f"# {name}", module.__doc__, *entries])
        links = ", ".join(f"[{function.__name__}]({name}.md#{function.__name__})" for function in functions)
        rows.append(f"| [{name}]({name}.md) | {links} |")
    tree = "```{toctree}\n:hidden:\n\n" + "".join(f"/{file}\n" for file in written) + "```"
    table = "\n".join(["| Module | Equations |", "|---|---|", *rows])
    index = [INTRODUCTION, table, "## Notation", equations.notation.__doc__, tree]
    return written | {"equations/index.md": "\n\n".join(index)}


def _entry(function: Equation, tested: list[str], traces: list[tuple[Lesson, Uses]]) -> str:
    name, formula = function.__name__, formula_of(function)
    code = re.sub(r'\n +r?""".*?"""', "", inspect.getsource(function), count=1, flags=re.DOTALL)
    parts = [
        f"## {name}",
        inspect.getdoc(function).partition("$$")[0].replace("->", "→"),
        f":::{{container}} beside\n$$\n{formula.latex}\n$$\n\n```python\n{code}```\n:::",
        f"**Source:** {formula.source}",
        "**Identities tested:**",
        "\n".join("- " + re.sub(r"[*_<\[|$]", r"\\\g<0>", identity) for identity in tested),
    ]
    calling = [f"[{one.number}. {one.title}](../lessons/{one.name}.md)" for one, uses in traces if uses.get(name)]
    reaching = [f"[{one.number}](../lessons/{one.name}.md)" for one, uses in traces if uses.get(name) is False]
    if calling:
        parts.append("**Lessons that call it:** " + "; ".join(calling))
    if reaching:
        parts.append("**Lessons that reach it through other functions:** " + ", ".join(reaching))
    return "\n\n".join(parts if calling or reaching else [*parts, "No lesson runs it."])
