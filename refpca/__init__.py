"""Principal component analysis, written to be read beside the equations."""

__version__ = "0.1.0"
