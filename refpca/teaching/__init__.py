"""Worked examples on any data, exercises for pencil and paper, and a checker that names the likely mistake."""

from .checking import Verdict, check
from .document import Document
from .exercises import Exercise, exercise
from .explaining import explain

__all__ = ["Document", "Exercise", "Verdict", "check", "exercise", "explain"]
