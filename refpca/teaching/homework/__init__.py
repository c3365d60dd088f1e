"""Homework for a class: what `refpca homework` and `refpca mark` do."""

from .folder import Homework
from .grading import Grading, grade
from .results import write_results
from .setting import set_homework

__all__ = ["Grading", "Homework", "grade", "set_homework", "write_results"]
