"""The course: one lesson a file. `python -m tutorials` runs them all and writes figures/."""
