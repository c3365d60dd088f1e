"""A Sphinx extension that typesets formulas as MathML at build time, so a page needs no script and no network."""

import re

from docutils import nodes
from latex2mathml.converter import convert
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.writers.html5 import HTML5Translator


def _typeset(translator: HTML5Translator, node: nodes.Element) -> None:
    latex = re.sub(r"\\mathrm\{(\w\w+)\}", r"\\text{\1}", node.astext())  # else its letters come out italic
    latex = latex.replace(r"\|", r"\Vert ").replace(r"\mathbf{1}", "\N{MATHEMATICAL BOLD DIGIT ONE}")
    is_block = isinstance(node, nodes.math_block)
    # Each of the formulas on a line is an element of its own, so that they wrap on a narrow screen.
    parts = latex.split(r"\qquad") if is_block else [latex]
    mathml = "".join(convert(part, display="block" if is_block else "inline") for part in parts)
    mathml = re.sub(r"<mo[^>]*>(&#x0007C;)</mo>", r"<mtext>\1</mtext>", mathml)  # a bar for size takes no spaces
    mathml = mathml.replace("<mi>&#x0007E;</mi>", "<mo>∼</mo>")
    if unknown := re.search(r"\\\w+", mathml):
        logging.getLogger(__name__).warning("cannot typeset %s", unknown[0], location=node)
    translator.body.append(f'<div class="formula">{mathml}</div>' if is_block else mathml)
    raise nodes.SkipNode


def setup(app: Sphinx) -> None:
    app.add_html_math_renderer("mathml", (_typeset, None), (_typeset, None))
