"""A Sphinx extension that typesets formulas as MathML at build time, so a page needs no script and no network."""

import re

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.writers.html5 import HTML5Translator

from .widgets.typesetting import formula, inline_formula


def _typeset(translator: HTML5Translator, node: nodes.math | nodes.math_block) -> None:
    mathml = formula(node.astext()) if isinstance(node, nodes.math_block) else inline_formula(node.astext())
    if unknown := re.search(r"\\\w+|<mi>&(amp;)?</mi>", mathml):
        logging.getLogger(__name__).warning("cannot typeset %s", unknown[0], location=node)
    translator.body.append(mathml)
    raise nodes.SkipNode


def setup(app: Sphinx) -> None:
    app.add_html_math_renderer("mathml", (_typeset, None), (_typeset, None))
