"""Worked examples on any data, problems for pencil and paper, and a checker that names the likely mistake."""

from .checking import check
from .document import Document
from .exercises import Exercise, exercise
from .judging import Verdict
from .marking import Mark, mark
from .questions import KINDS, Question
from .worked import explain

__all__ = ["KINDS", "Document", "Exercise", "Mark", "Question", "Verdict", "check", "exercise", "explain", "mark"]
