"""The steps of a worked PCA. The model finds what depends on all the data; only the cells shown are worked here."""

from collections.abc import Sequence

import numpy as np

from .. import equations as eq
from .._names import component_names
from .._scaling import column_moments, scale_type, varying
from ..equations import beyond
from ..equations.notation import Matrix
from ..io.table import counted
from ..models.pca import PCA
from .document import Block
from .formulas import formula_of
from .grids import MOST_COLUMNS, MOST_ROWS, Axis, ShownMatrix, axis, named

Section = tuple[str, list[Block]]
UNIT = 0.5  # the size of a loading or a share, which gives it four decimals

_DIVISORS = {
    "sd": ("Standard deviations", formula_of(eq.standard_deviations)),
    "range": ("Ranges", formula_of(eq.range_scaling)),
    "matrix": ("Range of the whole matrix", formula_of(eq.matrix_scaling)),
    "tsne": ("Largest deviation", formula_of(eq.tsne_divisor)),
}


class Example:
    """X with its fitted `model`, and `every`, the same model with any further components that are worth showing."""

    def __init__(self, X: Matrix, row_names: Sequence[object] | None, model: PCA, every: PCA, layout: str) -> None:
        self.X, self.model, self.every, self.layout = X, model, every, layout
        self.h = h = model.n_components_
        self.samples = axis(len(X), row_names, MOST_COLUMNS if layout == "slides" and row_names else MOST_ROWS)
        self.variables = axis(X.shape[1], model.variable_names_)
        self.kept = axis(h, component_names(h))
        n, rows = self.variables.shown, np.asarray(X[self.samples.shown], dtype=float)

        self.columns = np.asarray(X[:, n], dtype=float)
        self.mean, self.divisor = model.mean_[n], np.where(model.preprocessor_.used, model.scale_, np.inf)[n]
        found = column_moments(self.columns, allow_missing=True)
        self.spread = np.where(varying(found), found.sd, np.abs(found.mean))
        self.size = np.hypot(found.sd, found.mean - self.mean) / self.divisor  # of the preprocessed columns
        self.shown = rows[:, n]
        self.Xc = eq.rescale(self.shown, self.mean, self.divisor)
        self.K = range(1, h + 1)
        self.P = eq.feature_vector(every.loadings_, self.K)
        self.T = eq.feature_vector(every.scores(rows), self.K)
        self.is_scaled = scale_type(model.scale) != "none"

    def by_sample(
        self, title: str, values: Matrix, size: Matrix, slides: str, columns: Axis | None = None
    ) -> ShownMatrix:
        """A matrix with one sample a row, or under its title in the slides with one sample a column."""
        grid = ShownMatrix(title, values, self.samples, columns or self.variables, size)
        return grid.transposed(slides) if self.layout == "slides" else grid

    def by_variable(self, title: str, label: str, values: Matrix, size: Matrix | float) -> ShownMatrix:
        return ShownMatrix(title, values[None], named(label), self.variables, size)

    def preprocessing(self) -> list[Section]:
        steps: list[Section] = []
        if self.model.center:
            Xc = eq.center(self.shown, self.mean)
            centred = self.by_sample("Centred data Xc", Xc, self.spread, "Row data adjust")
            steps += [
                ("Mean", [formula_of(eq.column_means), self.by_variable("Means", "mean", self.mean, self.spread)]),
                ("Centring", [formula_of(eq.center), centred]),
            ]
        if self.is_scaled:
            title, formula = _DIVISORS[scale_type(self.model.scale)]
            s = self.model.scale_[self.variables.shown]
            origin = "The origin o is the mean. " if self.model.center else ""
            scaled = self.by_sample("Scaled data", self.Xc, self.size, "Row data adjust, scaled")
            steps += [
                (title, [formula, self.by_variable("Divisors", "s", s, s)]),
                ("Scaling", [formula_of(eq.rescale), origin + "From here on, Xc stands for the scaled data.", scaled]),
            ]
        return steps

    def covariance(self) -> Section:
        C = eq.covariance_matrix(eq.rescale(self.columns, self.mean, self.divisor))
        size = np.outer(self.size, self.size)
        grid = ShownMatrix("Covariance matrix C", C, self.variables, self.variables, size)
        is_correlation = scale_type(self.model.scale) == "sd"
        note = ["After autoscaling, C is the correlation matrix."] if is_correlation else []
        return "Covariance matrix", [formula_of(eq.covariance_matrix), grid, *note]

    def eigenpairs(self) -> Section:
        return "Eigenvalues and eigenvectors", [formula_of(eq.eigenpairs), *self.components()]

    def components(self) -> list[Block]:
        lam, shares, N = self.every.eigenvalues_, self.every.explained_variance_ratio_, self.X.shape[1]
        down, across = (axis(len(lam), component_names(len(lam)), most) for most in (MOST_ROWS, MOST_COLUMNS))
        values = np.column_stack([lam, shares, shares.cumsum()])[down.shown]
        size = np.column_stack([values[:, 0], np.full((len(values), 2), UNIT)])
        P = self.every.loadings_[np.ix_(self.variables.shown, across.shown)]
        note = "A vector and its negative are equally right; here the largest entry of each is positive."
        if len(lam) < N:
            rest = "are 0" if self.every.n_components is None else "were not asked for"
            note += f" The eigenvalues after the first {len(lam):,}, of {N:,}, {rest}."
        return [
            ShownMatrix("Eigenvectors P, as columns", P, self.variables, across, min(UNIT, 5 / np.sqrt(N))),
            note,
            formula_of(eq.variance_shares),
            ShownMatrix("Eigenvalues", values, down, named("eigenvalue", "share", "cumulative"), size),
        ]

    def feature_vector(self) -> Section:
        P = self.P[np.ix_(self.variables.shown, self.kept.shown)]
        grid = ShownMatrix("Feature vector", P, self.variables, self.kept, min(UNIT, 5 / np.sqrt(len(self.P))))
        share = self.model.explained_variance_ratio_.sum()
        blocks: list[Block] = [
            formula_of(eq.feature_vector),
            f"We keep {counted(self.h, 'component')}, with {share:.1%} of the variance. P is now this choice.",
        ]
        if self.layout == "slides":
            blocks.append(grid.transposed("Row feature vector"))
        elif self.h < self.every.n_components_:
            blocks.append(grid)
        return "Feature vector", blocks

    def scores(self) -> Section:
        a = self.kept.shown
        grid = self.by_sample("Scores T", self.T[:, a], np.sqrt(self.model.eigenvalues_[a]), "Final data", self.kept)
        words = ["In the slides' words, final data = row feature vector × row data adjust."] * (self.layout == "slides")
        formula = formula_of(beyond.observed_slopes if self.model.n_missing_ else eq.project)
        return "Scores", [formula, *words, grid]

    def reconstruction(self) -> list[Section]:
        n = self.variables.shown
        X_hat = beyond.unscale(eq.reconstruct(self.T, self.P[n], 0.0), self.mean, self.model.scale_[n])
        rebuilt: list[Block] = [formula_of(eq.reconstruct)]
        if self.is_scaled:
            rebuilt += ["That is done in scaled units, without a mean. Then the scaling is undone:"]
            rebuilt += [formula_of(beyond.unscale)]
        rebuilt.append(self.by_sample("Reconstruction", X_hat, self.spread, "Reconstruction"))
        return [("Reconstruction", rebuilt), ("Error of the reconstruction", [formula_of(eq.residuals), *self.error()])]

    def error(self) -> list[Block]:
        complete = self.every.n_components is None and self.h == self.every.n_components_ or self.h == len(self.P)
        if complete and not self.model.n_missing_:
            return ["Every component was kept, so E is 0 and the data is back exactly. Keep fewer to see an error."]
        E = eq.residuals(self.Xc, self.T, self.P[self.variables.shown])
        title = "Residuals E, in scaled units" if self.is_scaled else "Residuals E"
        total = f"The squares of all the residuals sum to ‖E‖² = {self.model.q(self.X).sum():.5g}"
        identity = "." if self.model.n_missing_ else ", which is M − 1 times the sum of the eigenvalues left out."
        return [self.by_sample(title, E, self.size, title), total + identity]
