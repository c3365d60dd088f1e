"""The preprocessed matrix Xc, without the memory for it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from .. import equations as eq
from .._blocks import BLOCK_CELLS, map_rows, multiplies_in_place, row_blocks, slices
from .._checks import ROUNDING
from ..equations import beyond
from ..equations.notation import Matrix, Vector
from ..numerics import rearranged
from .moments import rows_per_product


@dataclass(eq=False, repr=False)
class Centred:
    """(X - origin) / divisor. It has `@`, `.T @` and `len`, so the equations take it in place of an array."""

    X: Matrix
    origin: Vector
    divisor: Vector
    near_zero: bool  # the origin is small enough beside the spread to be subtracted after a product

    def __len__(self) -> int:
        return len(self.X)

    def rows(self, which: Any = slice(None)) -> Matrix:
        """These rows of Xc as an array; all of them by default."""
        return self._rescale(np.asarray(self.X[which], dtype=float))

    def blocks(self, at_least: int = 64) -> Iterator[Matrix]:
        return (self._rescale(block) for _, block in row_blocks(self.X, at_least))

    def __matmul__(self, V: Matrix) -> Matrix:
        if self.X.size <= BLOCK_CELLS // 16 or self.X.size <= V.size:
            return eq.project(self.rows(), V)
        W = V if (self.divisor == 1).all() else (V.T / self.divisor).T
        if self._foldable:
            return rearranged.folded_projection(self.X, self.origin, W)
        return map_rows(lambda block: eq.project(eq.center(block, self.origin), W), self.X)

    @property
    def T(self) -> Any:
        return _Transposed(self)

    @property
    def _foldable(self) -> bool:
        return self.near_zero and multiplies_in_place(self.X)

    def _rescale(self, block: Matrix) -> Matrix:
        return eq.rescale(block, self.origin, self.divisor)


@dataclass(eq=False, repr=False)
class _Transposed:
    of: Centred

    def __matmul__(self, U: Matrix) -> Matrix:
        X, origin = self.of.X, self.of.origin
        product = np.zeros((X.shape[1], *U.shape[1:]))
        for n in slices(len(product), U[0].size, at_least=1024):
            if self.of._foldable:
                product[n] = rearranged.folded_transpose(X[:, n], origin[n], U)
            else:
                for rows, block in row_blocks(X[:, n], max(64, 2 * U[0].size)):
                    product[n] += eq.center(block, origin[n]).T @ U[rows]
        np.divide(product.T, self.of.divisor, out=product.T)
        return product


@dataclass(eq=False, repr=False)
class Calibration(Centred):
    """The Xc of the training rows, with what a solver needs to know about it.

    A masked column has an infinite divisor, which makes it 0. Values of extreme size are divided by `unit` too.
    """

    unit: float
    total_variance: float
    max_rank: int
    size: Vector  # of the stored values, in the units of Xc
    observed: Matrix | None
    raw_covariance: Matrix | None
    unshifted: bool  # cross-products are taken about zero and corrected after, which is faster but loses digits

    def shifted(self) -> "Calibration":
        """The same data, centred before any product."""
        return replace(self, raw_covariance=None, unshifted=False)

    @property
    def masked(self) -> Vector:
        return self.divisor == np.inf

    @property
    def is_tall(self) -> bool:
        return self.X.shape[0] >= self.X.shape[1]

    @cached_property
    def covariance(self) -> Matrix:
        if self.raw_covariance is not None:
            return rearranged.scaled_covariance(self.raw_covariance, self.divisor)
        M, N = self.X.shape
        if self.unshifted:
            C = beyond.recentred_covariance(eq.covariance_matrix(self.X), self.origin, M)
            return rearranged.scaled_covariance(C, self.divisor)
        C = np.zeros((N, N))
        for block in self.blocks(rows_per_product(N)):
            C += rearranged.block_share(eq.covariance_matrix(block), len(block), M)
        return C

    @cached_property
    def gram(self) -> Matrix:
        M, N = self.X.shape
        if self.unshifted and (self.divisor == 1).all():
            G = beyond.gram_matrix(self.X)
            return beyond.center_kernel(G, eq.column_means(G))
        G = np.zeros((M, M))
        for n in slices(N, M, rows_per_product(M)):
            G += beyond.gram_matrix(eq.rescale(np.asarray(self.X[:, n], dtype=float), self.origin[n], self.divisor[n]))
        return G

    @property
    def smaller_product(self) -> Matrix:
        """The covariance matrix of tall data, or the Gram matrix of wide data."""
        return self.covariance if self.is_tall else self.gram

    def noise_floor(self, P: Matrix) -> Vector:
        """The variance along each unit direction that rounding alone could give: in storing X, and in our sums.

        The errors of a sum add up like a random walk, so their variance grows with its length.
        """
        return ROUNDING**2 * (self._squared_size(P) + self.total_variance * max(self.X.shape) / 16)

    def offset_variance(self, P: Matrix) -> Vector:
        """What `unshifted` products must cancel along each unit direction. Their error is some 1e-14 of it."""
        squares = self._squared_size(P)
        return squares + np.abs(self.origin / self.divisor @ P) * np.sqrt(squares)

    def _squared_size(self, P: Matrix) -> Vector:
        M, N = self.X.shape
        return np.einsum("n,na,na->a", self.size * self.size, P, P) * max(1, N / M)

    @property
    def rounding_variance(self) -> float:
        """The variance that rounding alone could give, over all directions together."""
        N = self.X.shape[1]
        return N * float(self.noise_floor(np.full((N, 1), N**-0.5))[0])
