"""Is `solver="auto"` within 1.5 times of our own best solver, on shapes between and beyond the contests?"""

from collections.abc import Iterator
from functools import partial

from refpca import PCA

from . import data
from .contest import duration, in_turns, table

SHAPES = [
    (60, 400, 3),
    (200, 700, 4),
    (400, 400, 2),
    (700, 500, 20),
    (30_000, 300, 5),
    (1000, 1000, 5),
    (1000, 1000, 50),
    (10_000, 1200, 3),
    (800, 10_000, 10),
    (3000, 2000, 100),
    (2000, 6000, 25),
]


def measure() -> str:
    def rows() -> Iterator[list[str]]:
        for M, N, h in SHAPES:
            for spectrum in ("decaying", "flat"):
                X, solvers = data.matrix(M, N, spectrum), ["covariance" if M >= N else "gram", "lanczos", "nipals"]
                solvers = solvers if h <= 5 else solvers[:2]  # NIPALS finds one at a time, and the SVD is never faster
                auto, *named = in_turns([partial(PCA(h, solver=s).fit, X) for s in ["auto", *solvers]], rounds=3)
                best = solvers[named.index(min(named))]
                yield [
                    f"{M:,} x {N:,}, {h}, {spectrum}",
                    PCA(h).fit(X).solver_,
                    duration(auto),
                    best,
                    f"{auto / min(named):.2f}",
                ]

    return table("Shape, components, spectrum | auto ends with | Time | Best | auto / best", rows())
