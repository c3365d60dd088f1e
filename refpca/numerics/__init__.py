"""The mathematics of `equations`, rearranged for large or awkward data, and tested equal to it."""
