"""NIPALS turns almost any starting direction into PC1."""

import numpy as np

from refpca import PCA
from refpca import equations as eq
from refpca.equations.notation import Vector

from .scene import (
    Arrow,
    Axis,
    Curve,
    Dots,
    Draggable,
    Handles,
    Line,
    LiveFigure,
    Mark,
    Panel,
    Scene,
    Segments,
    Slider,
    angle_between,
    unit_vector,
)

# Centred points. The second eigenvalue is about half the first, so the steps are small enough to watch.
HALF = np.array([[2.2, 1.2], [1.0, 1.9], [1.7, -0.3], [-0.6, 1.5], [0.9, -1.1], [0.7, 0.4], [0.1, 0.9]])
E = np.vstack([HALF, -HALF])
MODEL = PCA().fit(E)
MOST_STEPS = 12
ARROW_LENGTH = 2.5  # p has length 1, and is drawn longer to be seen


def draw(start: Vector, steps: int) -> Scene:
    p = unit_vector(start)
    t = eq.project(E, p)
    loadings, eigenvalues = [p], [eq.score_variance(t)]
    for _ in range(MOST_STEPS):
        t, p = eq.nipals_step(E, t)
        loadings.append(p)
        eigenvalues.append(eq.score_variance(t))

    pc1 = MODEL.loadings_[:, 0]
    angles = [angle_between(p, pc1) for p in loadings]
    tips = ARROW_LENGTH * np.array(loadings)
    plane: list[Mark] = [
        Line([0, 0], pc1, "orange", "PC1", dashed=True),
        Segments([0, 0], tips[:steps], "sky", "earlier steps"),
        Dots(E, "ink", "data"),
        Arrow([0, 0], tips[steps], "blue", "direction of p"),
        Handles("start", start, "green", "drag the start"),
    ]
    progress: list[Mark] = [
        Curve(range(MOST_STEPS + 1), angles, "grey"),
        Dots([steps, angles[steps]], "blue", radius=5.5),
    ]
    degrees = Axis("angle to PC1 (degrees)", 0, 90, {at: str(at) for at in range(0, 91, 15)})
    return Scene(
        [
            Panel(f"The loading p after step {steps}", Axis("x1", -3, 3), Axis("x2", -3, 3), plane),
            Panel("How far p is from PC1", Axis("step", 0, MOST_STEPS), degrees, progress),
        ],
        {
            "Loading p": loadings[steps],
            "Angle to PC1 (degrees)": angles[steps],
            "Variance of the scores t": eigenvalues[steps],
            "First eigenvalue": MODEL.eigenvalues_[0],
        },
    )


FIGURE = LiveFigure(
    "Step through NIPALS",
    "Take the steps one at a time, and watch p turn towards PC1. Then drag the start. From which direction does "
    "NIPALS need the most steps, and why?",
    draw,
    {"start": Draggable(np.array([2.2, -1.6])), "steps": Slider("Steps taken", range(MOST_STEPS + 1), 1)},
    ["nipals_step", "score_variance", "project"],
)
