"""The plots of "Your own data", which have to do without matplotlib."""

import numpy as np

from refpca import PCA, Table
from refpca.equations.notation import Matrix, Vector
from tutorials.live.scene import Axis, Bars, Curve, Dots, Mark, Panel, Text

from .markup import Html, tag
from .panels import COLOURS, panel_html

MOST_DOTS = 3000
MOST_NAMES = 15  # more would cover each other
OUTER_NAMES = 5  # of more rows than that, those furthest from the centre are named
LONGEST_NAME = 18  # characters
MARGIN = 1.15  # an axis is this much longer than the data needs


def panels(pca: PCA, data: Table, T: Matrix) -> Html:
    shown = [_shares(pca), _scores(pca, data, T), _loadings(pca)]
    return tag("div", *map(panel_html, shown), class_="panels")


def _shares(pca: PCA) -> Panel:
    percent, numbers = 100 * pca.explained_variance_ratio_, np.arange(1, pca.n_components_ + 1)
    ticks = {a: str(a) for a in numbers[:: 1 + len(numbers) // 11].tolist()}
    marks: list[Mark] = [
        Bars(numbers, percent, "blue", "each"),
        Curve(numbers, percent.cumsum(), "orange", "cumulative"),
    ]
    return Panel("Variance", Axis("component", 0.3, len(numbers) + 0.7, ticks), Axis("share (%)", 0, 100), marks)


def _scores(pca: PCA, data: Table, T: Matrix) -> Panel:
    """PC2 against PC1 or, if there is only one component, PC1 against the row's number."""
    x, y, points = _plane(pca, T, "row")
    named = _outermost(T)[: OUTER_NAMES if len(T) > MOST_NAMES else None]
    # A random choice, since every n-th row could miss a group. An outlier must not be missed either.
    rows = np.union1d(named, np.random.default_rng(0).permutation(len(T))[:MOST_DOTS])
    radius = 3.5 if len(rows) <= 300 else 1.5
    marks: list[Mark] = [Dots(points[rows], "blue", radius=radius)]
    title = "Scores" if len(rows) == len(T) else f"Scores of {MOST_DOTS:,} random rows and the outermost"
    for name, column in data.labels.items():
        texts = column.astype(str)
        if 1 < len(groups := np.unique(texts)) <= len(COLOURS):
            marks = [
                Dots(points[rows[texts[rows] == group]], colour, group or "(none)", radius, hollow=n % 2 == 1)
                for n, (group, colour) in enumerate(zip(groups.tolist(), COLOURS))
            ]
            title += f", by {name}"
            break
    marks.append(Text(points[named], _short([data.row_name(m) for m in named]), "ink"))
    return Panel(title, x, y, marks)


def _loadings(pca: PCA) -> Panel:
    """A named point for each of a few variables, and curves for many, as of a spectrum."""
    P = pca.loadings_[:, :2]
    if len(P) <= MOST_NAMES:
        x, y, points = _plane(pca, P, "variable")
        order = _outermost(P)
        names = Text(points[order], _short([pca.variable_names_[n] for n in order]), "ink")
        return Panel("Loadings", x, y, [Dots(points, "orange"), names])
    numbers, reach = np.arange(1, len(P) + 1), MARGIN * np.abs(P).max()
    curves = [Curve(numbers, P[:, a], COLOURS[a], pca.component_names_[a], dashed=a == 1) for a in range(P.shape[1])]
    return Panel("Loadings", Axis("variable, by its place", 1, len(P)), Axis("loading", -reach, reach), curves)


def _plane(pca: PCA, values: Matrix, what: str) -> tuple[Axis, Axis, Matrix]:
    """Equally long axes for the first two columns of `values`, and its rows as points."""
    reach = MARGIN * np.abs(values[:, :2]).max()
    shares = zip(pca.component_names_[:2], pca.explained_variance_ratio_)
    axes = [Axis(f"{name} ({share:.1%})", -reach, reach) for name, share in shares]
    if len(axes) == 2:
        return axes[0], axes[1], values[:, :2]
    return Axis(what, 0, len(values) + 1), axes[0], np.column_stack([np.arange(1, len(values) + 1), values])


def _outermost(values: Matrix) -> Vector:
    """The rows, by falling distance from the centre of the plot."""
    return np.argsort(-np.linalg.norm(values[:, :2], axis=1))


def _short(names: list[str]) -> list[str]:
    return [name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1] + "…" for name in names]
