"""The symbols that every equation uses.

| Symbol | Shape | Meaning |
|---|---|---|
| X | M x N | data: M samples in rows, N variables in columns |
| Xc | M x N | centred, or otherwise preprocessed, data |
| C | N x N | covariance matrix |
| P | N x h | loadings: h unit eigenvectors as columns |
| T | M x h | scores |
| lam | h | eigenvalues, the variances of the scores |
| E | M x N | residuals: what the components so far leave unexplained |
| y, Y | M, M x K | one response, or K of them |

The divisor is M - 1 everywhere, and components are numbered from 1.

"The documents" are the four that refpca implements: Eigenvector Research's introduction to preprocessing ("the Intro"),
sneer's page on preprocessing, Day's slides on PCA ("the Slides"), and a lecture on PCR ("the Lecture").

Data may be whole numbers of any type. NumPy's integers overflow without warning (in an 8-bit image, 3 - 5 is 254), so
a formula that would subtract or multiply them first turns them into floats. What a fit finds is always floats.
"""

from typing import Any, TypeAlias

import numpy as np

Matrix: TypeAlias = np.ndarray[Any, np.dtype[Any]]
Vector: TypeAlias = Matrix
