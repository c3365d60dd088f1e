# %% [markdown]
# # When the textbook formula fails
#
# Two formulas are equal on paper. Can one be right on a computer and the other wildly wrong?
#
# A computer keeps about 16 significant digits of each number. That is plenty until we subtract two large numbers that
# nearly agree, since their difference lives in the digits that were dropped. PCA offers two chances to do so. The
# wrong answers below are rounding error, so their digits may differ on your machine.
#
# ## Subtracting the mean too late
#
# Algebra lets us skip centring and correct afterwards: $C = (X^\top X - M\bar x\bar x^\top)/(M - 1)$. Now add an
# offset, as time stamps and map coordinates have. It cannot change a covariance, but both terms grow with its square.

# %%
import matplotlib.pyplot as plt
import numpy as np

from refpca import PCA, plots
from refpca import equations as eq

random = np.random.default_rng(0)
data = random.standard_normal((60, 3)) * [2, 1, 0.5]


def relative_error(found, true):
    return max(abs(found / true - 1), 1e-16)  # an exact answer is drawn at the limit of the arithmetic


offsets, late, first = 10.0 ** np.arange(11), [], []
for offset in offsets:
    X = data + offset
    true = PCA(1).fit(X - offset).eigenvalues_[0]  # taking the offset off again is exact
    shortcut = eq.eigenpairs(eq.recentred_covariance(eq.covariance_matrix(X), eq.column_means(X), len(X)))[0][0]
    ours = PCA(1).fit(X).eigenvalues_[0]
    late.append(relative_error(shortcut, true))
    first.append(relative_error(ours, true))
    if offset in (1, 1e6, 1e9):
        print(f"offset {offset:.0e}: first eigenvalue {true:.6f}, by the shortcut {shortcut:.6f}, by PCA {ours:.6f}")

# %% [markdown]
# Each tenfold rise in the offset costs the shortcut about two digits, until none is left. The cure is to subtract
# first and multiply afterwards. `PCA` shifts each block of rows by a rough mean before it multiplies, and keeps the
# shortcut for the small difference between that and the true mean, where it is safe.
#
# ## Squaring the data
#
# Even on centred data, forming $X_c^\top X_c$ squares everything. A direction with $10^{-8}$ of the largest spread has
# $10^{-16}$ of the largest variance, which is lost in the rounding of $C$. The singular value decomposition (SVD) finds
# the same components from $X_c$ itself, and so loses half as many digits. We build data with known eigenvalues to see.

# %%
scores = np.linalg.qr(eq.center(data, eq.column_means(data)))[0] * np.sqrt(len(data) - 1)  # uncorrelated, variance 1
turn = np.linalg.qr(random.standard_normal((3, 3)))[0]
spreads, squared, chosen = 10.0 ** -np.arange(1, 11), [], []
for spread in spreads:
    Xc = eq.reconstruct(scores * [1, 0.5, spread], turn, 0.0)
    textbook, pca = eq.eigenpairs(eq.covariance_matrix(Xc))[0][2], PCA(3).fit(Xc)
    squared.append(relative_error(textbook, spread**2))
    chosen.append(relative_error(pca.eigenvalues_[2], spread**2))
    print(f"true {spread**2:.0e}   from C {textbook:10.3e}   PCA {pca.eigenvalues_[2]:.3e} by {pca.solver_}")

# %%
# Figure: Two ways in which the formula on paper loses its digits, and what PCA keeps. | Slides 4 to 7; Intro, eq. 2
left, right = plots.panels("lost_digits", 1, 2, sharey=True)
left.loglog(offsets, first, "o-", label="PCA")
left.loglog(offsets, late, "s-", label="mean subtracted afterwards")
left.set(title="The first eigenvalue", xlabel="Offset of the data", ylabel="Relative error")
right.loglog(1 / spreads, chosen, "o-", label="PCA")
right.loglog(1 / spreads, squared, "s-", label="eigenvalues of C")
right.set(title="The last eigenvalue", xlabel="Largest spread ÷ smallest spread")
for ax in (left, right):
    ax.axhline(1, color="grey", linestyle=":", label="no digit right")
    ax.legend(fontsize=11, loc="upper left", framealpha=1)
right.set_ylim(1e-17, 1e9)
plt.show()

# %% [markdown]
# The covariance route is quick, and accurate for the large components. So `PCA` takes it first, looks at the smallest
# eigenvalue that it is to keep, and starts again with the SVD when that is too small to trust.
#
# ## Zero is not zero
#
# If one column is the sum of two others, the third eigenvalue is zero on paper and rounding error in practice. Divide
# by it, as whitening and regression do, and the result is nonsense. `PCA` stops at the *rank*: the number of components
# that stand above rounding.

# %%
redundant = np.column_stack([data[:, 0], data[:, 1], data[:, 0] + data[:, 1]])
print("components found:", PCA().fit(redundant).n_components_)
try:
    PCA(3).fit(redundant)
except ValueError as error:
    print(error)

# %% [markdown]
# ## Exercises
#
# 1. Find the variance of 1,000,000,001, 1,000,000,002 and 1,000,000,003 in your head, by the shortcut, and by centring.
# 2. A column holds 0.1 in each of 60 rows. What does `eq.autoscale` make of it? What does `PCA(scale="sd")` do?
# 3. Images are often stored as `np.uint8`. What is `X.T @ X` for the column (200, 100)?
#
# ## Answers
#
# 1. It is 1. The shortcut loses it altogether.
# 2. The computed mean is usually off in its last digit, and autoscaling blows that up to values near 1 or −1 (or it
#    divides zero by zero). `PCA` judges the spread against the size of the values, and filters the column out.
# 3. It should be 50,000, but the integers wrap round at 256 and leave 80. `PCA` works in 64-bit floats.

# %%
X = 1e9 + np.array([[1.0], [2.0], [3.0]])
mean = eq.column_means(X)
print("1:", eq.recentred_covariance(eq.covariance_matrix(X), mean, 3)[0], eq.variances(eq.center(X, mean)))
X = np.column_stack([data, np.full(60, 0.1)])
with np.errstate(invalid="ignore"):
    print("2:", eq.autoscale(X)[:3, 3].round(2))
print("2:", PCA(scale="sd").fit(X).n_components_, "components")
X = np.array([[200], [100]], dtype=np.uint8)
print("3:", X.T @ X)
