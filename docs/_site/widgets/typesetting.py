"""Formulas as MathML, which a browser shows without a script."""

import re

from latex2mathml.converter import convert

from .markup import Html, joined, tag

SHORTEST_PIECE = 12  # characters of LaTeX: a lone symbol stays with what it equals
# What latex2mathml does not know, and what it is given in its place.
BEFORE = {
    r"\\mathrm\{(\w\w+)\}": r"\\text{\1}",  # else its letters come out italic
    r"\\\|": r"\\Vert ",
    r"\\mathbf\{1\}": "\N{MATHEMATICAL BOLD DIGIT ONE}",
    r"\\begin\{aligned\}": r"\\begin{array}{rl}",
    r"\\end\{aligned\}": r"\\end{array}",
}
# What it writes that a browser shows badly, and the mended form.
AFTER = {
    r"<mo[^>]*>(&#x0007C;|&#x0002E;)</mo>": r"<mtext>\1</mtext>",  # a bar for size, or a full stop, takes no spaces
    "<mi>&#x0007E;</mi>": "<mo>∼</mo>",
    "<mi>&#x000B1;</mi>": "<mo>±</mo>",
    "&#x000AF;</mo></mover>": "\N{OVERLINE}</mo></mover>",  # the bar of a mean, which would be as short as a dot
    "&#x0005E;</mo></mover>": "\N{MODIFIER LETTER CIRCUMFLEX ACCENT}</mo></mover>",
    # A minus after ( or , or = is a sign, and takes no spaces.
    r"(&#x000(?:28|2C|3D);</mo>(?:<mspace[^>]*>)*<mo)(>&#x02212;)": r'\1 form="prefix"\2',
}


def inline_formula(latex: str) -> Html:
    return joined(_mathml(side, "inline") for side in _sides(latex))


def formula(latex: str) -> Html:
    """Formulas on a line of their own. A narrow screen breaks the line between them, or else before an equals sign."""
    parts = [tag("span", *(_mathml(side, "block") for side in _sides(part))) for part in latex.split(r"\qquad")]
    return tag("div", *parts, class_="formula")


def _sides(latex: str) -> list[str]:
    """The formula, cut before each equals sign that is outside all groups, since a browser never wraps MathML."""
    cuts, depth = [0], 0
    for token in re.finditer(r"(\\begin|\\left\b|{)|(\\end|\\right\b|})|=", latex):
        depth += bool(token[1]) - bool(token[2])
        if token[0] == "=" and depth == 0 and len(latex[cuts[-1] : token.start()].strip()) > SHORTEST_PIECE:
            cuts.append(token.start())
    return [latex[start:end] for start, end in zip(cuts, [*cuts[1:], len(latex)])]


def _mathml(latex: str, display: str) -> Html:
    return Html(_replaced(AFTER, convert(_replaced(BEFORE, latex), display=display)))


def _replaced(replacements: dict[str, str], text: str) -> str:
    for pattern, replacement in replacements.items():
        text = re.sub(pattern, replacement, text)
    return text
