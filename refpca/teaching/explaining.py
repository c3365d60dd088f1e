"""`explain`: which steps a worked example has."""

from typing import Any

import numpy as np

from .._checks import Header, as_matrix, check_choice, column_names, refuse_bad_cells
from ..io.table import Table, counted
from ..models.pca import PCA
from ..models.pcr import PCR
from . import method_steps
from .document import Block, Document, Heading
from .grids import MOST_ROWS
from .pca_steps import Example, Section

TITLES = {"pca": "Principal component analysis", "nipals": "PCA by NIPALS", "pcr": "Principal component regression"}


def explain(
    X: Any,
    y: Any = None,
    *,
    n_components: int | float | None = None,
    scale: str | bool = "none",
    center: bool = True,
    method: str = "pca",
    layout: str = "standard",
) -> Document:
    """A worked example on X: each step with its formula, its source and its numbers. Large matrices are abridged.

    :param y: a response, which makes the method "pcr".
    :param n_components: as for `PCA`, and so are `scale` and `center`.
    :param method: "pca"; "nipals", iteration by iteration, which skips missing cells; or "pcr".
    :param layout: "standard", or "slides" for Day's words and layout, with one sample a column.

    >>> "T = Xc P" in str(explain([[1, 2], [2, 4], [4, 5]]))
    True
    """
    check_choice(method, "method", TITLES)
    check_choice(layout, "layout", ("standard", "slides"))
    if y is not None and method == "nipals":
        raise ValueError('`method="nipals"` explains the components alone. Leave out y, or use `method="pcr"`.')
    method = method if y is None else "pcr"
    names = column_names(X)
    data = Table(as_matrix(X, names=names), names)
    remedy = 'Drop or fill it, or use `method="nipals"`, which skips missing cells.'
    refuse_bad_cells(data.values, names, allow_missing=method == "nipals", remedy=remedy)
    row_names = list(X.index) if hasattr(X, "iloc") else getattr(X, "row_names", None)

    if method == "pcr":
        pcr = PCR(n_components, scale=scale, center=center).fit(data, y)
        e = Example(data.values, row_names, pcr.pca_, pcr.pca_, layout)
        steps = [*e.preprocessing(), e.covariance(), e.eigenpairs(), e.scores(), *method_steps.regression(e, pcr, y)]
    elif method == "nipals":
        pca = PCA(n_components, scale=scale, center=center, solver="nipals").fit(data)
        e = Example(data.values, row_names, pca, pca, layout)
        steps = [*e.preprocessing(), *method_steps.nipals(e), e.scores(), *e.reconstruction()]
    else:
        pca = every = PCA(n_components, scale=scale, center=center).fit(data)
        if pca.n_components_ < min(data.shape) <= MOST_ROWS:  # few enough to show those left out as well
            every = PCA(scale=scale, center=center).fitted_copy(data.values, None, Header(data.values.shape[1], names))
        e = Example(data.values, row_names, pca, every, layout)
        steps = [*e.preprocessing(), e.covariance(), e.eigenpairs(), e.feature_vector(), e.scores()]
        steps += e.reconstruction()
    return Document([Heading(TITLES[method], is_title=True), *_opening(e), *numbered(steps)])


def _opening(e: Example) -> list[Block]:
    M, N = e.X.shape
    notes = [f"M = {counted(M, 'sample')} and N = {counted(N, 'variable')}. Numbers are rounded only for display."]
    if e.layout == "slides":
        notes.append("As in Day's slides, a sample is a column: the data, feature vector and scores are transposed.")
    if constant := int(np.count_nonzero(~e.model.preprocessor_.used)):
        notes.append(f"Constant, and so given no weight: {counted(constant, 'variable')}.")
    if e.model.n_missing_:
        notes.append(f"Left out of every sum: {counted(e.model.n_missing_, 'missing cell')}.")
    if not e.model.center:
        notes.append("Nothing is centred: this is a fit about zero, so read the mean as 0 in each formula.")
    return [" ".join(notes), e.by_sample("Data X", e.shown, e.spread, "Original data")]


def numbered(steps: list[Section], first: int = 1) -> list[Block]:
    return [part for n, (title, blocks) in enumerate(steps, first) for part in [Heading(f"{n}. {title}"), *blocks]]
