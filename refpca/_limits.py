"""Sizes past which a request is refused before its memory is taken. docs/limits.md states them for users."""

MAX_DECOMPOSED = 12_000  # side of a matrix that is decomposed in full: about 5 GB and a few minutes
MAX_KERNEL = 20_000  # side of a kernel matrix, which is only multiplied: 3.2 GB
MAX_UNPACKED_BYTES = 2**28  # of a model file that someone compressed; refpca saves them uncompressed, at any size


def check_side(side: int, limit: int, what: str, remedy: str) -> None:
    """Refuse a square matrix whose side is past `limit`."""
    if side > limit:
        raise ValueError(
            f"{what} would be {side:,} x {side:,} ({8e-9 * side**2:,.1f} GB), past the limit of {limit:,} a side. "
            f"{remedy}"
        )
