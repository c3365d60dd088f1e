"""Formulas as MathML, which a browser shows without a script."""

import re

from latex2mathml.converter import convert

from .markup import Html, tag


def inline_formula(latex: str) -> Html:
    return _mathml(latex, "inline")


def formula(latex: str) -> Html:
    """Each of the formulas on a line is an element of its own, so that they wrap on a narrow screen."""
    return tag("div", *(_mathml(part, "block") for part in latex.split(r"\qquad")), class_="formula")


def _mathml(latex: str, display: str) -> Html:
    latex = re.sub(r"\\mathrm\{(\w\w+)\}", r"\\text{\1}", latex)  # else its letters come out italic
    latex = latex.replace(r"\|", r"\Vert ").replace(r"\mathbf{1}", "\N{MATHEMATICAL BOLD DIGIT ONE}")
    mathml = convert(latex, display=display)
    mathml = re.sub(r"<mo[^>]*>(&#x0007C;)</mo>", r"<mtext>\1</mtext>", mathml)  # a bar for size takes no spaces
    return Html(mathml.replace("<mi>&#x0007E;</mi>", "<mo>∼</mo>"))
