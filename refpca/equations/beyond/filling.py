"""Filling missing cells by regularised iterative PCA.

Fill the gaps with the column means. Then repeat: find the components, rebuild the data from them, and copy the rebuilt
values into the gaps. "Regularised" means that each component is shrunk by the share of its variance that is noise.
"""

import numpy as np

from ..notation import Matrix, Vector


def signal_shares(lam: Vector, noise: float) -> Vector:
    r"""The share of each eigenvalue that is above the variance of the noise: (h,) -> (h,).

    $$f_a = \max\left(0,\ 1 - \frac{\sigma^2}{\lambda_a}\right)$$

    Source: not in the documents. The R package missMDA, `imputePCA`, also shrinks the components by the noise.

    >>> signal_shares(np.array([4.0, 2.0, 0.5]), noise=1.0)
    array([0.75, 0.5 , 0.  ])
    """
    return 1 - noise / np.maximum(lam, noise)


def shrunk_reconstruction(T: Matrix, P: Matrix, f: Vector) -> Matrix:
    r"""The data rebuilt from the share f of each component: (M, h) -> (M, N), or a stack of such tables.

    $$\hat X_c = T\, \mathrm{diag}(f)\, P^\top$$

    Source: not in the documents. It is the step that the R package missMDA, `imputePCA`, repeats.

    >>> shrunk_reconstruction(np.array([[10.0]]), P=np.array([[0.6], [0.8]]), f=np.array([0.5]))
    array([[3., 4.]])
    """
    return T @ (P * f[..., None, :]).swapaxes(-1, -2)


def settled_gaps(t: Matrix, P_g: Matrix, f: Vector) -> Matrix:
    r"""The values for a row's g gaps that rebuilding the row would not change: (h, 1) -> (g, 1), or a stack of rows.

    $$x_g = P_g \left(\mathrm{diag}(f)^{-1} - P_g^\top P_g\right)^{-1} t$$

    P_g holds the loadings of the missing columns, and t the scores of the centred row with 0 in its gaps.

    Source: not in the documents. It is `shrunk_reconstruction` solved for the gaps.

    >>> settled_gaps(np.array([[1.0]]), P_g=np.array([[0.5]]), f=np.array([0.8]))
    array([[0.5]])
    """
    return P_g @ np.linalg.solve(np.diag(1 / f) - P_g.swapaxes(-1, -2) @ P_g, t)
