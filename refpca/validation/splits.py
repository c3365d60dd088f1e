"""Dividing rows into training and test rows: once, or fold by fold."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._checks import as_labels, as_matrix, check_between, check_whole, is_whole
from ..equations.notation import Vector

Split = tuple[Vector, Vector]


def split(X: Any, test: float = 0.25, *, classes: Any = None, groups: Any = None, random_state: int = 0) -> Split:
    """The indices of training rows and of test rows, with a share `test` of the rows, or groups, held out.

    Each of the `classes` is split in that proportion, and the rows of one of the `groups` stay together.

    >>> train, test = split(np.zeros((8, 2)), classes=list("aaaabbbb"))
    >>> len(train), (test < 4).tolist()
    (6, [True, False])
    """
    M, share = len(X), check_between(test, "test")
    group, order = _shuffled_groups(M, classes, groups, random_state)
    taken = np.floor(np.arange(len(order) + 1) * share + 0.5)  # so that every stretch of the order gives its share
    held_out = np.isin(group, order[np.diff(taken) > 0])
    if held_out.all() or not held_out.any():
        raise ValueError(f"`test={test}` of {len(order)} rows or groups leaves one side empty. Move it towards 0.5.")
    return np.flatnonzero(~held_out), np.flatnonzero(held_out)


def repeated_rows(X: Any) -> Vector:
    """A group number for each row, shared by identical rows. As `groups`, it stops a row from testing its own copy."""
    seen: dict[bytes, int] = {}
    return np.array([seen.setdefault((row + 0.0).tobytes(), len(seen)) for row in as_matrix(X)])


@dataclass
class Folds:
    """The splits of a fold number for each row, made one at a time so that leave-one-out stays small."""

    fold: Vector

    def __len__(self) -> int:
        return int(self.fold.max()) + 1

    def __iter__(self) -> Iterator[Split]:
        return ((np.flatnonzero(self.fold != k), np.flatnonzero(self.fold == k)) for k in range(len(self)))


def make_folds(
    folds: Any, M: int, classes: Any = None, groups: Any = None, random_state: int = 0
) -> Folds | Sequence[Split]:
    """`folds` is a number, "loo", a list of (training, test) indices, or None for up to 10."""
    if not (folds is None or isinstance(folds, str | int | float | np.number)):
        if groups is not None:
            raise ValueError("`groups` cannot change splits that are given in `folds`. Pass one or the other.")
        return _given_splits(folds, M)
    group, order = _shuffled_groups(M, classes, groups, random_state)
    unit = "rows" if groups is None else "groups"
    k: Any = min(10, len(order)) if folds is None else len(order) if folds == "loo" else folds
    if len(order) < 2:
        raise ValueError(f"Cross-validation needs at least 2 {unit}, but there is {len(order)}.")
    if not is_whole(k) or k < 2:
        raise ValueError(f'`folds` is {folds!r}. Give a whole number from 2, or `folds="loo"`.')
    if k > len(order):
        raise ValueError(f'There are more folds ({k}) than {unit} ({len(order)}). Use fewer, or `folds="loo"`.')
    return Folds((np.argsort(order) % k)[group])


def group_numbers(groups: Any, M: int) -> Vector:
    """Each row's group, counted from 0. Without groups, each row is its own."""
    return np.arange(M) if groups is None else np.unique(as_labels(groups, M, "groups"), return_inverse=True)[1]


def _shuffled_groups(M: int, classes: Any, groups: Any, random_state: int) -> tuple[Vector, Vector]:
    """Each row's group, and the groups in random order, one class after another."""
    group = group_numbers(groups, M)
    first_rows = np.unique(group, return_index=True)[1]
    order = np.random.default_rng(check_whole(random_state, "random_state", 0)).permutation(len(first_rows))
    if classes is not None:
        order = order[np.argsort(as_labels(classes, M, "classes")[first_rows][order], kind="stable")]
    return group, order


def _given_splits(folds: Any, M: int) -> list[Split]:
    try:
        splits = [(np.arange(M)[np.asarray(train)], np.arange(M)[np.asarray(test)]) for train, test in folds]
    except (IndexError, TypeError, ValueError) as error:
        raise ValueError(f"`folds` must hold (training, test) pairs of indices into the {M} rows: {error}") from None
    if not splits or not all(train.size and test.size and train.ndim == test.ndim == 1 for train, test in splits):
        raise ValueError("`folds` needs at least one split, each with a list of training rows and one of test rows.")
    for k, (train, test) in enumerate(splits, start=1):
        for m in np.intersect1d(train, test):
            raise ValueError(f"Split {k} of `folds` both trains and tests on index {m}. Keep the two apart.")
    return splits
