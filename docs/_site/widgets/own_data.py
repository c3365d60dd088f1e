"""A PCA of the reader's own table: what was read, the results, and files to download."""

import io
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from refpca import PCA, Table, explain, read_table, write_table
from refpca.cli.outputs import labels_beside
from refpca.equations.notation import Matrix, Vector
from refpca.models.pca import variance_rows
from refpca.teaching import Document

from . import Reply
from .documents import document_html
from .markup import Html, folded, joined, table, tag
from .own_data_form import reading_options, whole_number
from .own_data_plots import panels

USUAL_COMPONENTS = 10  # as the form says
SHOWN_ROWS, SHOWN_COLUMNS = 8, 10
MOST_LISTED = 25  # components in the variance table, and variables in the table of loadings


def respond(upload: bytes, file_name: str | None, settings: dict[str, str]) -> Reply:
    """`file_name` is None for pasted text, and `settings` holds the text of each field of the form."""
    file, options = io.BytesIO(upload), reading_options(settings)
    file.name = file_name or "Your table"
    if file_name is None:
        options.pop("encoding", None)  # the browser gives pasted text as UTF-8
    data = read_table(file, **options)  # type: ignore[arg-type]
    what_was_read = joined([tag("h3", "What was read"), tag("p", data.summary()), _preview(data)])
    try:
        with _notices() as notices:
            data, pca = _fit(data, settings)
        with _notices():  # the worked example fits again, and would repeat them
            method = "nipals" if pca.solver == "nipals" else "pca"
            worked = explain(data, n_components=pca.n_components_, scale=pca.scale, method=method)
    except ValueError as error:
        return {"error": str(error), "html": what_was_read}
    T = pca.transform(data)
    files = _files(pca, data, T, worked)
    names = pca.component_names_
    parts = [
        what_was_read,
        tag("h3", "The components"),
        *(tag("p", notice, class_="notice") for notice in notices.getvalue().splitlines()),
        _variance_table(pca),
        panels(pca, data, T),
        _abridged("Loadings", pca.loadings_, pca.variable_names_, names, MOST_LISTED, ".4f"),
        _abridged("Scores", T, _first_row_names(data), names, SHOWN_ROWS, "#.5g"),
        tag("h3", "Download"),
        tag("ul", *(tag("li", tag("a", name, download=name)) for name in files), class_="row"),
        tag("h3", "The worked example"),
        folded("Show every step, with its formula and its numbers", document_html(worked)),
    ]
    return {"html": joined(parts), "files": files}


def _fit(data: Table, settings: dict[str, str]) -> tuple[Table, PCA]:
    """The rows that are used, and their PCA."""
    solver = "auto"
    if incomplete := int(np.isnan(data.values).any(axis=1).sum()):
        what = f"Cells are missing in {incomplete:,} of the {len(data):,} rows."
        if settings["gaps"] == "ask":
            raise ValueError(f'{what} Choose what to do with them, under "If cells are missing".')
        if settings["gaps"] == "drop":
            data = data.without_missing()
            logging.getLogger("refpca").warning("%s Those rows are left out.", what)
        else:
            solver = "nipals"
    n_components = USUAL_COMPONENTS if min(data.shape) > USUAL_COMPONENTS else None
    if typed := settings["n_components"].strip():
        n_components = whole_number("The number of components", typed)
    return data, PCA(n_components, scale=settings["scale"], solver=solver).fit(data)


@contextmanager
def _notices() -> Iterator[io.StringIO]:
    """Collects what refpca logs."""
    text, log = io.StringIO(), logging.getLogger("refpca")
    log.addHandler(handler := logging.StreamHandler(text))
    try:
        yield text
    finally:
        log.removeHandler(handler)


def _first_row_names(data: Table) -> list[str]:
    return [data.row_name(m) for m in range(min(len(data), SHOWN_ROWS))]


def _preview(data: Table) -> Html:
    labels = {f"{name} (label)": column for name, column in data.labels.items()}
    return _abridged("Data", data.values, _first_row_names(data), data.variable_names, SHOWN_ROWS, ".10g", labels)


def _abridged(
    title: str,
    values: Matrix,
    rows: list[str],
    columns: list[str],
    most_rows: int,
    number_format: str,
    labels: dict[str, Vector] | None = None,
) -> Html:
    """The top left corner of a matrix, and its labels."""
    corner, labels = values[:most_rows, :SHOWN_COLUMNS], labels or {}
    cells = [["", *columns[:SHOWN_COLUMNS], *labels]]
    for m, row in enumerate(corner):
        numbers = ["missing" if np.isnan(value) else format(value, number_format) for value in row]
        cells.append([rows[m], *numbers, *(str(column[m]) for column in labels.values())])
    sizes = zip(corner.shape, values.shape, ["rows", "columns"])
    cut = " and ".join(f"{shown} of {whole:,} {what}" for shown, whole, what in sizes if shown < whole)
    return table(cells, f"{title}: the first {cut}" if cut else title)


def _variance_table(pca: PCA) -> Html:
    rows = variance_rows(pca.eigenvalues_[:MOST_LISTED], pca.explained_variance_ratio_[:MOST_LISTED])
    cut = f": the first {MOST_LISTED} of {pca.n_components_:,} components" if pca.n_components_ > MOST_LISTED else ""
    return table(rows, f"Variance{cut}")


def _files(pca: PCA, data: Table, T: Matrix, worked: Document) -> dict[str, str]:
    """The tables that `refpca fit` writes, and the worked example."""
    names, shares = pca.component_names_, pca.explained_variance_ratio_
    variance = np.column_stack([pca.eigenvalues_, shares, shares.cumsum()])
    with TemporaryDirectory() as folder:
        write_table(Path(folder, "eigenvalues.csv"), variance, ["eigenvalue", "share", "cumulative"], names)
        write_table(Path(folder, "loadings.csv"), pca.loadings_, names, pca.variable_names_)
        write_table(Path(folder, "scores.csv"), T, names, data.row_names, labels_beside(data, names))
        tables = {file.name: file.read_bytes().decode() for file in sorted(Path(folder).iterdir())}
    return tables | {"worked-example.md": worked.to_markdown(), "worked-example.tex": worked.to_latex()}
