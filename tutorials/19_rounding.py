# %% [markdown]
# # Rounding: when a correct formula fails
#
# - **You need:** the covariance matrix (lesson 1), and the SVD and rank (lesson 18).
# - **You will learn:** two ways in which a computer can lose the digits of a PCA, and how to avoid them.
# - **Time:** about 40 minutes.
#
# Two formulas are equal on paper. Can one of them be right on a computer, and the other completely wrong?
#
# Our first formula for the covariance matrix centres the data and then multiplies. With a little algebra, we can
# multiply first and correct for the mean afterwards. This shortcut is in many books:
#
# $$C = \frac{X_c^\top X_c}{M - 1} = \frac{X^\top X - M \bar x \bar x^\top}{M - 1}$$
#
# Let us test both. We add the same large number, an *offset*, to every value. Dates and map coordinates have such
# offsets. An offset cannot change a covariance, so the first eigenvalue should stay the same.

# %%
import textwrap

import matplotlib.pyplot as plt
import numpy as np

from refpca import PCA, plots
from refpca import equations as eq


def shortcut(X):
    """The covariance matrix, with the mean taken out after multiplying."""
    return eq.recentred_covariance(eq.covariance_matrix(X), eq.column_means(X), len(X))


def relative_error(found, true):
    """The error as a fraction of the true value. An exact answer is drawn at the limit of the arithmetic."""
    return max(abs(found / true - 1), 1e-16)


random = np.random.default_rng(0)
data = random.standard_normal((60, 3)) * [2, 1, 0.5]
offsets, by_shortcut, by_pca = 10.0 ** np.arange(11), [], []
for offset in offsets:
    X = data + offset
    true = PCA(1).fit(X - offset).eigenvalues_[0]
    by_shortcut.append(relative_error(eq.eigenpairs(shortcut(X))[0][0], true))
    by_pca.append(relative_error(PCA(1).fit(X).eigenvalues_[0], true))

# %%
# Figure: As the offset grows, the shortcut loses every digit. Centring first does not. | Slides 4 to 6; Intro, eq. 2
ax = plots.panels("large_offset", size=(9, 4.6))
ax.loglog(offsets, by_pca, "o-", label="PCA: centring first")
ax.loglog(offsets, by_shortcut, "s-", label="the shortcut")
ax.axhline(1, color="grey", linestyle=":", label="no digit is right")
ax.set(xlabel="Offset", ylabel="Relative error of the first eigenvalue")
ax.legend(fontsize=11, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
plt.show()

# %% tags=["check"]
assert max(by_pca) < 1e-9 and by_shortcut[-1] > 0.5 and 1.5 < np.polyfit(range(11), np.log10(by_shortcut), 1)[0] < 2.5

# %% [markdown]
# The picture shows the *relative error*, which is the error divided by the true value. A relative error of $10^{-6}$
# means that about six digits are right. With the largest offsets, the shortcut has no correct digit at all. The wrong
# answers in this lesson come from rounding, so they may be a little different on your computer.
#
# ## Subtracting numbers that nearly agree
#
# A computer keeps about 16 significant digits of each number, and rounds away the rest. That is usually plenty. The
# danger comes when we subtract two large numbers that nearly agree. Their first digits cancel, and the answer depends
# on the digits that were rounded away. This is called *cancellation*.

# %%
print("(1e15 + 1) - 1e15 =", (1e15 + 1) - 1e15)
print("(1e16 + 1) - 1e16 =", (1e16 + 1) - 1e16)  # 1e16 means 10 to the power 16

# %% [markdown]
# In the shortcut, both $X^\top X$ and $M \bar x \bar x^\top$ grow with the **square** of the offset, while their
# difference stays small. So each time the offset becomes ten times as large, we lose about two more digits. The cure is
# simple: subtract the mean first, while the numbers still hold their small differences, and multiply afterwards.
#
# ## Squaring the data
#
# There is a second danger, even for centred data. The covariance matrix is made of products, so it squares the spreads.
# Suppose that the cloud is $10^8$ times thinner in one direction than in another. Of the 16 digits of each value, the
# last eight still describe that direction. But its variance is $10^{16}$ times smaller than the largest, so it is lost
# when the entries of $C$ are rounded.
#
# The SVD works on $X_c$ itself and never squares it, so it loses only half as many digits. To see this, we make data
# whose eigenvalues we know. We start from a round cloud, stretch it, and turn it, just as in lesson 18. Then we find
# the smallest eigenvalue from $C$, and with `PCA`, which changes to the SVD when it needs to.

# %%
whitened = PCA(whiten=True).fit_transform(data)  # a round cloud: every direction has variance 1
turn = PCA().fit(random.standard_normal((10, 3))).loadings_
spreads, from_C, by_pca = 10.0 ** -np.arange(1, 11), [], []
print("third eigenvalue       from C      by PCA   PCA's solver")
for spread in spreads:
    Xc = eq.reconstruct(whitened * [1, 0.5, spread], turn, 0.0)
    smallest, pca = eq.eigenpairs(eq.covariance_matrix(Xc))[0][2], PCA(3).fit(Xc)
    from_C.append(relative_error(smallest, spread**2))
    by_pca.append(relative_error(pca.eigenvalues_[2], spread**2))
    print(f"{spread**2:16.0e} {smallest:12.3e} {pca.eigenvalues_[2]:11.3e}   {pca.solver_}")

# %%
# Figure: The covariance matrix loses a thin direction long before the SVD does. | Slides 7
ax = plots.panels("thin_direction", size=(9, 4.6))
ax.loglog(1 / spreads, by_pca, "o-", label="PCA: the SVD when needed")
ax.loglog(1 / spreads, from_C, "s-", label="the eigenvalues of C")
ax.axhline(1, color="grey", linestyle=":", label="no digit is right")
ax.set(xlabel="Largest spread ÷ smallest spread", ylabel="Relative error of the last eigenvalue")
ax.legend(fontsize=11, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
plt.show()

# %% tags=["check"]
assert max(by_pca) < 1e-4 and from_C[-1] > 0.5 and pca.solver_ == "svd" and PCA().fit(data).solver_ == "covariance"

# %% [markdown]
# The covariance matrix is quick to use, and it is accurate for the large components. So `PCA` tries it first. It then
# looks at the smallest eigenvalue that you asked for. If that is too small to trust, it starts again with the SVD.
#
# ## Zero is not quite zero
#
# If one column is the sum of two others, the third eigenvalue is zero on paper. On a computer it is usually a tiny
# number made of rounding errors. Some methods, such as regression on the scores, divide by the eigenvalues, and
# dividing by that tiny number would give nonsense. So `PCA` returns only the components that are larger than rounding.
# Their number is the rank, as far as the computer can tell.

# %%
redundant = np.column_stack([data[:, 0], data[:, 1], data[:, 0] + data[:, 1]])
C = eq.covariance_matrix(eq.center(redundant, eq.column_means(redundant)))
print(f"third eigenvalue of C: {eq.eigenpairs(C)[0][2]:.1e}")
print("components that PCA finds:", PCA().fit(redundant).n_components_)

# %% tags=["check"]
assert PCA().fit(redundant).n_components_ == 2

# %% [markdown]
# ## Exercises
#
# 1. Find the variance of 1,000,000,001, 1,000,000,002 and 1,000,000,003 in your head. Then find it on the computer, by
#    the shortcut and by centring first.
# 2. A column holds 0.1 in each of 60 rows. What does `eq.autoscale` make of it? What does `PCA(scale="sd")` do?
# 3. Images are often stored as `np.uint8`, a type for the whole numbers from 0 to 255. What is $X^\top X$ for the
#    column (200, 100), if it has that type?
# 4. What happens if you ask for three components of `redundant`?
#
# ## Answers
#
# 1. The deviations are −1, 0 and 1, so the variance is 1. Centring first gives that. The shortcut loses it completely.
# 2. The calculated mean is usually wrong in its last digit. Autoscaling enlarges that tiny error to values near 1 or
#    −1, or else it divides zero by zero. `PCA` sees that the spread is no larger than rounding, and leaves the column
#    out.
# 3. It should be 50,000. But this type starts again from zero at 256, and that leaves 80. `PCA` avoids the problem,
#    because it first converts the data to the usual type, with about 16 significant digits.
# 4. `PCA` refuses, and its message says how many components the data has.

# %%
X = np.array([[1_000_000_001.0], [1_000_000_002], [1_000_000_003]])
print("1: shortcut", shortcut(X)[0], " centring first", eq.variances(eq.center(X, eq.column_means(X))))
X = np.column_stack([data, np.full(60, 0.1)])
with np.errstate(invalid="ignore"):
    print("2:", eq.autoscale(X)[:3, 3].round(2))
print("2:", PCA(scale="sd").fit(X).n_components_, "components")
X = np.array([[200], [100]], dtype=np.uint8)
print("3:", X.T @ X)
try:
    PCA(3).fit(redundant)
except ValueError as error:
    print("4:", textwrap.fill(str(error), 76))

# %% tags=["check"]
assert np.iinfo(np.uint8).max == 255 and 200**2 + 100**2 == 50_000 and 50_000 % 256 == 80

# %% [markdown]
# ## In the documents
#
# Slide 4 and equation 2 of the Intro both subtract the mean first, which is the safe order. Slide 7 finds the
# components from the covariance matrix. None of the documents discusses rounding, although sneer filters out columns of
# very low variance, as in exercise 2.
