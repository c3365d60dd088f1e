"""What keeping a few components saves."""

from ..notation import Vector


def stored_numbers(M: int, N: int, h: Vector) -> Vector:
    r"""How many numbers stand in for the M N of the data: scores, loadings and the mean.

    $$M h + N h + N$$

    Source: not in the documents; Day's slide 2 only names compression.
    """
    return M * h + N * h + N
