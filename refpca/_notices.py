"""Telling the user what they should know about a result."""

LOGGER = "refpca"


def warn(message: str, *values: object) -> None:
    """Log a warning. The `values` fill the message's % fields."""
    import logging  # slow to import, and most fits have nothing to say

    logging.getLogger(LOGGER).warning(message, *values, stacklevel=2)
