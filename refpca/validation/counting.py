"""How many principal components? Five rules in one table, since they disagree."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .. import equations as eq
from .._checks import check_between, check_whole
from .._display import Displayed, Summary
from .._estimator import Progress
from ..equations import beyond
from ..equations.notation import Matrix, Vector
from ..models.pca import PCA
from ..numerics import rearranged
from ..solvers.components import count_reaching
from .resampling import fit_at_most, full_fit, with_progress
from .splits import make_folds

SHUFFLES = 19  # chance beats all of them one time in 20


@dataclass(eq=False, repr=False)
class ComponentCounts(Displayed):
    """What `count_components` returns: each rule's number, and the curves behind them.

    `thresholds` holds the eigenvalue that each component must beat under three of the rules. `cv_error` holds the
    cross-validated RMS error of a cell with 0, 1, 2, ... components.
    """

    share: int
    kaiser: int
    broken_stick: int
    parallel_analysis: int
    cross_validation: int
    wanted_share: float
    eigenvalues: Vector
    thresholds: dict[str, Vector]
    cv_error: Vector

    def _summary(self) -> Summary:
        rows = [
            [f"{self.wanted_share:.0%} of the variance", str(self.share)],
            ["Kaiser: above the mean eigenvalue", str(self.kaiser)],
            ["broken stick", str(self.broken_stick)],
            ["parallel analysis: above shuffled data", str(self.parallel_analysis)],
            ["cross-validation: least error", str(self.cross_validation)],
        ]
        capped = self.cross_validation == len(self.cv_error) - 1 > 0
        note = "Cross-validation chose the most that it tried." if capped else ""
        return Summary("How many components?", [["rule", "components"], *rows], note)


def count_components(
    X: Any,
    *,
    share: float = 0.95,
    max_components: int = 50,
    folds: Any = None,
    groups: Any = None,
    random_state: int = 0,
    progress: Progress = None,
    **preprocessing: Any,
) -> ComponentCounts:
    """Apply five rules to X, preprocessed by PCA's `scale`, `center` and `steps`.

    Cross-validation tries up to `max_components`, with `folds` and `groups` as in `cross_validate`.
    """
    if unknown := preprocessing.keys() - {"scale", "center", "steps"}:
        raise ValueError(
            f"count_components has no setting `{min(unknown)}`. Of PCA's it takes scale, center and steps."
        )
    pca, X, _ = full_fit(PCA(**preprocessing), X, None)
    lam, total, N = pca.eigenvalues_, pca.total_variance_, int(pca.preprocessor_.used.sum())
    # Rows that obey a few constraints, as after SNV, give each cell away once all their components are in the model.
    most = min(check_whole(max_components, "max_components"), len(lam) - (2 * len(lam) > N + 1), N - 1)
    cv_error = _cross_validated_error(
        pca, X, most, with_progress(make_folds(folds, len(X), None, groups, random_state), progress)
    )
    thresholds = {
        "Kaiser": np.full(len(lam), total / N),
        "broken stick": total * beyond.broken_stick(min(N, len(X) - pca.center))[: len(lam)],
        "parallel analysis": _shuffled_eigenvalues(pca, X, random_state, progress),
    }
    kaiser, stick, parallel = (int(np.cumprod(lam > limit * (1 + 1e-12)).sum()) for limit in thresholds.values())
    by_share = min(count_reaching(pca.explained_variance_ratio_, check_between(share, "share")), len(lam))
    return ComponentCounts(by_share, kaiser, stick, parallel, int(cv_error.argmin()), share, lam, thresholds, cv_error)


def _shuffled_eigenvalues(pca: PCA, X: Matrix, random_state: int, progress: Progress) -> Vector:
    """Shuffling each column on its own keeps its variance and destroys its correlations."""
    columns, random = np.ascontiguousarray(pca.preprocessor_.apply(X).rows().T), np.random.default_rng(random_state)
    largest = np.zeros(pca.n_components_)
    for _ in with_progress(range(SHUFFLES), progress):
        Xc = random.permuted(columns, axis=1, out=columns).T
        largest = np.maximum(largest, np.linalg.eigvalsh(rearranged.smaller_product(Xc))[::-1][: len(largest)])
    return largest


def _cross_validated_error(pca: PCA, X: Matrix, most: int, splits: Any) -> Vector:
    """Loadings come from other rows, and a cell's scores from its row's other cells: no value predicts itself."""
    squares, cells = np.zeros(most + 1), 0
    for train, test in splits:
        fitted = fit_at_most(pca, max(most, 1), X[train], None, pca.header_)
        if fitted is None:  # constant rows: every number of components predicts the same
            continue
        E = fitted.preprocessor_.apply(X[test]).rows()
        leverage, cells = np.zeros(E.shape[1]), cells + E.size
        for a in range(most + 1):
            if 1 <= a <= fitted.n_components_:
                p = fitted.loadings_[:, a - 1]
                E, leverage = eq.deflate(E, eq.project(E, p), p), leverage + p**2
            # With a leverage of 1, the other cells say nothing about this one.
            squares[a] += (
                beyond.q_statistic(beyond.left_out_residuals(E, leverage)).sum()
                if leverage.max() < 1 - 1e-9
                else np.inf
            )
    return np.sqrt(squares / max(cells, 1))
