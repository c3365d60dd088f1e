"""Does a new sample belong with the calibration set? T² and Q, with their limits."""

from .check import Check
from .monitor import Monitor

__all__ = ["Check", "Monitor"]
