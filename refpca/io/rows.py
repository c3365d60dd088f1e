"""Finding rows of a table by mask, index or name."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from refpca._names import listing

Rows = ArrayLike | Sequence[str] | slice


def find_rows(which: Rows, M: int, names: Callable[[], Sequence[str]]) -> np.ndarray:
    """The indices of some rows, among M. Their `names` are asked for only if the rows are chosen by name."""
    if isinstance(which, slice):
        return np.arange(M)[which]
    key = np.array(np.atleast_1d(which).tolist())  # by way of a list, so that pandas' objects get a plain type
    if key.size == 0:
        return np.arange(0)
    if key.ndim != 1 or key.dtype.kind not in "biuU":
        raise ValueError(
            f"rows are chosen by a list of names, of indices or of True and False, not by {key.dtype} of shape "
            f"{key.shape}. For single cells, index the table's .values."
        )
    if key.dtype.kind == "U":
        return _rows_named(key.tolist(), names())
    if key.dtype.kind == "b":
        if len(key) != M:
            raise ValueError(f"the mask has {len(key):,} values for {M:,} rows. Give True or False for each row.")
        return np.flatnonzero(key)
    if (outside := (key < -M) | (key >= M)).any():
        index = key[outside][0]
        raise ValueError(
            f'there is no index {index} among {M:,} rows. Indices start at 0; write a name as text, "{index}".'
        )
    return np.arange(M)[key]


def _rows_named(wanted: list[str], names: Sequence[str]) -> np.ndarray:
    """A name stands for every row that has it. Case and outer spaces count only where a name fits exactly."""
    exact, loose = defaultdict(list), defaultdict(list)
    for m, name in enumerate(names):
        exact[name].append(m)
        loose[name.strip().casefold()].append(m)
    found = [exact[name] or loose[name.strip().casefold()] for name in wanted]
    if absent := [name for name, rows in zip(wanted, found) if not rows]:
        raise ValueError(f"no row is called {listing(absent)}. The rows are {listing(names)}. Check the spelling.")
    return np.concatenate(found)
