"""`check`: is a student's answer right, and if not, which mistake gives it?"""

import inspect
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .._checks import Header, as_array, as_matrix, as_response, column_names, is_whole, refuse_bad_cells
from .._names import listing
from .._scaling import scale_type
from ..equations.notation import Matrix
from ..models.pca import PCA
from .comparing import COARSEST, SIGNED, SPECTRUM, arithmetic_error, expected_like, rounding, tie_groups
from .exercises import Exercise
from .solutions import MISTAKES, Solution, mistaken

_REGRESSION = ("score_coefficients", "coefficients", "predictions")
_AFTER_THE_CUT = ("reconstruction", "residuals", "error", "coefficients", "predictions")
STEPS = (
    *("mean", "centred", "standard_deviations", "scaled", "covariance", *SPECTRUM, "feature_vector", "scores"),
    *("new_scores", "reconstruction", "residuals", "error", *_REGRESSION),
)
_SYNONYMS = {"centered": "centred", "loadings": "eigenvectors", "covariance_matrix": "covariance"}
_SLIDES = {"row_data_adjust": "centred", "row_feature_vector": "feature_vector", "final_data": "scores"}
_SYMBOLS = {
    **{name: name for name in ("X", "X_new", "y", "h", "mean")},
    **{"s": "divisor", "Xc": "scaled", "C": "covariance", "lam": "eigenvalues", "P": "feature_vector", "T": "scores"},
}
_WORDS = {
    **dict.fromkeys(["xc", "centred", "centered", "x_centred", "x_centered", "scaled"], "scaled"),
    **dict.fromkeys(["c", "cov", "covariance", "cov_matrix", "covariance_matrix"], "covariance"),
    **dict.fromkeys(["loadings", "feature_vector"], "feature_vector"),
    **{name: name for name in ("eigenvalues", "eigenvectors", "scores")},
}


@dataclass(frozen=True, repr=False)
class Verdict:
    """True if `right`. `mistakes` names those that give the answer, and is empty when the checker cannot tell."""

    right: bool
    message: str
    mistakes: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return self.right

    def __repr__(self) -> str:
        return self.message


def check(
    problem: Any,
    step: str,
    answer: Any,
    *,
    at: int | tuple[int, int] | None = None,
    n_components: int | float | None = None,
    scale: str | bool = "none",
    center: bool = True,
    X_new: Any = None,
    y: Any = None,
) -> Verdict:
    """Judge the answer to one step, and name the likely mistake. Flipped signs and rounding are accepted.

    :param problem: an `exercise`, or your own data, to which the settings after `at` apply.
    :param step: "mean", "centred", "standard deviations", "scaled", "covariance", "eigenvalues", "shares",
        "eigenvectors", "feature vector", "scores", "reconstruction", "residuals" or "error"; with `X_new`, "new
        scores"; with `y`, "score coefficients", "coefficients" or "predictions"; and for one sample a column, "row
        data adjust", "row feature vector" or "final data".
    :param answer: a number, a matrix, or a function. Its parameters are given what they name, out of X, Xc, C, P, T,
        lam, mean, s, h, X_new and y; words such as centred or cov do too. Others get X, then `y` or `X_new`.
    :param at: the one entry that the answer gives, counted from 1: a position, or (row, column).

    >>> X = [[1, 2], [2, 4], [6, 3]]
    >>> check(X, "covariance", [[7, 0.5], [0.5, 1]])
    Right.
    >>> check(X, "covariance", lambda Xc: Xc.T @ Xc / len(Xc)).mistakes
    ('dividing by M',)
    """
    is_exercise = isinstance(problem, Exercise)
    if is_exercise:
        if (n_components, scale, center) != (None, "none", True) or X_new is not None or y is not None:
            raise ValueError(
                "An exercise has its own settings. To choose others, check its data: check(problem.X, ...)."
            )
        problem, X_new, n_components = problem.X, problem.X_new, problem.n_components
    right = _solve(problem, n_components, scale, center, X_new, y)
    word = "_".join(str(step).lower().split())
    name = _step_name(word, right)
    answer = as_array(_called(answer, right, name) if callable(answer) else answer, "The answer")
    given: Matrix = as_matrix(np.atleast_2d(np.real_if_close(answer)), "The answer")
    refuse_bad_cells(given, what="The answer", remedy="Give a number there; a function must return its result.")
    eps = float(np.finfo(given.dtype if given.dtype.kind == "f" else float).eps)
    given = given.astype(float).T if word in _SLIDES else given.astype(float)
    if name == "eigenvalues" and len(given) == given.shape[1] and np.array_equal(given, np.diag(np.diag(given))):
        given = np.diag(given)[None]  # the matrix Λ
    readings = [given, (given / 100).round(12)] if name == "shares" else [given]  # shares may be in per cent
    at, fewest = (
        at[::-1] if word in _SLIDES and isinstance(at, tuple) else at,
        right.model.n_components_ if is_exercise else right.h,
    )
    verdicts = [_judge(_Attempt(reading, name, at, eps), right, fewest) for reading in readings]
    return max(verdicts[::-1] if given.sum() > 2 else verdicts, key=lambda v: (v.right, bool(v.mistakes)))


def _solve(X: Any, n_components: Any, scale: Any, center: bool, X_new: Any, y: Any) -> Solution:
    names = column_names(X)
    matrix = as_matrix(X, names=names).astype(float)
    refuse_bad_cells(matrix, names, remedy="The checker needs complete data: drop or fill it.")
    model = PCA(scale=scale_type(scale), center=center).fitted_copy(matrix, None, Header(matrix.shape[1], names))
    h = replace(model, n_components=n_components).fitted_copy(matrix).n_components_
    if X_new is not None:
        X_new = model.new_rows(X_new).astype(float)
        refuse_bad_cells(X_new, names, what="X_new", remedy="Drop or fill it.")
    if y is not None and (y := as_response(y, len(matrix)).ravel()).size != len(matrix):
        raise ValueError("y holds several responses, and the checker takes one. Check each column in turn.")
    return Solution(matrix, X_new, y, model, h)


def _step_name(word: str, right: Solution) -> str:
    name = (_SYNONYMS | _SLIDES).get(word, word)
    if name not in STEPS:
        steps = listing([step.replace("_", " ") for step in (*STEPS, *_SLIDES)], most=99)
        raise ValueError(f"There is no step {word.replace('_', ' ')!r}. Choose from {steps}.")
    if name == "new_scores" and right.X_new is None:
        raise ValueError("The step 'new scores' needs the new rows. Pass them as `X_new`.")
    if name in _REGRESSION and right.y is None:
        raise ValueError(f"The step {name.replace('_', ' ')!r} needs a response. Pass it as `y`.")
    if name == "scaled" and right.model.scale == "none":
        raise ValueError("The step 'scaled' needs a scale. Pass your data with one, such as `scale=\"sd\"`.")
    return name


def _called(function: Callable[..., Any], right: Solution, step: str) -> Any:
    """Its arguments are copies, so a function that works in place does no harm."""
    kinds = inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD
    names = [
        p.name for p in inspect.signature(function).parameters.values() if p.kind in kinds and p.default is p.empty
    ]
    by_position = ["X", "y", "X_new"] if step in _REGRESSION else ["X", "X_new"]
    arguments = []
    for n, name in enumerate(names):
        source = _SYMBOLS.get(name) or _WORDS.get(name.lower()) or (by_position[n] if n < len(by_position) else "")
        if (value := getattr(right, source, None)) is None:
            raise ValueError(f"There is nothing to pass for the function's {name!r}. Use {listing(_SYMBOLS, 99)}.")
        arguments.append(value if name == "h" else value.copy())
    return function(*arguments)


@dataclass
class _Attempt:
    given: Matrix
    step: str
    at: Any
    eps: float

    def miss(self, solution: Solution, coarsest: float = COARSEST) -> Matrix | None:
        """By how much each entry is further from the solution's than rounding explains. None for another shape."""
        given, whole = self.given, np.atleast_2d(getattr(solution, self.step))
        if self.at is not None:
            expected = self._entry(whole)
            expected = np.copysign(expected, given) if self.step in SIGNED else expected
            noise = self._entry(arithmetic_error(whole, solution, self.step, self.eps))
        else:
            if 1 in given.shape and len(given) != len(whole):  # a vector may lie either way
                given = given.T
            if (nearest := expected_like(given, solution, self.step)) is None:
                return None
            expected, noise = nearest, arithmetic_error(nearest, solution, self.step, self.eps)
        tied = self.step in SIGNED and len(tie_groups(solution.eigenvalues)) < len(solution.eigenvalues)
        slack = np.minimum(rounding(given) * (1 + tied), coarsest * np.abs(whole).max())  # a turned plane mixes errors
        if self.at is not None and not given.any():  # a lone 0 has no digits
            slack = np.minimum(slack, 0.005)
        return np.abs(given - expected) - slack - noise

    def matches(self, solution: Solution, coarsest: float = COARSEST) -> bool:
        miss = self.miss(solution, coarsest)
        return miss is not None and bool((miss <= 0).all())

    def _entry(self, whole: Matrix) -> Matrix:
        cells = whole.ravel() if 1 in whole.shape and is_whole(self.at) else whole
        place = np.atleast_1d(self.at)
        inside = place.dtype.kind == "i" and len(place) == cells.ndim and ((place >= 1) & (place <= cells.shape)).all()
        if not inside or self.given.size != 1:
            raise ValueError(
                f"`at={self.at!r}` must place one number in a result of {len(whole)} x {whole.shape[1]}. "
                "Give (row, column), or for a vector one position, counted from 1."
            )
        return np.full((1, 1), cells[tuple(place - 1)])


def _judge(attempt: _Attempt, right: Solution, fewest: int) -> Verdict:
    if attempt.matches(right):
        count = attempt.given.size // len(np.atleast_2d(getattr(right, attempt.step)))
        if attempt.step in SPECTRUM and attempt.at is None and count < fewest:
            return Verdict(False, f"Right so far, but that is {count} of the {fewest} components. Give the rest too.")
        return Verdict(True, "Right." if attempt.matches(right, 0) else "Right, to the digits given.")
    exact_first = (tuple(dict.fromkeys(_mistakes(attempt, right, coarsest))) for coarsest in (0, COARSEST))
    if found := next(filter(None, exact_first), ()):
        lead = "Likely mistake:" if len(found) == 1 else "These mistakes all give your answer:"
        return Verdict(
            False, f"Not right. {lead} {'; '.join(found)}. {' '.join(map(MISTAKES.__getitem__, found))}", found
        )
    return Verdict(False, _undiagnosed(attempt, right))


def _mistakes(attempt: _Attempt, right: Solution, coarsest: float) -> Iterator[str]:
    is_basis, whole = attempt.step in ("eigenvectors", "feature_vector"), attempt.at is None
    turned = replace(attempt, given=attempt.given.T)
    if whole and turned.matches(right, coarsest):
        yield "eigenvectors as rows" if is_basis else "rows for columns"
        return
    lengths = np.linalg.norm(attempt.given, axis=0 if len(attempt.given) > 1 else None)
    if whole and is_basis and lengths.all() and replace(attempt, given=attempt.given / lengths).matches(right):
        yield "not unit length"
        return
    for name, solution in mistaken(right):
        with suppress(ValueError), np.errstate(all="ignore"):  # a mistake may lead to no result at all
            readings = [attempt, turned] if whole and solution.X is not right.X else [attempt]
            if any(reading.matches(solution, coarsest) for reading in readings):
                yield name


def _undiagnosed(attempt: _Attempt, right: Solution) -> str:
    expected, miss = np.atleast_2d(getattr(right, attempt.step)), attempt.miss(right)
    if miss is None:
        if attempt.step in SIGNED and attempt.matches(replace(right, h=right.model.n_components_)):
            return f"These are right, but they are all the components. Keep only the first {right.h}."
        given, wanted = (" x ".join(map(str, array.shape)) for array in (attempt.given, expected))
        hint = " For one entry, say which with `at`." * (attempt.given.size == 1)
        return f"Not right, and I cannot tell why: the answer is {given}, where {wanted} is expected.{hint}"
    if attempt.matches(right, 1):
        return "I cannot tell: the answer has too few digits. Give at least two significant ones."
    cut_tie = any(group[0] < right.h <= group[-1] for group in tie_groups(right.eigenvalues))
    if cut_tie and attempt.step in _AFTER_THE_CUT:
        return f"I cannot tell: components {right.h} and {right.h + 1} tie, so many answers are right. Keep both."
    m, n = np.argwhere(miss > 0)[0] + 1
    where = f" {(miss > 0).sum():,} of {miss.size:,} entries differ, first in row {m}, column {n}." * (miss.size > 1)
    close = " It is close: was an earlier step rounded?" * bool(miss.max() < 0.01 * np.ptp(np.append(expected, 0)))
    return f"Not right, and I cannot tell why: no single mistake that I know gives it.{where}{close}"
