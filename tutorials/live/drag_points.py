"""The mean, the covariance matrix and the components follow the points."""

import numpy as np

from refpca import datasets
from refpca import equations as eq
from refpca.equations.notation import Matrix

from .scene import Arrow, Axis, Dots, Draggable, Handles, Line, LiveFigure, Mark, Panel, Scene


def draw(X: Matrix) -> Scene:
    mean = eq.column_means(X)
    Xc = eq.center(X, mean)
    C = eq.covariance_matrix(Xc)
    lam, P = eq.eigenpairs(C)
    P = P * eq.conventional_signs(P)
    T = eq.project(Xc, P)

    # Each arrow is one standard deviation long. Rounding can make an eigenvalue of 0 slightly negative.
    tips = mean + (P * np.sqrt(np.abs(lam))).T
    data: list[Mark] = [
        Line(mean, P[:, 0], "grey", dashed=True),
        Handles("X", X, "green", "drag any point"),
        Arrow(mean, tips[0], "blue", "PC1"),
        Arrow(mean, tips[1], "orange", "PC2"),
        Dots(mean, "ink", "mean"),
    ]
    scores: list[Mark] = [Line([0, 0], [1, 0], "blue"), Line([0, 0], [0, 1], "orange"), Dots(T, "green", radius=5)]
    reach = max(2, 1.1 * np.abs(T).max())  # the scale of the first panel, unless a score would fall outside
    pc1, pc2 = Axis("score on PC1", -reach, reach), Axis("score on PC2", -reach, reach)
    return Scene(
        [
            Panel("The points, and their components", Axis("x1", 0, 4), Axis("x2", 0, 4), data),
            Panel("The same points as scores", pc1, pc2, scores),
        ],
        {"Mean": mean, "Covariance matrix C": C, "Eigenvalues": lam, "Eigenvectors, as columns": P},
    )


FIGURE = LiveFigure(
    "Drag the points",
    "How many points must you move to make the covariance negative? Then make the cloud round, and move one point "
    "a little. Why does PC1 now turn so easily?",
    draw,
    {"X": Draggable(datasets.smith().values)},
    ["covariance_matrix", "center", "column_means", "eigenpairs"],
)
