"""Principal component analysis."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any

import numpy as np

from .. import equations as eq
from .._blocks import map_rows
from .._checks import check_choice, check_components, column_names, has_missing, refuse_bad_cells, refuse_empty_rows
from .._display import Summary
from .._estimator import Transformer, log, matched_rows
from .._names import component_names, find_columns
from ..equations import beyond
from ..equations.notation import Matrix, Vector
from ..preprocessing.preprocessor import Stepped, calibrate
from ..preprocessing.step import Step
from ..solvers.choice import check_wanted, choose, decompose, in_data_units
from ..solvers.nipals import Iteration, iterations, scores_with_missing_cells
from .preprocessed import Preprocessed


@dataclass(eq=False, repr=False)
class PCA(Preprocessed, Transformer):
    """Principal component analysis, with its preprocessing.

    :param n_components: how many to keep; a share of the variance such as 0.95; or None for the rank of the data.
    :param scale: "none", "sd" (also "auto" or True), "range", "matrix" or "tsne", or the start of one.
    :param center: False fits about zero.
    :param steps: preprocessing steps, applied in this order before the scale.
    :param solver: "auto", "covariance", "gram", "svd", "lanczos", or "nipals", which skips missing cells.
    :param whiten: True or "pca" for scores of variance 1; "zca" to turn those back to the variables.

    A fit gives `eigenvalues_` (h,), `loadings_` (N, h), `explained_variance_ratio_` (h,), and in `solver_` the
    solver that found them.

    >>> pca = PCA(1).fit([[1, 2], [2, 4], [3, 6]])
    >>> pca.eigenvalues_
    array([5.])
    >>> pca.reconstruct([[4, 8]])
    array([[4., 8.]])
    """

    n_components: int | float | None = None
    _: KW_ONLY
    scale: str | bool = "none"
    center: bool = True
    steps: Sequence[Step] = ()
    solver: str = "auto"
    whiten: bool | str = False

    def _fit(self, X: Matrix, y: None) -> None:
        wanted = check_wanted(self.n_components)
        check_choice(self.whiten, "whiten", (False, True, "pca", "zca"))
        stepped = Stepped(X, self.header_.names, self.steps, self.takes_missing)
        route = choose(self.solver, len(X), stepped.Z.shape[1], wanted)
        self.preprocessor_, data = stepped.calibrate(self.scale, self.center, route.needs_covariance)
        self.eigenvalues_, self.loadings_, self.solver_, shares = decompose(data, route, wanted)
        assert shares is not None
        self.explained_variance_ratio_ = shares
        self.total_variance_ = float(in_data_units(data.total_variance, data))
        self.n_samples_ = len(X)
        self.n_missing_ = 0 if data.observed is None else int((~data.observed).sum())

    def scores(self, X: Any) -> Matrix:
        """The scores of each row, never whitened: (M, h)."""
        return self._scores(self.new_rows(X))

    def watch_nipals(self, X: Any) -> Iterator[Iteration]:
        """Run the textbook NIPALS on X with these settings, and yield its state after each iteration."""
        matrix, _, header = self.checked(X)
        self.fitted_copy(matrix, None, header)  # refuses what a fit refuses, now and not at the first iteration
        data = calibrate(matrix, header.names, self.steps, self.scale, self.center, allow_missing=self.takes_missing)[1]
        return (
            state._replace(t=state.t * data.unit, eigenvalue=float(in_data_units(state.eigenvalue, data)))
            for state in iterations(data, check_wanted(self.n_components))
        )

    def inverse_transform(self, T: Any) -> Matrix:
        """From what `transform` returns back to the variables, in `reconstruction_units_`."""
        names = self.get_feature_names_out().tolist()
        by_name = set(column_names(T) or ()) >= set(names)
        T = matched_rows(T, names if by_name else None, len(names), "inverse_transform", "T")
        if not np.isfinite(T).all():
            refuse_bad_cells(T, what="T", remedy="Pass what transform returned.")
        if self.whiten:
            T = beyond.unwhiten(T @ np.linalg.pinv(self.loadings_.T) if self.whiten == "zca" else T, self.eigenvalues_)
        return self._to_variables(T, self.loadings_)

    def reconstruct(self, X: Any, keep: Iterable[int] | None = None, remove: Iterable[int] = ()) -> Matrix:
        """X as the components in `keep` (by default all) describe it, in `reconstruction_units_`.

        Components in `remove` are clutter: they are left out, and projected out of the mean too. PC1 is 1.
        """
        rows, h = self.new_rows(X), self.n_components_
        R = sorted(set(check_components(remove, h, "remove")))
        K = sorted(set(range(1, h + 1)) - set(R) if keep is None else set(check_components(keep, h, "keep")))
        if both := set(K) & set(R):
            raise ValueError(f"Component {min(both)} is in both `keep` and `remove`. Take it out of one.")
        T_K, P_K = eq.feature_vector(self._scores(rows), K), eq.feature_vector(self.loadings_, K)
        return self._to_variables(T_K, P_K, R)

    def fill(self, X: Any) -> Matrix:
        """The model's columns of X, in X's order, with each missing cell replaced by its reconstruction."""
        rows = self.new_rows(X)
        if self.preprocessor_.chain.last_without("invertible"):
            raise ValueError(f"This model reconstructs in {self.reconstruction_units_}. Fill with one without steps.")
        filled, given = np.where(np.isnan(rows), self.reconstruct(rows), rows), column_names(X)
        if (
            self.header_.names and given and given != self.header_.names and filled.shape[1] > 1
        ):  # back to X's own order
            return filled[:, np.argsort(find_columns(self.header_.names, given, "X"))]
        return filled

    def t2(self, X: Any) -> Vector:
        """Hotelling's T² of each row: how far it lies from the centre, within the model."""
        rows = self.new_rows(X)
        if self.n_missing_ or self._has_gaps(rows):
            return self._by_row(rows, lambda Xc, T, E: beyond.t_squared(T, self.eigenvalues_))
        return beyond.t_squared(self._scores(rows), self.eigenvalues_)

    def q(self, X: Any) -> Vector:
        """Q of each row: its squared distance from the model, in preprocessed units, over its observed cells."""
        return self._by_row(X, lambda Xc, T, E: beyond.q_statistic(E))

    def t2_contributions(self, X: Any) -> Matrix:
        """Each variable's part of each row's T²."""
        self.require_fit()
        R = self._projector()
        return self._by_row(X, lambda Xc, T, E: beyond.t_squared_contributions(Xc, T, self.eigenvalues_, R))

    def q_contributions(self, X: Any) -> Matrix:
        """Each variable's part of each row's Q."""
        return self._by_row(X, lambda Xc, T, E: beyond.q_contributions(E))

    def _by_row(self, X: Any, statistic: Callable[[Matrix, Matrix, Matrix], Matrix]) -> Matrix:
        """statistic(Xc, T, E) for the model's nearest point to each row, which also stands in for missing cells.

        NIPALS' scores, found one at a time, miss that point when cells are missing, and Q would raise false alarms.
        """
        rows = self.new_rows(X)
        if not self._has_gaps(rows):
            refuse_bad_cells(rows, self.header_.names)
        P, R = self.loadings_, self._projector()

        def of_block(block: Matrix) -> Matrix:
            Xc = eq.rescale(block, self.mean_, self.scale_)
            if self.takes_missing and (gaps := np.isnan(Xc)).any():
                Xc = np.where(gaps, eq.reconstruct(beyond.observed_scores(np.nan_to_num(Xc), ~gaps, P), P, 0.0), Xc)
            T = eq.project(Xc, R)
            return statistic(Xc, T, eq.residuals(Xc, T, P))

        return map_rows(of_block, self.preprocessor_.chain.apply(rows))

    def _projector(self) -> Matrix:
        return np.linalg.pinv(self.loadings_).T if self.n_missing_ else self.loadings_

    def _transform(self, X: Matrix) -> Matrix:
        T = self._scores(X)
        if self.whiten == "zca":
            return beyond.zca_whiten(T, self.eigenvalues_, self.loadings_)
        return beyond.pca_whiten(T, self.eigenvalues_) if self.whiten else T

    def _scores(self, X: Matrix) -> Matrix:
        """Scores that are never whitened."""
        if self._has_gaps(X):
            return scores_with_missing_cells(self.preprocessor_.apply(X).rows(), self.loadings_)
        return self.preprocessor_.product(X, self._score_weights)

    def _has_gaps(self, X: Matrix) -> bool:
        """Whether X has missing cells that this model can skip."""
        if not self.takes_missing or not has_missing(X):
            return False
        refuse_bad_cells(X, self.header_.names, allow_missing=True)
        refuse_empty_rows(~np.isnan(X[:, self.preprocessor_.chain.columns]))
        return True

    @property
    def _score_weights(self) -> Matrix:
        """Loadings fitted with missing cells are not quite orthogonal, so deflation changes the later scores."""
        return beyond.undeflated_weights(self.loadings_, self.loadings_) if self.n_missing_ else self.loadings_

    def _to_variables(self, T: Matrix, P: Matrix, remove: Sequence[int] = ()) -> Matrix:
        chain, s = self.preprocessor_.chain, self.scale_
        if stop := chain.last_without("invertible"):
            log.warning("%s has no inverse, so the reconstruction is in the units that it returns.", stop.describe())
        mean = self.mean_
        if remove:  # the projection is linear, so it is done once, on the loadings and the mean
            P_R = np.linalg.qr(eq.feature_vector(self.loadings_, remove))[0]
            zero = chain.image_of_zero()  # a step that centres holds part of the mean
            P, mean = (
                eq.project_out(P.T, P_R).T,
                beyond.unscale(eq.project_out(eq.rescale(mean, zero, s), P_R), zero, s),
            )
        return chain.invert(eq.reconstruct(T, P if (s == 1).all() else P * s[:, None], mean))

    @property
    def takes_missing(self) -> bool:
        return self.solver == "nipals"

    def with_components(self, h: int) -> "PCA":
        return replace(self, n_components=h)

    def _names_out(self, names: list[str]) -> list[str]:
        if self.whiten == "zca":
            return [names[n] for n in self.preprocessor_.chain.columns]
        return component_names(self.n_components_)

    def report(self) -> None:
        super().report()
        if self.n_missing_ and self.eigenvalues_.sum() > 1.25 * self.total_variance_:
            log.warning(
                "The scores vary more than the data does, so rows that lack a dominant variable have wild scores and "
                'filled values. Use `scale="sd"`, or fewer components.'
            )

    def _fit_summary(self) -> Summary:
        title = f"{self.describe()}: {self.n_samples_:,} x {self.n_features_in_:,} data, {self.solver_} solver"
        return Summary(title, variance_rows(self.eigenvalues_, self.explained_variance_ratio_))

    @property
    def n_components_(self) -> int:
        """How many components were kept."""
        return len(self.eigenvalues_)

    @property
    def reconstruction_units_(self) -> str:
        """The units that `reconstruct` returns: those of X, unless a step has no inverse."""
        return self.preprocessor_.chain.units("invertible")

    @property
    def components_(self) -> Matrix:
        """scikit-learn's name for the loadings, which it holds as rows."""
        return self.loadings_.T

    @property
    def explained_variance_(self) -> Vector:
        """scikit-learn's name for the eigenvalues."""
        return self.eigenvalues_


def variance_rows(eigenvalues: Vector, shares: Vector) -> list[list[str]]:
    columns = zip(component_names(len(shares)), eigenvalues, shares, shares.cumsum())
    rows = [[name, f"{lam:.5g}", f"{share:.1%}", f"{total:.1%}"] for name, lam, share, total in columns]
    return [["", "eigenvalue", "share", "cumulative"], *rows]
