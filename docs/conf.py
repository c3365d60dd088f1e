"""Sphinx's settings. `python -m docs` gathers the pages and calls it."""

import refpca

project = html_title = "refpca"
release = refpca.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.viewcode", "docs._site.mathml"]
exclude_patterns = ["files"]
default_role = "code"
highlight_language = "none"
smartquotes_action = "D"  # dashes only: quoted settings must stay fit to copy

myst_enable_extensions = ["dollarmath", "colon_fence"]
myst_heading_anchors = 4
myst_update_mathjax = False
autodoc_default_options = {"members": True, "inherited-members": "tuple"}
autodoc_member_order = "bysource"
autodoc_typehints = "none"
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_math_renderer = "mathml"
html_static_path = ["_site/site.css"]
html_css_files = ["site.css"]
html_show_copyright = html_copy_source = False
