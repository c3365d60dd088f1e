"""A student who works each kind of problem by the lessons' pencil methods, without any of refpca's code."""

import re

import numpy as np


def work(problem, change=lambda step, value: value):
    """{letter: answer}. Each result passes through `change`, and the student goes on from what that returns."""
    steps = {}

    def write(step, value):
        steps[step] = change(step, np.array(value, dtype=float))
        return steps[step]

    mean = write("mean", problem.X.sum(axis=0) / len(problem.X))
    Xc = write("centred", problem.X - mean)
    {"pca": pca, "scaling": scaling, "nipals": nipals, "pcr": regression, "pls": regression}[problem.kind](
        problem, write, mean, Xc
    )
    return {question.letter: steps[question.step].ravel().tolist() for question in problem.questions}


def sides_of(line):
    """The value of each side of a printed calculation, after its name. Empty if any side holds more than numbers."""
    sides = line.translate(str.maketrans({"−": "-", "×": "*", "²": "**2", "√": "sqrt"})).split(" = ")[1:]
    if len(sides) < 2 or not all(re.fullmatch(r"(sqrt|[-+*/(),. \de])+", side) for side in sides):
        return []
    with_arrays = [re.sub(r"\(([^()]+, [^()]+)\)", r"array([\1])", side) for side in sides]
    return [eval(side, {"sqrt": lambda value: value**0.5, "array": np.array}) for side in with_arrays]


def unit(v):
    return v / np.sqrt(np.sum(np.square(v)))


def roots(C):
    trace, determinant = C[0, 0] + C[1, 1], C[0, 0] * C[1, 1] - C[0, 1] * C[1, 0]
    return (trace + np.array([1, -1]) * np.sqrt(abs(trace**2 - 4 * determinant))) / 2


def pca(problem, write, mean, Xc):
    C = write("covariance", Xc.T @ Xc / 5)
    lam = write("eigenvalues", roots(C))
    p = write("eigenvectors", np.transpose([unit([C[0, 1], value - C[0, 0]]) for value in lam]))[:, 0]
    t = write("scores", Xc @ p)
    X_hat = write("reconstruction", np.outer(t, p) + mean)
    write("error", ((problem.X - X_hat) ** 2).sum())
    write("new scores", (problem.X_new - mean) @ p)


def scaling(problem, write, mean, Xc):
    s = write("standard deviations", np.sqrt((Xc**2).sum(axis=0) / 4))
    Z = write("scaled", Xc / s)
    lam = write("eigenvalues", roots(write("covariance", Z.T @ Z / 4)))
    write("shares", lam / lam.sum())
    write("new scaled", (problem.X_new - mean) / s)


def nipals(problem, write, mean, E):
    t = problem.start
    for iteration in ("first", "second"):
        p = write(f"{iteration} loading", unit(E.T @ t))
        t = write(f"{iteration} scores", E @ p)
    write("eigenvalue", t @ t / 4)
    write("deflated", E - np.outer(t, p))


def regression(problem, write, mean, Xc):
    y_mean = write("y mean", problem.y.sum() / 5)
    yc = write("centred y", problem.y - y_mean)
    if problem.kind == "pls":
        direction = write("weight", unit(Xc.T @ yc))
    else:
        direction = np.linalg.eigh(np.cov(problem.X.T))[1][:, -1]  # the sheet gives it
    t = write("scores", Xc @ direction)
    write("loading", Xc.T @ t / (t @ t))
    w = write("coefficients", write("score coefficients", t @ yc / (t @ t)) * direction)
    if problem.kind == "pls":
        write("predictions", y_mean + (problem.X_new - mean) @ w)
    else:
        write("predictions", write("intercept", y_mean - mean @ w) + problem.X_new @ w)
