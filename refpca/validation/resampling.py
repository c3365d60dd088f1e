"""Fitting a model again on some of its rows."""

from collections.abc import Iterable
from typing import Any

from .._checks import Header, RankError
from .._estimator import Estimator, Progress, log
from ..equations.notation import Matrix, Vector
from ..models.pca import PCA


def refit(model: Any, X: Matrix, y: Any, rows: Vector) -> Any:
    """A fresh fit to some rows, preprocessing included, with the settings and size of the fitted `model`."""
    return fit_at_most(model, model.n_components_, X[rows], None if y is None else y[rows], model.header_)


def fit_at_most(model: Any, h: int, X: Matrix, y: Any = None, header: Header | None = None) -> Any:
    """Fit h components, or as many as X holds. With none, a regression predicts the mean and a PCA is None."""
    while h > 0 or not isinstance(model, PCA):
        try:
            return model.with_components(h).fitted_copy(X, y, header)
        except RankError as error:
            h = error.rank
    return None


def full_fit(model: Any, X: Any, y: Any) -> tuple[Any, Matrix, Any]:
    """Fit on all the rows first, so that bad input is refused by its place in X and not in some fold."""
    if not isinstance(model, Estimator) or not hasattr(model, "with_components"):
        raise ValueError(f"Give one of refpca's models, such as PCR(4), and not {model!r}.")
    matrix, target, header = model.checked(X, y)
    fitted = model.fitted_copy(matrix, target, header)
    fitted.report()
    return fitted, matrix, target


def with_progress(items: Any, progress: Progress) -> Iterable[Any]:
    if not (progress is None or callable(progress)):
        raise ValueError(f"`progress` must be a function that wraps a loop, such as tqdm, but it is {progress!r}.")
    return items if progress is None else progress(items)


def rank_note(reduced: int, total: int, what: str) -> str:
    if not reduced:
        return ""
    return f"{reduced} of {total} {what} held fewer components than the full fit; each used the ones that it held."


def log_rank_loss(reduced: int, total: int, what: str) -> None:
    if reduced:
        log.warning(rank_note(reduced, total, what))
