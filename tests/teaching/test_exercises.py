import numpy as np
import pytest

from refpca.teaching import check, exercise
from refpca.teaching.exercises import QUESTIONS
from refpca.teaching.grids import Grid


def test_a_class_gets_different_problems_with_short_answers():
    problems = [exercise(f"student {n}") for n in range(300)]
    assert len({problem.X.tobytes() for problem in problems}) == 300
    for problem in problems:
        lam, P = np.linalg.eigh(np.cov(problem.X.T))
        assert (problem.X.round() == problem.X).all() and 0 < problem.X.min() < problem.X.max() <= 30
        np.testing.assert_allclose(lam, lam.round(1), atol=1e-12)
        np.testing.assert_allclose(np.sort(np.abs(P), axis=0), [[0.6, 0.6], [0.8, 0.8]])
        assert 1 <= lam[0] < lam[1]


def test_a_student_keeps_their_problem():
    assert exercise(1).X.tolist() == [
        [23, 10],
        [29, 17],
        [20, 13],
        [27, 21],
        [17, 14],
        [22, 15],
    ]  # sheets that were handed out must still match their keys
    assert str(exercise(1)) == str(exercise("1"))
    assert (exercise(" ÉQUIPE  a ").X == exercise("e\N{COMBINING ACUTE ACCENT}quipe A").X).all()


def test_the_key_answers_every_question_as_printed():
    problem = exercise("group b")
    printed = {
        grid.title: np.array([row[1:] for row in grid.cells()[1:]], dtype=float)
        for grid in problem.key.blocks
        if isinstance(grid, Grid)
    }
    titles = ["Means", "Centred data Xc", "Covariance matrix C", "Eigenvalues", "Eigenvectors P, as columns"]
    titles += ["Scores T", "Reconstruction", "Residuals E", "Their scores"]
    printed["Eigenvalues"], printed["Residuals E"] = printed["Eigenvalues"][:, 0], (printed["Residuals E"] ** 2).sum()
    for step, title in zip(QUESTIONS, titles, strict=True):
        assert str(check(problem, step, printed[title])) == "Right."


def test_the_sheet_gives_no_answer_away():
    assert [grid.title for grid in exercise(2).blocks if isinstance(grid, Grid)] == ["Data X", "New samples"]


@pytest.mark.parametrize("student", ["", "  ", None, 1.5, True])
def test_a_student_needs_a_name(student):
    with pytest.raises(ValueError, match="name or a whole number"):
        exercise(student)


def test_an_exercise_keeps_its_own_settings():
    with pytest.raises(ValueError, match="own settings"):
        check(exercise(1), "mean", [1, 2], scale="sd")
