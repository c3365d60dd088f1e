"""Problems for pencil and paper, a different one for each student."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np

from .. import equations as eq
from .._checks import is_whole
from ..equations.notation import Matrix
from ..models.pca import PCA
from .document import Document, Heading
from .explaining import explain, numbered
from .formulas import formula_of
from .grids import Grid, axis, named, one_line

QUESTIONS = {
    "mean": "Find the mean of each variable.",
    "centred": "Centre the data.",
    "covariance": "Find the covariance matrix.",
    "eigenvalues": "Find both eigenvalues, largest first.",
    "eigenvectors": "Find their eigenvectors of length 1, as the columns of a matrix.",
    "scores": "Keep PC1 alone, and find the score of each sample.",
    "reconstruction": "Reconstruct the data from those scores, in the original units.",
    "error": "Sum the squared differences between the data and the reconstruction.",
    "new scores": "Find the scores of the new samples on PC1.",
}
_VARIABLES = named("x1", "x2")


@dataclass(eq=False, repr=False)
class Exercise(Document):
    """A problem sheet. Pass it to `check` with an answer, or print its `key`."""

    student: str
    X: Matrix
    X_new: Matrix
    n_components: int = 1

    @property
    def key(self) -> Document:
        """Every step, worked by `explain`."""
        _, *worked = explain(self.X, n_components=self.n_components).blocks
        pca = PCA(self.n_components).fit(self.X)
        rows = axis(len(self.X_new))
        new = [
            "New samples are centred on the calibration mean, not on their own.",
            formula_of(eq.center),
            Grid("New samples, centred", eq.center(self.X_new, pca.mean_), rows, _VARIABLES, 1.0),
            Grid("Their scores", pca.transform(self.X_new), rows, named("PC1"), 1.0),
        ]
        done = sum(isinstance(block, Heading) for block in worked)
        title = Heading(f"Answer key for {self.student}", is_title=True)
        return Document([title, *worked, *numbered([("New samples", new)], done + 1)])  # type: ignore[list-item]


def exercise(student: str | int) -> Exercise:
    """A PCA of six samples of two variables, in whole numbers, in which every answer is a short decimal.

    :param student: a name or a number. The same one, in any case and spacing, always gives the same problem.

    >>> exercise("student 1").X.shape
    (6, 2)
    """
    name = " ".join(one_line(str(student)).split())
    if not (isinstance(student, str) or is_whole(student)) or not name:
        raise ValueError(f"`student` is {student!r}. Give a name or a whole number, such as a student number.")
    X, X_new = next(_problems(name.casefold()))
    blocks = [
        Heading(f"PCA exercise for {name}", is_title=True),
        "Work by hand, without scaling, and divide by M − 1. Every answer is a short decimal. "
        "The word in brackets is the step's name for refpca.teaching.check.",
        Grid("Data X", X, axis(len(X)), _VARIABLES, 1.0),
        Grid("New samples", X_new, axis(len(X_new)), _VARIABLES, 1.0),
        *(f"({letter}) {text} [{step}]" for letter, (step, text) in zip("abcdefghi", QUESTIONS.items())),
    ]
    return Exercise(blocks, name, X, X_new)  # type: ignore[arg-type]


def _problems(seed: str) -> Iterator[tuple[Matrix, Matrix]]:
    """Data and new rows, drawn until they suit. A hash, unlike a generator, is the same in every NumPy version."""
    for batch in count():
        digest = hashlib.shake_128(f"{seed} {batch}".encode()).digest(2000 * 18)
        draws = np.frombuffer(digest, np.uint8).reshape(-1, 9, 2) % 13 - 6.0  # 6 rows, 2 new rows and a mean
        draws[:, 5] = -draws[:, :5].sum(axis=1)
        (uu, uv), (_, vv) = np.einsum("dmi,dmj->ijd", draws[:, :6], draws[:, :6])
        three_four_five = (12 * abs(uu - vv) == 7 * abs(uv)) & (uv != 0)  # the eigenvectors hold 3/5 and 4/5
        for draw in draws[three_four_five & (uu * vv - uv**2 >= 5 * (uu + vv))]:  # and no eigenvalue is tiny
            Xc, new, mean = draw[:6], draw[6:8], draw[8] + 17
            # Along an axis or a component, a wrong mean or a wrong direction would hide, or look like another.
            vectors = np.abs([mean, new[0], new[1], new[0] + new[1]])
            telling = vectors.all() and np.abs(vectors[[0, 3]] @ [[3, 4], [-4, -3]]).min() >= 8
            if telling and abs(Xc).max() <= 6 and len(set(map(tuple, Xc))) == 6:
                yield Xc + mean, new + mean
